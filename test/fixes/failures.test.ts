import { expect, it } from 'vitest';
import { lintText } from '../support/lint';

const client = (options = '') => `import Redis from 'ioredis';\nexport const redis = new Redis(${options});\n`;
const work = (body: string) => `export async function work(id: string) {\nconst key = 'shop:lock:' + id;\n${body}\n}\n`;
const caller = (handler: string) => ({
  'use.ts': `import { work } from './sample';\nexport async function use() {\ntry { await work('1'); } catch (error) { ${handler} }\n}`,
});

function kindOf(rule: string, code: string, files = {}) {
  const [fix] = lintText(code, { files })
    .findings.find((finding) => finding.rule === rule)
    .fixes();
  return !fix ? 'absent' : fix.safe ? 'safe' : fix.isManual ? 'editor only' : 'unsafe';
}

const COUNT = work('await redis.incr(key);\nawait redis.expire(key, 60);');

it.each([
  ['unsafe', 'a caller that logs the error', client() + COUNT, caller('console.error(error.message);')],
  [
    'editor only',
    'a caller that tests the error',
    client() + COUNT,
    caller('if (!/^OOM/.test(error.message)) throw error;'),
  ],
  ['editor only', 'a caller that returns the error', client() + COUNT, caller('return error.message;')],
  ['editor only', 'a client that resends on some errors', client('{ reconnectOnError: () => 2 }') + COUNT, {}],
  [
    'editor only',
    'another type under the key',
    `${client()}${COUNT}export const add = (id) => redis.sadd('shop:lock:' + id, 1);`,
    {},
  ],
])('makes a MULTI %s with %s', (kind, _, code, files) => {
  expect(kindOf('require-atomic-expire', code, files)).toBe(kind);
});

it('leaves SET NX to the editor when a caller goes on after a failure', () => {
  const code = client() + work(`if (await redis.exists(key)) return;\nawait redis.set(key, '1', 'EX', 9);`);
  expect(kindOf('no-check-then-set', `${code}work('1').catch(console.error);`)).toBe('unsafe');
  expect(kindOf('no-check-then-set', code, caller(`return 'allowed';`))).toBe('editor only');
});

it.each([
  ['safe', `export const sizes = new Map();\nsizes.set = () => sizes;`],
  ['absent', `import { redis } from './sample';\nredis.set = (key, value) => redis.setex(key, 9, value);`],
  [
    'absent',
    `import Redis from 'ioredis';\nRedis.prototype.set = function (key, value) { return this.setex(key, 9, value); };`,
  ],
])('makes joining SET and EXPIRE %s beside %j', (kind, other) => {
  const code = client() + work(`await redis.set(key, id);\nawait redis.expire(key, 60);`);
  expect(kindOf('require-atomic-expire', code, { 'other.ts': other })).toBe(kind);
});
