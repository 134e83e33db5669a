import { MODERN } from '../../support/clients';
import { testRule } from '../../support/rule-harness';

const helpers = (last: string): string =>
  [1, 2, 3, 4, 5].map((n) => `function fill${n}(batch) { fill${n + 1}(batch); }\n`).join('') +
  `function fill6(batch) { batch.del('a:b'); ${last} }\n`;

testRule('require-exec', {
  hits: {
    'a batch that six helpers pass round': `${helpers('if (Math.random() < 0.5) fill1(batch);')}export function run() {\n  const batch = redis.«multi»();\n  fill1(batch);\n}`,
    'a batch of a client that an interface extends': `import type { Redis as Base } from 'ioredis';
      interface Extended extends Base { hit(): void }
      export function run(client: Extended) { const batch = client.«multi»(); batch.incr('a:b'); }`,
    'a chain': {
      clients: MODERN,
      code: `export async function run() {\n  await redis.«multi»().incr('a:b').expire('a:b', 60);\n}`,
      fixed: `.expire('a:b', 60).exec();`,
      manual: true,
    },
    'a batch that is taken for its replies': `export async function run() {\n  const [count] = await redis.«multi»().incr('a:b');\n  return count;\n}`,
    'an exec that is not called': {
      code: `export async function run() {\n  const batch = redis.«pipeline»();\n  batch.del('a:b');\n  await batch.exec;\n}`,
      fixed: `'a:b');\n  await batch.exec();`,
    },
    'a variable': {
      code: `export async function run(ids: string[]) {\n  const batch = redis.«pipeline»();\n  for (const id of ids) batch.del(id);\n}`,
      fixed: 'await batch.exec();',
    },
    'commands that are awaited together': {
      code: `export async function run(ids: string[]) {\n  const batch = redis.«multi»();\n  await Promise.all(ids.map((id) => batch.del(id)));\n}`,
      fixed: 'await batch.exec()',
    },
  },
  quiet: {
    'batches that are gathered and kept': `export async function run(ids: string[]) { const batch = redis.multi(); return Promise.all(ids.map((id) => batch.del(id))); }`,
    'a batch that the sixth helper runs': `${helpers('void batch.exec();')}export function run() {\n  const batch = redis.multi();\n  batch.del('a:c');\n  fill1(batch);\n}`,
    'a batch that is run': `await redis.multi().del('a:b').exec();`,
    'a batch that is returned': `export const start = () => redis.multi().del('a:b');`,
    'a batch that is passed on': `declare function finish(batch: unknown): void;\nconst batch = redis.multi();\nbatch.del('a:b');\nfinish(batch);`,
  },
});
