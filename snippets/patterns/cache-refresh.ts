// #description Cache-aside read that refreshes an entry in the background before it expires.
/** Reads a $product from Redis, and reloads it in the background late in its life. Create it once. */
export function create$ProductRefreshingCache<T>(
  // #if ioredis
  redis: import('ioredis').Redis | import('ioredis').Cluster,
  // #endif
  // #if node-redis
  redis: Pick<import('redis').RedisClientType, 'get' | 'set' | 'ttl'>,
  // #endif
  // #if upstash
  redis: import('@upstash/redis').Redis,
  // #endif
  load: (id: string) => Promise<T | null | undefined>,
) {
  // #include settings
  const REFRESH_IN_LAST = 0.25; // Of the TTL.
  const RETRY_AFTER_MS = 1000; // So that a failing source is not asked again at every hit.

  // #include entry
  const pending = new Map<string, Promise<T | null>>();
  const refreshing = new Set<string>();

  // #include shared-read

  async function readThrough(id: string): Promise<T | null> {
    const replies = await attempt(Promise.all([redis.get(keyOf(id)), redis.ttl(keyOf(id))]));
    if (replies === undefined) return (await load(id)) ?? null;
    const [reply, secondsLeft] = replies;
    const entry = decode(reply);
    if (!entry) return rebuild(id);

    // Redis knows how long an entry has left, whichever snippet wrote it.
    const isDue = secondsLeft <= (entry.value === null ? NOT_FOUND_TTL_SECONDS : TTL_SECONDS) * REFRESH_IN_LAST;
    if (isDue && !refreshing.has(id)) {
      refreshing.add(id);
      // #if upstash
      // On a serverless host, hand this promise to `waitUntil`, or it may be frozen half-way.
      // #endif
      rebuild(id)
        .catch((error) => {
          console.warn('A $product was not refreshed:', describeError(error));
          return new Promise((resolve) => setTimeout(resolve, RETRY_AFTER_MS));
        })
        .finally(() => refreshing.delete(id));
    }
    return entry.value;
  }

  async function rebuild(id: string): Promise<T | null> {
    const value = (await load(id)) ?? null;
    await attempt(store(id, value));
    return value;
  }

  // #include store

  // #include ttl

  // #include decode

  // #include attempt

  return { get };
}
