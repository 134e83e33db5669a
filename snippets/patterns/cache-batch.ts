// #description Read many ids with MGET in chunks of 100, load only the misses and keep the order.
/**
 * Reads many $product records. `loadMany` gets the misses, and leaves out the ids that do not exist.
 * Not for a cluster, where one MGET cannot span slots.
 */
export function create$ProductBatchCache<T>(
  // #if ioredis
  redis: import('ioredis').Redis,
  // #endif
  // #if node-redis
  redis: Pick<import('redis').RedisClientType, 'mGet' | 'set'>,
  // #endif
  // #if upstash
  redis: import('@upstash/redis').Redis,
  // #endif
  loadMany: (ids: string[]) => Promise<ReadonlyMap<string, T>>,
) {
  // #include settings
  const CHUNK_SIZE = 100;

  // #include entry

  /** One result for each id, in the same order. */
  async function getMany(ids: readonly string[]): Promise<(T | null)[]> {
    const unique = [...new Set(ids)];
    const values = new Map<string, T | null>();
    let isRedisUp = true; // An outage costs one timeout, not one for each chunk.

    for (let start = 0; start < unique.length; start += CHUNK_SIZE) {
      const chunk = unique.slice(start, start + CHUNK_SIZE);
      // #if node-redis
      const replies: unknown[] | undefined = isRedisUp ? await attempt(redis.mGet(chunk.map(keyOf))) : undefined;
      // #else
      const replies: unknown[] | undefined = isRedisUp ? await attempt(redis.mget(chunk.map(keyOf))) : undefined;
      // #endif
      isRedisUp = replies !== undefined;
      chunk.forEach((id, index) => {
        const entry = decode(replies?.[index]);
        if (entry) values.set(id, entry.value);
      });

      const misses = chunk.filter((id) => !values.has(id));
      if (misses.length === 0) continue;
      const loaded = await loadMany(misses);
      for (const id of misses) values.set(id, loaded.get(id) ?? null);
      if (isRedisUp) await attempt(Promise.all(misses.map((id) => store(id, loaded.get(id) ?? null))));
    }
    return ids.map((id) => values.get(id) ?? null);
  }

  // #include store

  // #include ttl

  // #include decode

  // #include attempt

  return { getMany };
}
