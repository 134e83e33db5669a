// #description Cache-aside read with a jittered TTL, cached "not found" and one load per key. Survives a Redis outage.
/** Reads a $product from Redis, or else from `load`. Create it once. Values must survive JSON. */
export function create$ProductCache<T>(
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

  // #include entry
  const pending = new Map<string, Promise<T | null>>();

  // #include shared-read

  // #include read-through

  // #include store

  // #include ttl

  // #include decode

  // #include attempt

  return { get };
}
