// #description Warm the cache before a peak, in chunks of 100, with spread TTLs.
/**
 * Fills the $product cache ahead of demand. `loadMany` leaves out the ids that do not exist.
 * Rejects when Redis or the source fails, and is safe to run again.
 */
export async function warm$ProductCache<T>(
  // #if ioredis
  redis: import('ioredis').Redis | import('ioredis').Cluster,
  // #endif
  // #if node-redis
  redis: Pick<import('redis').RedisClientType, 'set'>,
  // #endif
  // #if upstash
  redis: import('@upstash/redis').Redis,
  // #endif
  ids: readonly string[],
  loadMany: (ids: string[]) => Promise<ReadonlyMap<string, T>>,
): Promise<void> {
  // #include settings
  const CHUNK_SIZE = 100;

  // One chunk at a time, so that neither the source nor Redis is flooded.
  for (let start = 0; start < ids.length; start += CHUNK_SIZE) {
    const chunk = ids.slice(start, start + CHUNK_SIZE);
    const loaded = await loadMany(chunk);
    await Promise.all(chunk.map((id) => inTime(store(id, loaded.get(id) ?? null))));
  }

  // #include store

  // #include ttl

  // #include in-time
}
