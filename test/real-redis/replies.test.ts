import { expect, it } from 'vitest';
import { type ClientName, IOREDIS, MODERN, NODE_REDIS, sourceFor, UPSTASH } from '../support/clients';
import { fixText, lintText } from '../support/lint';
import { useRedis } from '../support/live';

const live = useRedis({ cluster: true });

/** The `run` that a sample exports, as written and as fixed. */
async function beforeAndAfter(rule: string, client: ClientName, code: string) {
  const text = sourceFor(client, code);
  return [(await live.load(text)).run, (await live.load(fixText(text, rule))).run];
}

const keysNamed = (count: number, start = 'shop:item:') =>
  Array.from({ length: count }, (_, index) => `${start}${index}`).sort();
const fill = (client, keys: string[]) => Promise.all(keys.map((key) => client.set(key, 1)));
const isNodeRedis = (client: ClientName) => NODE_REDIS.includes(client);

it.each(MODERN)('a promise is true for a missing key with %s', async (client) => {
  const code = `export async function run() {
    const answer = redis.exists('shop:none') ? 'found' : 'missing';
    await redis.ping();
    return answer;
  }`;
  const [before, after] = await beforeAndAfter('require-await', client, code);
  expect([await before(), await after()]).toEqual(['found', 'missing']);
});

it.each([...IOREDIS, ...NODE_REDIS])('a missing hash is true with %s', async (client) => {
  await live.admin.hset('shop:user:1', 'name', 'Ada');
  const code = `export async function run(key) {
    const user = await redis.${isNodeRedis(client) ? 'hGetAll' : 'hgetall'}(key);
    return user ? 'found' : 'missing';
  }`;
  const [before, after] = await beforeAndAfter('no-truthy-hgetall', client, code);
  expect(await before('shop:user:2')).toBe('found');
  expect([await after('shop:user:2'), await after('shop:user:1')]).toEqual(['missing', 'found']);
});

it.each([...IOREDIS, ...NODE_REDIS, ...UPSTASH])('a batch is reported where it hides a failure: %s', async (client) => {
  await live.admin.set('shop:count', 'text');
  const text = sourceFor(client, `export async function run() { await redis.multi().incr('shop:count').exec(); }`);
  const [{ status }] = await Promise.allSettled([(await live.load(text)).run()]);
  const isReported = lintText(text).findings.some(({ rule }) => rule === 'require-exec-check');
  expect([status, isReported]).toEqual(IOREDIS.includes(client) ? ['fulfilled', true] : ['rejected', false]);
});

it.each(IOREDIS)('reading the pairs shows the failure with %s', async (client) => {
  await live.admin.set('shop:count', 'text');
  const code = `export async function run() {
    for (const [error] of await redis.multi().incr('shop:count').exec()) if (error) throw error;
  }`;
  await expect((await live.load(sourceFor(client, code))).run()).rejects.toThrow(/not an integer/);
});

it.each(UPSTASH)('a second parse throws with %s', async (client) => {
  await live.admin.set('shop:cart:1', '{"items":[1]}');
  const code = `export const run = async (key) => JSON.parse((await redis.get(key)) ?? '{}') as object;`;
  const [before, after] = await beforeAndAfter('no-double-parse', client, code);
  await expect(before('shop:cart:1')).rejects.toThrow(SyntaxError);
  expect([await after('shop:cart:1'), await after('shop:cart:2')]).toEqual([{ items: [1] }, {}]);
});

function scanLoop(client: ClientName, { zero, onPage = '' }: { zero: string; onPage?: string }) {
  const step = isNodeRedis(client)
    ? `{ cursor: next, keys } = await redis.scan(cursor, { MATCH: 'shop:*' })`
    : `[next, keys] = await redis.scan(cursor, ${UPSTASH.includes(client) ? `{ match: 'shop:*' }` : `'MATCH', 'shop:*'`})`;
  return `export async function run() {
    const found = new Set();
    let steps = 0;
    let cursor = ${zero};
    do {
      if (++steps > 300) throw new Error('endless');
      const ${step};
      ${onPage}
      for (const key of keys) found.add(key);
      cursor = next;
    } while (cursor !== ${zero});
    return [...found].sort();
  }`;
}

it.each(MODERN)('a cursor of the wrong type never ends the scan with %s', async (client) => {
  await fill(live.admin, keysNamed(50));
  const code = scanLoop(client, { zero: client === 'redis4' ? `'0'` : '0' });
  const [before, after] = await beforeAndAfter('no-broken-scan', client, code);
  await expect(before()).rejects.toThrow(client === 'redis5' || client === 'redis6' ? TypeError : 'endless');
  expect(await after()).toEqual(keysNamed(50));
});

it.each(MODERN)('an empty page is not the end with %s', async (client) => {
  await fill(live.admin, [...keysNamed(20), ...keysNamed(1000, 'other:')]);
  const code = scanLoop(client, { zero: client === 'redis4' ? '0' : `'0'`, onPage: 'if (keys.length === 0) break;' });
  const [before, after] = await beforeAndAfter('no-broken-scan', client, code);
  expect((await before()).length).toBeLessThan(20);
  expect(await after()).toEqual(keysNamed(20));
});

it.each<[ClientName, string]>([
  ['ioredis5', 'for await (const key of redis.scanStream()) found.push(key);'],
  ['redis5', 'for await (const key of redis.scanIterator()) found.push(key);'],
  ['redis6', 'for await (const key of redis.scanIterator()) found.push(key);'],
  ['redis4', 'for await (const keys of redis.scanIterator()) { found.push(...keys); }'],
  ['vercel', 'for await (const keys of redis.scanIterator()) { found.push(...keys); }'],
])('pages and keys differ with %s', async (client, loop) => {
  await fill(live.admin, keysNamed(50));
  const code = `export async function run() {\n  const found: string[] = [];\n  ${loop}\n  return found.sort();\n}`;
  const [before, after] = await beforeAndAfter('no-broken-scan', client, code);
  expect(await before()).not.toContain('shop:item:0');
  expect(await after()).toEqual(keysNamed(50));
});

const clusterOf = (client: ClientName) =>
  isNodeRedis(client)
    ? `import { createCluster } from 'redis';\nconst redis = createCluster({ rootNodes: [{ url: process.env.CLUSTER_URL }] });`
    : `import { Cluster } from 'ioredis';\nconst redis = new Cluster([process.env.CLUSTER_URL]);`;

it.each<ClientName>([...IOREDIS, 'redis5'])('SCAN reaches one node of a cluster with %s', async (client) => {
  await fill(live.cluster, keysNamed(300));
  const code = `${clusterOf(client)}\n${scanLoop(client, { zero: `'0'` })}`;
  const [before, after] = await beforeAndAfter('no-single-node-scan', client, code);
  // Each step may go to another node, so the faulty loop may not even end.
  expect(await before().catch(() => [])).not.toEqual(keysNamed(300));
  expect(await after()).toEqual(keysNamed(300));
});

it('SCAN reaches every node with node-redis 6', async () => {
  await fill(live.cluster, keysNamed(300));
  const { run } = await live.load(
    sourceFor('redis6', `${clusterOf('redis6')}\n${scanLoop('redis6', { zero: `'0'` })}`),
  );
  expect(await run()).toEqual(keysNamed(300));
});

it.each<ClientName>([...IOREDIS, 'redis6'])('scanned keys get their prefix twice with %s', async (client) => {
  await fill(live.admin, [...keysNamed(3), 'other:item:0']);
  const preamble = isNodeRedis(client)
    ? `import { createClient } from 'redis';\nconst redis = createClient({ url: process.env.REDIS_URL, keyPrefix: 'shop:' });`
    : `import Redis from 'ioredis';\nconst redis = new Redis(process.env.REDIS_URL, { keyPrefix: 'shop:' });`;
  const code = `${preamble}\nexport const run = async () => redis.del(await redis.keys('*'));`;
  const [before, after] = await beforeAndAfter('no-double-key-prefix', client, code);
  expect([await before(), await after()]).toEqual([0, 3]);
  expect(await live.admin.keys('*')).toEqual(['other:item:0']);
});
