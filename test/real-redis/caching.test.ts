import { expect, it } from 'vitest';
import { MODERN, NODE_REDIS, sourceFor } from '../support/clients';
import { fixText } from '../support/lint';
import { useRedis } from '../support/live';

const live = useRedis();
const IDS = Array.from({ length: 30 }, (_, index) => `${index}`);

const warmUp = (write: string) =>
  `export const warm = (ids: string[]) => Promise.all(ids.map((id) => { const key = 'shop:page:' + id; return ${write}; }));`;

async function ttlsAfter(code: string) {
  await (await live.load(code)).warm(IDS);
  return Promise.all(IDS.map((id) => live.admin.ttl(`shop:page:${id}`)));
}

it.each([
  ...MODERN.map((client) => [client, `redis.${NODE_REDIS.includes(client) ? 'setEx' : 'setex'}(key, 10_800, id)`]),
  ['redis5', `redis.sendCommand(['SET', key, id, 'PX', '10800000'])`],
])('jitter spreads TTLs within the limit with %s and %s', async (client, write) => {
  const code = sourceFor(client, warmUp(write));
  expect(Math.min(...(await ttlsAfter(code)))).toBeGreaterThan(10_700);

  const ttls = await ttlsAfter(fixText(code, 'require-ttl-jitter'));
  expect(new Set(ttls).size).toBeGreaterThan(15);
  expect(Math.min(...ttls)).toBeGreaterThan(9600);
  expect(Math.max(...ttls)).toBeLessThanOrEqual(10_800);
});

it.each(MODERN)('deleting on write leaves no older value cached with %s', async (client) => {
  const code = sourceFor(
    client,
    `export async function rename(db, id: string, name: string) {
      await db.query('UPDATE products SET name = $1 WHERE id = $2', [name, id]);
      await redis.set('shop:name:' + id, name);
    }`,
  );
  async function cachedAfterOvertaking({ rename }) {
    // The first update commits first, but its answer arrives after the second has finished.
    await rename({ query: () => rename({ query: async () => {} }, '1', 'newer') }, '1', 'older');
    return live.admin.get('shop:name:1');
  }
  expect(await cachedAfterOvertaking(await live.load(code))).toBe('older');
  expect(await cachedAfterOvertaking(await live.load(fixText(code, 'prefer-delete-on-write')))).toBeNull();
});
