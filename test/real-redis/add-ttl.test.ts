import { expect, it } from 'vitest';
import { type ClientName, IOREDIS, MODERN, NODE_REDIS, sourceFor, UPSTASH } from '../support/clients';
import { fixText } from '../support/lint';
import { useRedis } from '../support/live';

const live = useRedis();

it.each(MODERN)('Add TTL sets an expiry with %s', async (client) => {
  const code = sourceFor(client, `export const put = () => redis.set('shop:banner', 'on');`);
  await (await live.load(code)).put();
  expect(await live.admin.ttl('shop:banner')).toBe(-1);
  await (await live.load(fixText(code, 'require-ttl'))).put();
  expect(await live.admin.ttl('shop:banner')).toBeGreaterThan(3500);
});

it('Add TTL sets an expiry with node-redis 3', async () => {
  const code = sourceFor(
    'redis3',
    `export const put = () => new Promise((done) => redis.set('shop:banner', 'on', (error) => done(error)));`,
  );
  expect(await (await live.load(fixText(code, 'require-ttl'))).put()).toBeNull();
  expect(await live.admin.ttl('shop:banner')).toBeGreaterThan(3500);
});

it.each([
  ...IOREDIS.map((client) => [client, `'NX'`]),
  ...NODE_REDIS.map((client) => [client, `{ NX: true }`]),
  ['redis5', `{ condition: 'NX' }`],
  ['redis6', `{ condition: 'NX' }`],
  ...UPSTASH.map((client) => [client, `{ nx: true }`]),
])('Add TTL keeps NX with %s and %s', async (client, option) => {
  const code = sourceFor(client, `export const put = (text: string) => redis.set('shop:banner', text, ${option});`);
  const { put } = await live.load(fixText(code, 'require-ttl'));
  expect([await put('first'), await put('second')]).toEqual(['OK', null]);
  expect(await live.admin.get('shop:banner')).toBe('first');
  expect(await live.admin.ttl('shop:banner')).toBeGreaterThan(3500);
});

it.each(MODERN)('Add TTL with jitter spreads the expiries with %s', async (client) => {
  const code = sourceFor(client, `export const put = (id: number) => redis.set('shop:page:' + id, 'on');`);
  const { put } = await live.load(fixText(code, 'require-ttl', { title: /jitter/ }));
  const ids = Array.from({ length: 20 }, (_, id) => id);
  await Promise.all(ids.map((id) => put(id)));
  const ttls = await Promise.all(ids.map((id) => live.admin.ttl(`shop:page:${id}`)));
  expect(Math.min(...ttls)).toBeGreaterThan(3500);
  expect(Math.max(...ttls)).toBeLessThanOrEqual(3960);
  expect(new Set(ttls).size).toBeGreaterThan(5);
});

it.each(MODERN)('Add TTL expires a counter and does not renew it with %s', async (client) => {
  const code = sourceFor(client, `export const hit = async () => {\n  return await redis.incr('shop:visits');\n};`);
  expect(await (await live.load(code)).hit()).toBe(1);
  expect(await live.admin.ttl('shop:visits')).toBe(-1);
  const { hit } = await live.load(fixText(code, 'require-ttl', { config: { preset: 'strict' } }));
  expect(await hit()).toBe(2);
  expect(await live.admin.ttl('shop:visits')).toBeGreaterThan(3500);
  await live.admin.expire('shop:visits', 100);
  expect(await hit()).toBe(3);
  expect(await live.admin.ttl('shop:visits')).toBeLessThanOrEqual(100);
});

it.each(MODERN)('Lower the TTL keeps an entry within the limit with %s', async (client) => {
  const code = sourceFor(client, `const TTL = 86400;\nexport const keep = () => redis.expire('shop:banner', TTL);`);
  await live.admin.set('shop:banner', 'on');
  await (await live.load(code)).keep();
  expect(await live.admin.ttl('shop:banner')).toBeGreaterThan(86_000);
  await (await live.load(fixText(code, 'max-ttl'))).keep();
  expect(await live.admin.ttl('shop:banner')).toBeCloseTo(10_800, -2);
});

const methodOf = (client: ClientName, name: string) => (NODE_REDIS.includes(client) ? name : name.toLowerCase());

/** Runs `put` twice before the fix and twice after it. The replies and the values must agree. */
async function expectOnlyTtlAdded(client: ClientName, body: string, keys = ['shop:a'], file = 'sample.ts') {
  const code = sourceFor(client, body, { isJavaScript: file.endsWith('.js') });
  const run = async (text: string) => {
    await live.admin.del(keys);
    const { put } = await live.load(text);
    const replies = [await put('first'), await put('second')];
    const ttls = await Promise.all(keys.map((key) => live.admin.ttl(key)));
    return { replies, values: await live.admin.mget(keys), expires: ttls.map((ttl) => ttl > 3500) };
  };
  const before = await run(code);
  expect(before.expires).not.toContain(true);
  expect(await run(fixText(code, 'require-ttl', { file }))).toEqual({ ...before, expires: keys.map(() => true) });
}

const EACH_KIND: ClientName[] = ['ioredis5', 'redis4', 'redis5', 'upstash'];

it.each(EACH_KIND.flatMap((client) => ['setNX', 'getSet'].map((name) => [name, client] as const)))(
  'Add TTL keeps the reply of %s with %s',
  (name, client) =>
    expectOnlyTtlAdded(client, `export const put = (text) => redis.${methodOf(client, name)}('shop:a', text);`),
);

it.each(EACH_KIND)('Add TTL expires each key of MSET with %s', async (client) => {
  const call = `export const put = (text) => redis.${methodOf(client, 'mSet')}`;
  await expectOnlyTtlAdded(client, `${call}({ 'shop:a': text, b: 'on' });`, ['shop:a', 'b']);
  await expectOnlyTtlAdded(client, `${call}(Object.fromEntries([['shop:a', text], ['b', 'on']]));`, ['shop:a', 'b']);
});

it.each([
  ['ioredis5', `mset(...[text].flatMap((each) => ['shop:a', each, 'b', 'on']))`],
  ['ioredis5', `mset(new Map([['shop:a', text], ['b', 'on']]))`],
  ['redis5', `mSet(['shop:a', 'b'].map((key) => [key, text]))`],
] as const)('Add TTL finds the keys with %s in %s', (client, call) =>
  expectOnlyTtlAdded(client, `export const put = (text) => redis.${call};`, ['shop:a', 'b']),
);

it.each([
  `return redis.call('SET', KEYS[1], ARGV[1])`,
  `return redis.call('SETNX', KEYS[1], ARGV[1]) + 10`,
  `redis.call('SETNX', KEYS[1], ARGV[1]) return 5`,
])('Add TTL keeps the reply of the script %s', (lua) =>
  expectOnlyTtlAdded('ioredis5', `export const put = (text) => redis.eval("${lua}", 1, 'shop:a', text);`),
);

it.each([
  [`(key, text, ttl) => (ttl ? redis.set(key, text, 'EX', ttl) : redis.set(key, text))`, ', 0'],
  [`(key, text, ttl) => (ttl ? redis.set(key, text, 'EX', ttl) : redis.set(key, text))`, ', undefined'],
  [`(key, text, ...rest) => redis.set(key, text, ...rest)`, ''],
  [`redis.set.bind(redis)`, ''],
])('Add TTL goes through %s', (wrapper, given) => {
  const body = `const keep = ${wrapper};\nexport const put = (text) => keep('shop:a', text${given});`;
  return expectOnlyTtlAdded('ioredis5', body, ['shop:a'], 'sample.js');
});
