import { describe, expect, it } from 'vitest';
import { storedShape } from '../../server/src/keyspace/keyspace';
import { keyspaceOf } from '../support/keyspace';

const client = (settings = 'process.env.REDIS_URL') =>
  `import Redis from 'ioredis';\nexport const redis = new Redis(${settings});\n`;
const manifest = (name, dependencies = {}) => JSON.stringify({ name, dependencies });

const listed = (files) => keyspaceOf(files).entries.map((entry) => `${storedShape(entry)} ${entry.expiry}`);
const listedFor = (code) => listed({ 'a.ts': client() + code });

describe('whose key it is', () => {
  const TIMED = `redis.set('shop:a', 1, 'EX', 60);`;
  const PLAIN = `redis.set('shop:a', 1);`;
  const kinds = (files) => {
    const keyspace = keyspaceOf(files);
    return keyspace.entries.length === 1
      ? 'same'
      : keyspace.lookAlikesOf(keyspace.entries[0]).length > 0
        ? 'maybe'
        : 'different';
  };
  const apps = (one, other, dependencies = {}) => ({
    'one/package.json': manifest('one', dependencies),
    'one/a.ts': one + TIMED,
    'two/package.json': manifest('two'),
    'two/a.ts': other + PLAIN,
  });

  it.each([
    ['same', client(), client()],
    ['same', client(), `import Redis from 'ioredis';\ndeclare const redis: Redis;\n`],
    ['same', client(), `import { redis as main } from './a';\nconst redis = main.duplicate();\n`],
    ['maybe', client(), client('process.env.OTHER_URL')],
    ['different', client(`{ db: 1 }`), client('')],
    ['different', client(`'redis://one:6379'`), client(`{ host: 'two' }`)],
    ['different', client(`{ keyPrefix: 'a:' }`), client(`{ keyPrefix: 'b:' }`)],
  ])('in one package: %s, for %j and %j', (kind, one, other) => {
    expect(kinds({ 'a.ts': one + TIMED, 'b.ts': other + PLAIN })).toBe(kind);
  });

  it('between packages', () => {
    expect(kinds(apps(client(), client()))).toBe('maybe');
    expect(kinds(apps(client(), client(), { two: 'file:../two' }))).toBe('same');
    expect(kinds(apps(client(), `import { redis } from '../one/a';\n`))).toBe('same');
  });

  it('leaves out a package among the tests', () => {
    const fixture = { 'test/app/package.json': manifest('app'), 'test/app/a.ts': client() + TIMED };
    expect(listed({ 'a.ts': client() + PLAIN, ...fixture })).toEqual(['shop:a never']);
  });
});

it.each([
  ['never', ''],
  ['never', `export const touch = (key) => redis.expire(key, 60);`],
  ['never', `for (const key of await redis.keys('blog:*')) await redis.expire(key, 60);`],
  ['never', `const other = await next();\nawait redis.incr(other);\nawait redis.expire(other, 60);`],
  [
    'unknown',
    `export async function sweep() { for (const key of await redis.keys('shop:*')) await redis.expire(key, 60); }`,
  ],
  ['never', `export const touch = (app, id) => redis.expire(app + ':order:' + id, 60);`],
  ['unknown', `export const touch = (app, id) => redis.expire(app + ':cart:' + id, 60);`],
  ['unknown', `export const touch = (key) => redis.expire('shop:' + key, 60);`],
  [
    'never',
    `const jobs = new Redis(process.env.JOBS_URL);\nexport const touch = async () => jobs.expire(await next(), 60);`,
  ],
  ['unknown', `export const touch = async () => redis.expire(await next(), 60);`],
  ['unknown', `export const touch = (id) => redis.expireat('shop:cart:' + id, 2e9);`],
])('says %s of a hash with no TTL, beside %j', (expiry, other) => {
  expect(listedFor(`export const add = (id) => redis.hset('shop:cart:' + id, 'a', 1);\n${other}`)).toContain(
    `shop:cart:<id> ${expiry}`,
  );
});

it.each([
  [`await redis.hset('shop:a', 'b', 1);\nawait redis.call('HEXPIRE', 'shop:a', 60, 'FIELDS', 1, 'b');`],
  [`const batch = redis.multi();\nfunction add() { batch.rpush('shop:a', 1); }\nadd();\nbatch.expire('shop:a', 60);`],
])('sees the TTL in %j', (code) => expect(listedFor(code)).toEqual(['shop:a always']));

it.each([
  ['always', `if (count === 1) await redis.expire('shop:a', 60);`],
  ['always', `if ((await redis.ttl('shop:a')) < 0) await redis.expire('shop:a', 60);`],
  ['always', `if (isGuest) await redis.expire('shop:a', 60);\nelse await redis.expire('shop:a', 600);`],
  ['unknown', `if (isGuest) await redis.expire('shop:a', 60);`],
  ['unknown', `await redis.expire('shop:a', 60, 'GT');`],
])('says %s of a counter that is followed by %j', (expiry, code) => {
  expect(listedFor(`const count = await redis.incr('shop:a');\n${code}`)).toEqual([`shop:a ${expiry}`]);
});

it.each([
  ['sometimes', `redis.getex('shop:a', 'PERSIST')`],
  ['sometimes', `redis.hpersist('shop:a', 'FIELDS', 1, 'b')`],
  ['unknown', `redis.set('shop:a', 2, 'KEEPTTL')`],
  ['always', `redis.set('shop:a', 2, 'KEEPTTL', 'XX')`],
])('says %s of a key with a TTL, beside %s', (expiry, call) => {
  expect(listedFor(`await redis.set('shop:a', 1, 'EX', 60);\nexport const other = () => ${call};`)).toEqual([
    `shop:a ${expiry}`,
  ]);
});

it("settles a wrapper's test of its TTL by each caller", () => {
  const add = `async function add(key, ttl) {\nawait redis.sadd(key, 1);\nif (ttl > 0) await redis.expire(key, ttl);\n}`;
  expect(listedFor(`${add}\nadd('shop:a', 60);\nadd('shop:b', 0);`)).toEqual(['shop:a always', 'shop:b never']);
});

it.each([
  `await bare.expire('shop:a', 60);`,
  `export async function sweep() { for (const key of await redis.keys('shop:*')) await redis.expire(key.slice(5), 60); }`,
])('sees %j reach a key through its prefix', (code) => {
  const text = `${client(`{ keyPrefix: 'shop:' }`)}const bare = new Redis();\nexport const add = () => redis.set('a', 1);\n${code}`;
  expect(keyspaceOf({ 'a.ts': text }).entriesWith('a')).toMatchObject([{ expiry: 'unknown' }]);
});

it.each([
  [false, `await redis.set('shop:a', 1);`],
  [true, `await redis.set('shop:a', 1, 'EX', 5, 'NX');`],
  [true, `const isNew = await redis.sadd('shop:a', 1);`],
  [true, `await redis.set('shop:a', 1);\nawait redis.get(await next());`],
  [false, `await redis.set('shop:a', 1);\nawait redis.hgetall(await next());`],
])('says read: %s of %j', (isRead, code) => {
  const keyspace = keyspaceOf({ 'a.ts': client() + code });
  expect(keyspace.isRead(keyspace.entries[0])).toBe(isRead);
});

it('makes one entry of one key', () => {
  const write = 'export const save = (id) => redis.set(`shop:user:${id}`, 1);\n';
  expect(listedFor(`${write}await redis.get('shop:user:1');`)).toEqual(['shop:user:<id> never']);
  expect(listedFor(write + 'const id = `u_${crypto.randomUUID()}`;\nredis.set(`shop:user:${id}`, 1);')).toEqual([
    'shop:user:<id> never',
  ]);
  expect(listedFor(`${write}await redis.incr('shop:user:count');`)).toHaveLength(2);
});

it("shows a key with its client's prefix, and that of a wrapper that is made lazily", () => {
  const code = `class Shelf { constructor(private name: string) {} put(key: string) { return redis.set(this.name + ':' + key, 1); } }
    let shelf;
    const offers = () => (shelf ??= new Shelf('offers'));
    offers().put('today');`;
  expect(listed({ 'a.ts': client(`{ keyPrefix: 'shop:' }`) + code })).toEqual(['shop:offers:today never']);
});
