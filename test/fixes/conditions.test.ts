import { expect, it } from 'vitest';
import { lintText } from '../support/lint';

const client = (options = '') => `import Redis from 'ioredis';\nexport const redis = new Redis(${options});\n`;
const work = (body: string) => `export async function work(id: string) {\nconst key = 'shop:lock:' + id;\n${body}\n}\n`;
const caller = (handler: string) => ({
  'use.ts': `import { work } from './sample';\nexport async function use() {\ntry { await work('1'); } catch (error) { ${handler} }\n}`,
});

function kindOf(rule: string, code: string, files = {}, file = 'sample.ts') {
  const [fix] = lintText(code, { files, file })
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

it.each([
  ['safe', `export class Logged extends Redis { ping() { return super.ping(); } }`],
  [
    'editor only',
    `export class Json extends Redis { set(key, value) { return super.set(key, JSON.stringify(value)); } }`,
  ],
  ['editor only', `class Off { async set() {} }\nexport const off = new Off() as unknown as Redis;`],
])('makes a fix on an injected client %s beside %j', (kind, other) => {
  const code = `import Redis from 'ioredis';\ndeclare const redis: Redis;\n${work(`await redis.set(key, id);\nawait redis.expire(key, 60);`)}`;
  expect(kindOf('require-atomic-expire', code, { 'other.ts': `import Redis from 'ioredis';\n${other}` })).toBe(kind);
});

it.each([
  ['unsafe', '', ''],
  ['editor only', '// @ts-check\n', ''],
  ['editor only', '', 'export const use = (db) => redis.select(db);'],
])('makes KEYS to SCAN %s between %j and %j', (kind, before, after) => {
  const code = `${before}${client()}export const all = () => redis.keys('shop:*');\n${after}`;
  expect(kindOf('no-keys', code, {}, 'sample.js')).toBe(kind);
});

it.each([
  ['unsafe', `process.on('SIGTERM', stop);\nasync function stop() { await redis.quit(); process.exit(0); }`],
  ['unsafe', `export const stop = () => redis.quit();`],
  ['editor only', `await redis.ping();\nprocess.exit(0);`],
  ['editor only', `const stop = () => redis.quit();\ntry { await redis.ping(); } finally { await stop(); }`],
  ['editor only', `process.on('unhandledRejection', console.error);`],
])('makes a listener %s before %j', (kind, rest) => {
  const code = `import { createClient } from 'redis';\nconst redis = createClient();\nawait redis.connect();\n${rest}`;
  expect(kindOf('require-error-listener', code)).toBe(kind);
});

it.each([
  ['unsafe', 'randomUUID()', ''],
  ['editor only', 'owner', ''],
  [
    'editor only',
    'randomUUID()',
    `export const beat = (id) => redis.eval("return redis.call('set', KEYS[1], '1')", { keys: ['shop:lock:' + id] });`,
  ],
])('makes the unlock script %s for the token %s, beside %j', (kind, token, other) => {
  const code = `import { randomUUID } from 'node:crypto';
import { createClient } from 'redis';
const redis = createClient();
export async function run(id, owner, job) {
  const token = ${token};
  if (!(await redis.set('shop:lock:' + id, token, { NX: true, EX: 30 }))) return;
  try { await job(); } finally { await redis.del('shop:lock:' + id); }
}
${other}`;
  expect(kindOf('no-unowned-unlock', code, {}, 'sample.js')).toBe(kind);
});

it.each([
  [/DBSIZE/, ''],
  [/SCAN/, `export const keep = () => redis.set('shop:a', 1, 'EX', 9);`],
])('counts all keys with %s beside %j', (title, other) => {
  const { findings } = lintText(
    `${client()}export const count = async () => (await redis.keys('*')).length;\n${other}`,
  );
  expect(findings.find(({ rule }) => rule === 'no-keys').fixes()[0].title).toMatch(title);
});
