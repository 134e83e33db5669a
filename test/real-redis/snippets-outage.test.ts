import { describe, expect, test } from 'vitest';
import { SNIPPET_CLIENTS } from '../snippets/expand';
import { eventually, idsUpTo, READERS, useSnippets } from '../snippets/live';

const { live, open } = useSnippets();

const OUTAGES = [
  { state: 'paused', begin: () => live.server.pause(), end: () => live.server.resume() },
  { state: 'stopped', begin: () => live.server.stop(), end: () => live.server.restart() },
];
const OTHERS = ['cache-batch', 'cache-warm', 'invalidate', 'hash-buckets', 'scan-delete'];

/** The longest wait is three timeouts of 500 ms. One timeout for each of the batch's chunks would take 10 s. */
const PROMPTLY_MS = 5000;

describe.each(SNIPPET_CLIENTS)('%s', (client) => {
  test.each(OUTAGES)('with Redis $state, callers are answered promptly, and the client recovers', async (outage) => {
    const snippets = await open(client, [...READERS.map(([pattern]) => pattern), ...OTHERS]);
    const { redis } = snippets;
    const loadMany = async (ids: string[]) => new Map(ids.map((id) => [id, id]));
    const ids = idsUpTo(2000);

    await outage.begin();
    try {
      const started = Date.now();
      const [reads, batch, written, jobs] = await Promise.all([
        Promise.all(READERS.map(([, create]) => snippets[create](redis, async () => 'source').get('1'))),
        snippets.createProductBatchCache(redis, loadMany).getMany(ids),
        snippets.writeProduct(redis, '1', async () => 'written'),
        Promise.allSettled([
          snippets.warmProductCache(redis, ['2'], loadMany),
          snippets.createProductBuckets(redis).get('1'),
          snippets.deleteProductEntries(redis, '*'),
        ]),
      ]);
      expect(Date.now() - started).toBeLessThan(PROMPTLY_MS);
      expect([reads, batch, written]).toEqual([READERS.map(() => 'source'), ids, 'written']);
      expect(jobs.map(({ status }) => status)).toEqual(['rejected', 'rejected', 'rejected']);
      expect(console.error).toHaveBeenCalledWith(expect.stringContaining('stale'), 'app:product:1', expect.anything());
    } finally {
      await outage.end();
    }

    const cache = snippets.createProductCache(redis, async () => 'filled');
    await eventually(async () => {
      await cache.get('after');
      expect(await live.admin.get('app:product:after')).toBe('{"value":"filled"}');
    });
  });

  // The clients that keep a connection meet a silent server in snippets-stress.test.ts.
  const covered = client === 'upstash' ? OUTAGES : OUTAGES.slice(1);

  test.each(covered)("with Redis $state, the shared client's own commands fail", async (outage) => {
    const { redis } = await open(client, []);
    await outage.begin();
    try {
      const started = Date.now();
      await expect(redis.get('app:product:1')).rejects.toThrow();
      expect(Date.now() - started).toBeLessThan(PROMPTLY_MS);
    } finally {
      await outage.end();
    }
    await eventually(() => redis.get('app:product:1'));
  });
});
