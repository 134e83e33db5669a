// #description Split a big hash into buckets that expire. Needs Redis 7.0+.
/** Caches $product records in many small hashes instead of one big one. Each call rejects when Redis fails. */
export function create$ProductBuckets<T>(
  // #if ioredis
  redis: import('ioredis').Redis | import('ioredis').Cluster,
  // #endif
  // #if node-redis
  redis: Pick<import('redis').RedisClientType, 'hGet' | 'hDel' | 'multi'>,
  // #endif
  // #if upstash
  redis: import('@upstash/redis').Redis,
  // #endif
) {
  const keyOf = (id: string) => `$app:$product-bucket:${bucketOf(id)}`;
  const TTL_SECONDS = $600;
  const BUCKETS = $1024; // About one for every 100 records. Changing it moves every record.
  const TIMEOUT_MS = 500;

  // The envelope keeps 0 and '' apart from a miss.
  type Entry = { value: T };

  async function get(id: string): Promise<T | undefined> {
    // #if node-redis
    return decode(await inTime(redis.hGet(keyOf(id), id)))?.value;
    // #else
    return decode(await inTime(redis.hget(keyOf(id), id)))?.value;
    // #endif
  }

  async function set(id: string, value: T): Promise<void> {
    const key = keyOf(id);
    const json = JSON.stringify({ value });
    const ttlSeconds = Math.ceil(TTL_SECONDS * (1 - Math.random() * 0.2));
    // With NX a later write does not extend the bucket's life, so no record outlives the TTL.
    // #if ioredis
    const replies = await inTime(redis.multi().hset(key, id, json).expire(key, ttlSeconds, 'NX').exec());
    for (const [error] of replies ?? []) if (error) throw error;
    // #endif
    // #if node-redis
    await inTime(redis.multi().hSet(key, id, json).expire(key, ttlSeconds, 'NX').exec());
    // #endif
    // #if upstash
    const fields = { [id]: json };
    await inTime(redis.multi().hset(key, fields).expire(key, ttlSeconds, 'NX').exec());
    // #endif
  }

  async function remove(id: string): Promise<void> {
    // #if node-redis
    await inTime(redis.hDel(keyOf(id), id));
    // #else
    await inTime(redis.hdel(keyOf(id), id));
    // #endif
  }

  /** The FNV-1a hash, which spreads consecutive ids evenly. */
  function bucketOf(id: string): number {
    let hash = 0x811c9dc5;
    for (let index = 0; index < id.length; index++) hash = Math.imul(hash ^ id.charCodeAt(index), 0x01000193);
    return (hash >>> 0) % BUCKETS;
  }

  // #include decode

  // #include in-time

  return { get, set, remove };
}
