import { MODERN } from '../../support/clients';
import { testRule } from '../../support/rule-harness';

testRule('require-exec', {
  hits: {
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
  },
  quiet: {
    'a batch that is run': `await redis.multi().del('a:b').exec();`,
    'a batch that is returned': `export const start = () => redis.multi().del('a:b');`,
    'a batch that is passed on': `declare function finish(batch: unknown): void;\nconst batch = redis.multi();\nbatch.del('a:b');\nfinish(batch);`,
  },
});
