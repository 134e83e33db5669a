// #description Cache-aside read that rebuilds under a double-checked distributed lock, so one process loads.
/** Reads a $product from Redis. On a miss, one process loads it and the others wait. Create it once. */
export function create$ProductLockedCache<T>(
  // #if ioredis
  redis: import('ioredis').Redis | import('ioredis').Cluster,
  // #endif
  // #if node-redis
  redis: Pick<import('redis').RedisClientType, 'get' | 'set' | 'eval'>,
  // #endif
  // #if upstash
  redis: import('@upstash/redis').Redis,
  // #endif
  load: (id: string) => Promise<T | null | undefined>,
) {
  // #include settings
  const lockKeyOf = (id: string) => `$app:$product-lock:${id}`;
  const LOCK_MS = 5000; // Longer than a slow load.
  const MAX_WAIT_MS = LOCK_MS + 1000; // Long enough to take over from a holder that died.
  const RELEASE = "if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('DEL', KEYS[1]) end return 0";

  // #include entry
  const pending = new Map<string, Promise<T | null>>();

  // #include shared-read

  async function readThrough(id: string): Promise<T | null> {
    const deadline = performance.now() + MAX_WAIT_MS;
    while (performance.now() < deadline) {
      const reply = await attempt(redis.get(keyOf(id)));
      if (reply === undefined) break;
      const entry = decode(reply);
      if (entry) return entry.value;

      const token = crypto.randomUUID();
      // #if ioredis
      const lock = await attempt(redis.set(lockKeyOf(id), token, 'PX', LOCK_MS, 'NX'));
      // #endif
      // #if node-redis
      const lock = await attempt(redis.set(lockKeyOf(id), token, { PX: LOCK_MS, NX: true }));
      // #endif
      // #if upstash
      const lock = await attempt(redis.set(lockKeyOf(id), token, { px: LOCK_MS, nx: true }));
      // #endif
      // A SET that timed out may still take the lock, so it is released too.
      if (lock !== null) return rebuild(id).finally(() => release(id, token));
      await new Promise((resolve) => setTimeout(resolve, 50 + Math.random() * 50));
    }
    // Redis is down or the holder is too slow.
    return (await load(id)) ?? null;
  }

  async function rebuild(id: string): Promise<T | null> {
    // The last holder may have filled the entry since our read.
    const reply = await attempt(redis.get(keyOf(id)));
    const entry = decode(reply);
    if (entry) return entry.value;

    const value = (await load(id)) ?? null;
    if (reply !== undefined) await attempt(store(id, value));
    return value;
  }

  /** Deletes the lock only while it is ours: it may have expired and passed to another process. */
  async function release(id: string, token: string): Promise<void> {
    // #if ioredis
    await attempt(redis.eval(RELEASE, 1, lockKeyOf(id), token));
    // #endif
    // #if node-redis
    await attempt(redis.eval(RELEASE, { keys: [lockKeyOf(id)], arguments: [token] }));
    // #endif
    // #if upstash
    await attempt(redis.eval(RELEASE, [lockKeyOf(id)], [token]));
    // #endif
  }

  // #include store

  // #include ttl

  // #include decode

  // #include attempt

  return { get };
}
