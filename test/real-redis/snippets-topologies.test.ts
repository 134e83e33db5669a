import { connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';
import { expect, onTestFinished, test, vi } from 'vitest';
import { familyOf, patternsFor, SNIPPET_CLIENTS } from '../snippets/expand';
import { eventually, idsUpTo, READERS, useSnippets } from '../snippets/live';
import { freePort, startSentinel } from '../snippets/sentinel';

const { live, open } = useSnippets({ cluster: true });
const offered = (pattern: string) => SNIPPET_CLIENTS.filter((client) => patternsFor(client).includes(pattern));

test.each(offered('client-cluster'))('%s: the single-key patterns work through the Cluster client', async (client) => {
  live.env.REDIS_CLUSTER_URLS = `${live.env.CLUSTER_URL},${live.env.CLUSTER_URL}`;
  const patterns = [...READERS.map(([pattern]) => pattern), 'cache-warm', 'invalidate', 'hash-buckets'];
  const snippets = await open(client, patterns, 'client-cluster');
  const { redis } = snippets;
  const ids = idsUpTo(20);
  const keysOnEachNode = (pattern: string) =>
    Promise.all(live.cluster.nodes('master').map(async (node) => (await node.keys(pattern)).length));

  for (const [, create] of READERS) {
    const load = vi.fn(async (id) => id);
    const { get } = snippets[create](redis, load);
    expect([await Promise.all(ids.map(get)), await Promise.all(ids.map(get))]).toEqual([ids, ids]);
    expect(load).toHaveBeenCalledTimes(ids.length);
    await Promise.all(ids.map((id) => snippets.writeProduct(redis, id, async () => {})));
    expect(await keysOnEachNode('app:product:*')).toEqual([0, 0, 0]);
  }
  // node-redis 4 sends EVAL to random nodes until one takes it, so now and then a lock is left to expire.
  if (client !== 'redis4') expect(await keysOnEachNode('app:product-lock:*')).toEqual([0, 0, 0]);

  await snippets.warmProductCache(redis, ids, async () => new Map());
  expect(await keysOnEachNode('app:product:*')).not.toContain(0);
  const buckets = snippets.createProductBuckets(redis);
  await Promise.all(ids.map((id) => buckets.set(id, id)));
  expect(await Promise.all(ids.map(buckets.get))).toEqual(ids);
});

test.each(offered('client-sentinel'))('%s: the Sentinel client follows a failover', async (client) => {
  const { port, master, replicaAdmin } = await startSentinel();
  live.env.REDIS_SENTINELS = `127.0.0.1:${port}`;
  live.env.REDIS_MASTER_NAME = 'mymaster';
  const { redis, createProductCache } = await open(client, ['cache-aside'], 'client-sentinel');
  const { get } = createProductCache(redis, async (id) => id);
  const expectCached = (id: string) =>
    eventually(async () => {
      expect(await get(id)).toBe(id);
      expect(await replicaAdmin.exists(`app:product:${id}`)).toBe(1);
    });

  await expectCached('before');
  await master.stop();
  await expectCached('after');
});

/** Starts the client on a port where nothing listens, and opens the way to `target` once it has reported a failure. */
async function expectLateConnection(client, pattern: string, port: number, target: number) {
  const opening = open(client, [], pattern);
  const report = expect.stringContaining(familyOf(client) === 'node-redis' ? 'unreachable' : 'Redis');
  await eventually(() => expect(console.error).toHaveBeenCalledWith(report, expect.anything()));
  const proxy = createServer((socket) => pipeline(socket, connect(target, '127.0.0.1'), socket, () => {}));
  proxy.listen(port, '127.0.0.1');
  onTestFinished(() => void proxy.close());
  const { redis } = await opening;
  expect(await redis.set('app:product:1', 'late')).toBe('OK');
}

test.each(offered('client-cluster'))('%s: the Cluster client waits for a cluster that starts late', async (client) => {
  const port = await freePort();
  live.env.REDIS_CLUSTER_URLS = `redis://127.0.0.1:${port}`;
  await expectLateConnection(client, 'client-cluster', port, Number(new URL(live.env.CLUSTER_URL).port));
});

test.each(offered('client-sentinel'))(
  '%s: the Sentinel client waits for a sentinel that starts late',
  async (client) => {
    const sentinel = await startSentinel();
    const port = await freePort();
    live.env.REDIS_SENTINELS = `127.0.0.1:${port}`;
    live.env.REDIS_MASTER_NAME = 'mymaster';
    await expectLateConnection(client, 'client-sentinel', port, sentinel.port);
  },
);
