import { describe, expect, it } from 'vitest';
import { lintText } from '../support/lint';

const CLIENT = `import Redis from 'ioredis';\nexport const redis = new Redis();\n`;

const findingsOf = (rule, code, setting = {}) =>
  lintText(CLIENT + code, setting).findings.filter((finding) => finding.rule === rule);
const levels = (...args: Parameters<typeof findingsOf>) =>
  findingsOf(...args)
    .map(({ severity }) => severity)
    .join();

describe('a write with no TTL', () => {
  const write = (key) => `export const put = (id, text) => redis.set('${key}:' + id, text);\n`;
  const read = (key) => `export const get = (id) => redis.get('${key}:' + id);\n`;
  const again = `export const clear = (id) => redis.set('shop:report:' + id, '');\n`;

  it.each([
    ['nothing reads', write('shop:report'), 'warning'],
    ['may be the only copy', write('shop:report') + read('shop:report'), 'info'],
    ['is written twice', write('shop:report') + again + read('shop:report'), 'info,hint'],
    ['is named for a cache', write('shop:cache') + read('shop:cache'), 'warning'],
    [
      'is the time of the last run, in a cache',
      `export const mark = () => redis.set('shop:cache:sent', new Date().toISOString());\nexport const last = () => redis.get('shop:cache:sent');`,
      'info',
    ],
    [
      'is dated data in a cache',
      `export const keep = (rows) => redis.set('shop:cache:top', JSON.stringify({ rows, at: Date.now() }));\nexport const top = () => redis.get('shop:cache:top');`,
      'warning',
    ],
    ['is named for a rate limit', write('shop:rate') + read('shop:rate'), 'warning'],
    ['is named for a rate of tax', write('shop:rates:tax') + read('shop:rates:tax'), 'info'],
    ['is named for a session', write('shop:session') + read('shop:session'), 'warning'],
    [
      'a reader loads elsewhere on a miss',
      `${write('shop:report')}export const get = async (id, db) => (await redis.get('shop:report:' + id)) ?? (await db.find(id));`,
      'warning',
    ],
    [
      'a reader returns a query for on a miss',
      `${write('shop:report')}export async function get(id, db) { const hit = await redis.get('shop:report:' + id); if (hit) return hit; return db.report.findUnique({ where: { id } }); }`,
      'warning',
    ],
    [
      'is filled through a wrapper that makes JSON',
      `const put = (key, value, ttl) => ttl ? redis.setex(key, ttl, JSON.stringify(value)) : redis.set(key, JSON.stringify(value));
      export async function get(id, db) { const hit = await redis.get('shop:a:' + id); if (hit) return hit; const row = await db.find(id); await put('shop:a:' + id, row); return row; }`,
      'warning',
    ],
    [
      'is filled after an MGET',
      `export async function get(ids, db) { const hits = await redis.mget(ids.map((id) => 'shop:a:' + id)); const rows = await db.find(ids.filter((_, at) => !hits[at])); for (const row of rows) await redis.set('shop:a:' + row.id, row.name); return [hits, rows]; }`,
      'warning',
    ],
    [
      'has a TTL in a branch that data chooses',
      `export async function put(text) { if (await redis.get('shop:a')) await redis.setex('shop:a', 60, text); else await redis.set('shop:a', text); }`,
      'warning',
    ],
    [
      'has a TTL unless the caller wants none',
      `export async function put(text, keep) { if (keep) await redis.set('shop:a', text); else await redis.setex('shop:a', 60, text); }`,
      '',
    ],
    [
      'keeps the TTL that it had',
      `export async function put(text) { const left = await redis.ttl('shop:a'); if (left > 0) await redis.setex('shop:a', left, text); else await redis.set('shop:a', text); }`,
      '',
    ],
    [
      "has a cache's constant in its name",
      `const CACHE_PREFIX = 'shop:a:';\nexport const put = (id) => redis.set(CACHE_PREFIX + id, 1);\n${read('shop:a')}`,
      'warning',
    ],
    [
      'a reader builds a default for on a miss',
      `${write('shop:a')}const getDefaults = () => ({ on: true });
      export async function get(id) { const hit = await redis.get('shop:a:' + id); if (!hit) return getDefaults(); return hit; }`,
      'info',
    ],
    ['is read once', `${write('shop:a')}export const use = (id) => redis.getdel('shop:a:' + id);`, 'warning'],
    [
      'is only tested before it is made',
      `export async function join(name, secret, hash) { if (await redis.get('shop:user:' + name)) return; await redis.set('shop:user:' + name, await hash(secret)); }`,
      'info',
    ],
    [
      'is listed in a set',
      `export async function add(id, text) { const key = 'shop:todo:' + id; await redis.set(key, text); await redis.sadd('shop:todos', key); }`,
      'info',
    ],
    [
      'a reader makes up on a miss',
      `${write('shop:cache')}export const get = async (id) => (await redis.get('shop:cache:' + id)) ?? {};`,
      'info',
    ],
    [
      'drops the TTL that it is handed',
      `export const put = (id, text, ttl) => redis.set('shop:report:' + id, text);\n${read('shop:report')}`,
      'warning',
    ],
  ])('of a key that %s', (_, code, expected) => expect(levels('require-ttl', code)).toBe(expected));

  it('links the other writes, and offers the fix on each', () => {
    const [first, second] = findingsOf('require-ttl', write('shop:report') + again + read('shop:report'));
    expect(first.related.map(({ line }) => line)).toEqual([4]);
    expect([first, second].map((each) => each.fixes()[0].title)).toEqual(Array(2).fill(expect.stringMatching(/TTL/)));
  });

  it('stays a warning under strict', () => {
    const code = write('shop:report') + again + read('shop:report');
    expect(levels('require-ttl', code, { config: { preset: 'strict' } })).toBe('warning,warning');
  });
});

describe("a general wrapper's method", () => {
  const wrapper = `export const store = { get: (key) => redis.get(key), keys: (pattern) => redis.keys(pattern) };`;

  it('is info while nothing calls it', () => expect(levels('no-keys', wrapper)).toBe('info'));

  const prefixed = `export class Store {
  get(key) { return redis.get('shop:' + key); }
  keys(pattern) { return redis.keys('shop:' + pattern); }
  all() { return this.keys('*'); }
}`;

  it('is info behind a prefix, while only an uncalled method of its own calls it', () => {
    expect(levels('no-keys', prefixed)).toBe('info');
    expect(levels('no-keys', `${prefixed}\nexport const list = () => new Store().all();`)).toBe('error');
  });

  it('is loud once something does', () => {
    const files = { 'use.ts': `import { store } from './sample';\nexport const all = () => store.keys('shop:*');` };
    expect(levels('no-keys', wrapper, { files })).toBe('error');
  });
});

const ADD = `export const add = (id) => redis.sadd('shop:fans', id);\n`;
const READ = `export const all = () => redis.smembers('shop:fans');\n`;

it.each([
  ['no-flush', `export const reset = () => redis.flushdb();`, 'error'],
  [
    'no-flush',
    `import { test } from 'vitest';\nexport const fixture = test.extend({ clean: () => redis.flushdb() });`,
    'info',
  ],
  [
    'no-unwritten-key',
    `export const put = (id) => redis.set('shop:api:key:' + id, 1, 'EX', 9);
export async function find(id) {
  let found = await redis.get('shop:api:key:' + id);
  if (!found) found = await redis.get('shop:api_key:' + id);
  return found;
}`,
    'info',
  ],
  [
    'no-racy-update',
    `export async function next(tenants, rotate) {
  const last = Number(await redis.get('shop:turn'));
  const [first] = rotate(tenants, last);
  await redis.set('shop:turn', tenants.indexOf(first) + 1);
}`,
    '',
  ],
  ['no-flush', `export const reset = () => process.env.STAGE === 'dev' && redis.flushdb();`, 'info'],
  ['no-flush', `export const reset = () => process.env.STAGE !== 'production' && redis.flushdb();`, 'info'],
  ['no-flush', `export const reset = () => process.env.STAGE === 'production' && redis.flushdb();`, 'error'],
  ['no-flush', `export const reset = () => process.env.STAGE !== 'test' && redis.flushdb();`, 'error'],
  [
    'no-flush',
    `const isLocal = process.env.STAGE === 'dev' || process.env.STAGE === undefined;\nif (isLocal) await redis.flushdb();`,
    'info',
  ],
  ['no-flush', `export const reset = (token) => token === process.env.TOKEN && redis.flushdb();`, 'error'],
  ['no-flush', `const reset = () => redis.flushdb();\nif (process.env.STAGE === 'test') await reset();`, 'info'],
  [
    'no-unowned-unlock',
    `const claim = async (key) => ({ won: await redis.set(key, 1, 'EX', 9, 'NX') });
    export async function claimJob() { const reply = await claim('shop:job'); if (reply.won) return; await redis.del('shop:job'); }`,
    '',
  ],
  ['no-single-node-scan', `export const page = () => new Redis.Cluster([]).scan('0');`, 'warning'],
  [
    'no-single-node-scan',
    `const either = process.env.NODES ? new Redis.Cluster([]) : new Redis();\nexport const page = () => either.scan('0');`,
    'info',
  ],
  ['no-unbounded-read', ADD + READ, 'info'],
  ['no-unbounded-read', READ, 'hint'],
  ['no-unbounded-read', `${ADD}${READ}export const drop = (id) => redis.srem('shop:fans', id);`, 'hint'],
  ['no-floating-command', `export function count() { redis.incr('shop:views'); }`, 'hint'],
  ['no-floating-command', `export function count() { try { redis.incr('shop:views'); } catch {} }`, 'info'],
  [
    'no-floating-command',
    `export async function f(load) { const row = await load(); redis.setex('a:b', 9, row); }`,
    'info',
  ],
  ['require-exec-check', `export const count = async () => { await redis.multi().incr('a:b').exec(); };`, 'hint'],
  ['require-exec-check', `export const count = async () => (await redis.multi().incr('a:b').exec())[0][1];`, 'info'],
  [
    'key-format',
    'export const put = (id) => redis.set(`user_${id}`, 1);\nexport const get = (id) => redis.get(`user_${id}`);',
    'info,hint',
  ],
])('gives %s on %s as %s', (rule, code, expected) => expect(levels(rule, code)).toBe(expected));

it('gives a finding with no evidence the level that the configuration names', () => {
  expect(levels('no-unbounded-read', READ, { config: { rules: { 'no-unbounded-read': 'warning' } } })).toBe('warning');
});
