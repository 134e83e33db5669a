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
  const LOCK_MS = 5000; // How long the lock outlives a holder that died.
  const MAX_LOAD_MS = 30_000; // How long the lock is renewed, so that a load that hangs does not keep it.
  const MAX_WAIT_MS = MAX_LOAD_MS + LOCK_MS + 1000; // Long enough to take over from either.
  const EXPIRE_OWN = "return redis.call('GET', KEYS[1]) == ARGV[1] and redis.call('PEXPIRE', KEYS[1], ARGV[2]) or 0";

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
      if (lock === undefined) {
        void keepLockFor(0, id, token); // A SET that timed out may still take the lock.
        break;
      }
      if (lock !== null) return rebuild(id, token);
      await new Promise((resolve) => setTimeout(resolve, 50 + Math.random() * 50));
    }
    // Redis is down or the holder is too slow.
    return (await load(id)) ?? null;
  }

  async function rebuild(id: string, token: string): Promise<T | null> {
    const deadline = performance.now() + MAX_LOAD_MS;
    const renewal = setInterval(() => {
      if (performance.now() < deadline) void keepLockFor(LOCK_MS, id, token);
      else clearInterval(renewal);
    }, LOCK_MS / 5);
    try {
      // The last holder may have filled the entry since our read.
      const reply = await attempt(redis.get(keyOf(id)));
      const entry = decode(reply);
      if (entry) return entry.value;

      const value = (await load(id)) ?? null;
      // If the lock has passed to another process, that one's value is newer.
      const isOurs = reply !== undefined && (await attempt(redis.get(lockKeyOf(id)))) === token;
      if (isOurs) await attempt(store(id, value));
      return value;
    } finally {
      clearInterval(renewal);
      await keepLockFor(0, id, token);
    }
  }

  /** Renews the lock, or with 0 releases it, but only while it is ours. */
  async function keepLockFor(ms: number, id: string, token: string): Promise<void> {
    // #if ioredis
    await attempt(redis.eval(EXPIRE_OWN, 1, lockKeyOf(id), token, ms));
    // #endif
    // #if node-redis
    await attempt(redis.eval(EXPIRE_OWN, { keys: [lockKeyOf(id)], arguments: [token, String(ms)] }));
    // #endif
    // #if upstash
    await attempt(redis.eval(EXPIRE_OWN, [lockKeyOf(id)], [token, ms]));
    // #endif
  }

  // #include store

  // #include ttl

  // #include decode

  // #include attempt

  return { get };
}
