import { expect, it } from 'vitest';
import { IOREDIS, MODERN, NODE_REDIS, sourceFor, UPSTASH } from '../support/clients';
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
