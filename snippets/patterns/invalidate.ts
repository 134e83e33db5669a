// #description Write to the source, then delete the cached entry.
/**
 * Creates, changes or removes a $product through `write`, then deletes its cache entry, which may be a "not found".
 * `write` must have committed when it resolves, or a reader could cache the old record again.
 */
export async function write$Product<T>(
  // #if ioredis
  redis: import('ioredis').Redis | import('ioredis').Cluster,
  // #endif
  // #if node-redis
  redis: Pick<import('redis').RedisClientType, 'del'>,
  // #endif
  // #if upstash
  redis: import('@upstash/redis').Redis,
  // #endif
  id: string,
  write: () => Promise<T>,
): Promise<T> {
  const keyOf = (id: string) => `$app:$product:${id}`;
  const TIMEOUT_MS = 500;
  const MAX_TRIES = 3;

  // #include in-time

  // #include describe-error

  /** Never throws: the caller must not take a committed write for a failed one. */
  async function invalidate(): Promise<void> {
    for (let tries = 1; tries <= MAX_TRIES; tries++) {
      try {
        await inTime(redis.del(keyOf(id)));
        return;
      } catch (error) {
        if (tries < MAX_TRIES) await new Promise((resolve) => setTimeout(resolve, 100));
        else console.error('A cache entry may be stale until it expires:', keyOf(id), describeError(error));
      }
    }
  }

  try {
    return await write();
  } finally {
    // A write that timed out may still have been committed.
    await invalidate();
  }
}
