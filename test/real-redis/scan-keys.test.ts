import { expect, it } from 'vitest';
import { IOREDIS, MODERN, sourceFor } from '../support/clients';
import { fixText } from '../support/lint';
import { useRedis } from '../support/live';

const live = useRedis({ cluster: true });

const WANTED = Array.from({ length: 4000 }, (_, index) => `shop:item:${index}`).sort();
const FIND = `export const find = (pattern: string) => redis.keys(pattern);`;

function fill(client) {
  return Promise.all(WANTED.flatMap((key) => [client.set(key, 1), client.set(`other:${key}`, 1)]));
}

/** A missing pattern must never stand for every key. ioredis finds none for it, as its KEYS does. */
async function expectRefusals(find, client) {
  if (IOREDIS.includes(client)) return expect([await find(undefined), await find(null)]).toEqual([[], []]);
  for (const pattern of [undefined, null, 0, [], ['*'], Buffer.from('*')])
    await expect(find(pattern)).rejects.toThrow('The pattern must be a string.');
}

async function loadFixed(client, code) {
  return (await live.load(fixText(sourceFor(client, code), 'no-keys'))).find;
}

it.each(MODERN)('SCAN finds what KEYS finds with %s', async (client) => {
  await fill(live.admin);
  const { find: before } = await live.load(sourceFor(client, FIND));
  const after = await loadFixed(client, FIND);
  for (const pattern of ['shop:item:*', 'shop:item:1?', 'nothing:*', '']) {
    expect((await after(pattern)).sort()).toEqual((await before(pattern)).sort());
  }
  expect((await after('shop:*')).sort()).toEqual(WANTED);
  await expectRefusals(after, client);
});

it.each(MODERN)('DBSIZE counts what KEYS finds with %s', async (client) => {
  await fill(live.admin);
  const count = await loadFixed(client, `export const find = async () => (await redis.keys('*')).length;`);
  expect(await count()).toBe((await live.admin.keys('*')).length);
});

it.each([
  ...IOREDIS.map((client) => [
    client,
    `import Redis from 'ioredis';\nconst redis = new Redis(process.env.REDIS_URL, { keyPrefix: 'shop:' });`,
  ]),
  [
    'redis6',
    `import { createClient } from 'redis';\nconst redis = createClient({ url: process.env.REDIS_URL, keyPrefix: 'shop:' });`,
  ],
  [
    'redis5',
    `import { createClientPool } from 'redis';\nconst redis = createClientPool({ url: process.env.REDIS_URL });`,
  ],
])('SCAN agrees with KEYS on a prefixed or pooled %s client', async (client, preamble) => {
  await fill(live.admin);
  const { find: before } = await live.load(sourceFor(client, `${preamble}\n${FIND}`));
  const after = await loadFixed(client, `${preamble}\n${FIND}`);
  for (const pattern of ['item:*', 'shop:item:*'])
    expect((await after(pattern)).sort()).toEqual((await before(pattern)).sort());
  expect(await after('shop:item:*')).toHaveLength(WANTED.length);
  await expectRefusals(after, client);
});

it.each([
  ...IOREDIS.map((client) => [
    client,
    `import { Cluster } from 'ioredis';\nconst redis = new Cluster([process.env.CLUSTER_URL]);`,
  ]),
  ...['redis5', 'redis6'].map((client) => [
    client,
    `import { createCluster } from 'redis';\nconst redis = createCluster({ rootNodes: [{ url: process.env.CLUSTER_URL }] });`,
  ]),
])('SCAN reaches every master with %s', async (client, preamble) => {
  await fill(live.cluster);
  const find = await loadFixed(client, `${preamble}\n${FIND}`);
  expect((await find('shop:*')).sort()).toEqual(WANTED);
  await expectRefusals(find, client);
});
