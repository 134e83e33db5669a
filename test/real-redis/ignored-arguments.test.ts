import { expect, it } from 'vitest';
import { IOREDIS, NODE_REDIS, sourceFor, UPSTASH } from '../support/clients';
import { fixText } from '../support/lint';
import { useRedis } from '../support/live';

const live = useRedis();
const fixed = (code: string) => fixText(code, 'no-ignored-argument');
const run = async (code: string) => (await live.load(code)).run();

it.each([
  ...NODE_REDIS.flatMap((client) => [`'EX', 60`, `{ ex: 60 }`, `60`].map((options) => [client, options])),
  ['redis4', `{ expiration: { type: 'EX', value: 60 } }`],
  ...UPSTASH.flatMap((client) => [`{ EX: 60 }`, `{ ex: '60' }`].map((options) => [client, options])),
])('%s drops the TTL in %s until it is respelled', async (client, options) => {
  const code = sourceFor(client, `export const run = () => redis.set('shop:banner', 'on', ${options});`);
  await run(code);
  expect(await live.admin.ttl('shop:banner')).toBe(-1);
  await run(fixed(code));
  expect(await live.admin.ttl('shop:banner')).toBeGreaterThan(50);
});

it.each([
  ...IOREDIS.flatMap((client) => [`{ NX: true, EX: 60 }`, `60`].map((options) => [client, options])),
  ...UPSTASH.map((client) => [client, `'EX', 60`]),
])('%s rejects %s until it is respelled', async (client, options) => {
  const code = sourceFor(client, `export const run = async () => redis.set('shop:banner', 'on', ${options});`);
  await expect(run(code)).rejects.toThrow();
  await run(fixed(code));
  expect(await live.admin.ttl('shop:banner')).toBeGreaterThan(50);
});

it.each([
  ...IOREDIS.map((client) => [client, `scanStream({ MATCH: 'shop:*' })`]),
  ...NODE_REDIS.map((client) => [client, `scanIterator({ match: 'shop:*' })`]),
  ...IOREDIS.map((client) => [client, `scanStream('shop:*')`]),
  ...NODE_REDIS.map((client) => [client, `scanIterator('shop:*')`]),
  ['vercel', `scanIterator({ MATCH: 'shop:*' })`],
])('%s scans every key with %s until it is respelled', async (client, scan) => {
  await live.admin.mset('shop:a', 1, 'other:a', 1);
  const code = sourceFor(
    client,
    `export async function run() { const all = []; for await (const found of redis.${scan}) all.push(found); return all.flat().sort(); }`,
  );
  expect(await run(code)).toEqual(['other:a', 'shop:a']);
  expect(await run(fixed(code))).toEqual(['shop:a']);
});

it.each(NODE_REDIS)('%s deletes only the first key until they are in an array', async (client) => {
  await live.admin.mset('shop:a', 1, 'shop:b', 1);
  const code = sourceFor(client, `export const run = () => redis.del('shop:a', 'shop:b');`);
  await run(code);
  expect(await live.admin.exists('shop:b')).toBe(1);
  await run(fixed(code));
  expect(await live.admin.exists('shop:b')).toBe(0);
});

it.each(
  NODE_REDIS.flatMap((client) => [
    [client, `sAdd('shop:a', 'x', 'y')`, 'scard'],
    [client, `rPush('shop:a', ...['x', 'y'])`, 'llen'],
    [client, `hSet('shop:a', 'x', 1, 'y', 2)`, 'hlen'],
  ]),
)('%s stores one item with %s until they are in an array', async (client, call, size) => {
  const code = sourceFor(client, `export const run = () => redis.${call};`);
  await run(code);
  expect(await live.admin[size]('shop:a')).toBe(1);
  await live.admin.del('shop:a');
  await run(fixed(code));
  expect(await live.admin[size]('shop:a')).toBe(2);
});

// The faulty clients are never connected, since they would go to the default port.
it.each(
  NODE_REDIS.flatMap((client) => [
    [client, `{ host: '127.0.0.1', port: Number(process.env.REDIS_PORT) }`],
    [client, `process.env.REDIS_URL`],
  ]),
)('%s does not take its address from %s until it is moved', async (client, address) => {
  const code = sourceFor(
    client,
    `import { createClient } from 'redis';\nexport const make = () => createClient(${address});`,
  );
  expect((await live.load(code)).make().options.socket?.port).toBeUndefined();
  const mended = (await live.load(fixed(code))).make();
  expect(mended.options.socket.port).toBe(live.server.port);
  await mended.connect();
  expect(await mended.ping()).toBe('PONG');
  await mended.quit();
});

it.each(IOREDIS)('%s does not read a url option until it is an argument', async (client) => {
  const code = sourceFor(
    client,
    `import Redis from 'ioredis';\nexport const make = () => new Redis({ url: process.env.REDIS_URL, lazyConnect: true });`,
  );
  expect((await live.load(code)).make().options.port).toBe(6379);
  const mended = (await live.load(fixed(code))).make();
  expect(mended.options.port).toBe(live.server.port);
  expect(await mended.ping()).toBe('PONG');
  mended.disconnect();
});
