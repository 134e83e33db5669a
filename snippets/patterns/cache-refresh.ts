// #description Cache-aside read that refreshes an entry in the background before it expires.
/** Reads a $product from Redis, and reloads it in the background late in its life. Create it once. */
export function create$ProductRefreshingCache<T>(
  // #if ioredis
  redis: import('ioredis').Redis | import('ioredis').Cluster,
  // #endif
  // #if node-redis
  redis: Pick<import('redis').RedisClientType, 'get' | 'set'>,
  // #endif
  // #if upstash
  redis: import('@upstash/redis').Redis,
  // #endif
  load: (id: string) => Promise<T | null | undefined>,
) {
  // #include settings
  const REFRESH_AFTER = 0.75; // Of the entry's TTL.

  // The envelope tells a cached "not found", 0 or '' from a miss. Other writers may leave out `refreshAt`.
  type Entry = { value: T | null; refreshAt?: number };
  const pending = new Map<string, Promise<T | null>>();
  const refreshing = new Set<string>();

  // #include shared-read

  async function readThrough(id: string): Promise<T | null> {
    const reply = await attempt(redis.get(keyOf(id)));
    if (reply === undefined) return (await load(id)) ?? null;
    const entry = decode(reply);
    if (!entry) return rebuild(id);

    if (Date.now() >= (entry.refreshAt ?? 0) && !refreshing.has(id)) {
      refreshing.add(id);
      // #if upstash
      // On a serverless host, hand this promise to `waitUntil`, or it may be frozen half-way.
      // #endif
      rebuild(id)
        .catch((error) => console.warn('A $product was not refreshed:', describeError(error)))
        .finally(() => refreshing.delete(id));
    }
    return entry.value;
  }

  async function rebuild(id: string): Promise<T | null> {
    const value = (await load(id)) ?? null;
    const ttlSeconds = ttlFor(value);
    const entry: Entry = { value, refreshAt: Date.now() + ttlSeconds * 1000 * REFRESH_AFTER };
    // #if ioredis
    await attempt(redis.set(keyOf(id), JSON.stringify(entry), 'EX', ttlSeconds));
    // #endif
    // #if node-redis
    await attempt(redis.set(keyOf(id), JSON.stringify(entry), { EX: ttlSeconds }));
    // #endif
    // #if upstash
    await attempt(redis.set(keyOf(id), JSON.stringify(entry), { ex: ttlSeconds }));
    // #endif
    return value;
  }

  // #include ttl

  // #include decode

  // #include attempt

  return { get };
}
