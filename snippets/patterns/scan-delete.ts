// #description Delete keys by pattern with SCAN and UNLINK, without blocking the server.
/**
 * Deletes the $product entries whose id matches a glob, such as `*` or `eu-*`, and returns how many there were.
// #if ioredis
 * Not for a cluster, where SCAN reaches one node.
// #endif
// #if node-redis
 * Not for a cluster, where SCAN reaches one node, or for a client with `keyPrefix`.
// #endif
 */
export async function delete$ProductEntries(
  // #if ioredis
  redis: import('ioredis').Redis,
  // #endif
  // #if node-redis
  redis: Pick<import('redis').RedisClientType, 'sendCommand' | 'unlink'>,
  // #endif
  // #if upstash
  redis: import('@upstash/redis').Redis,
  // #endif
  idPattern: string,
): Promise<number> {
  if (typeof idPattern !== 'string') throw new TypeError('The pattern must be a string.');
  // #if ioredis
  // The client adds its keyPrefix to the keys of UNLINK, but not to a pattern.
  const prefix = redis.options.keyPrefix ?? '';
  const pattern = `${prefix}$app:$product:${idPattern}`;
  // #else
  const pattern = `$app:$product:${idPattern}`;
  // #endif
  const TIMEOUT_MS = 500;

  // #include in-time

  let deleted = 0;
  let cursor = '0';
  do {
    // #if ioredis
    const [next, found] = await inTime(redis.scan(cursor, 'MATCH', pattern, 'COUNT', 100));
    const keys = found.map((key) => key.slice(prefix.length));
    // #endif
    // #if node-redis
    // A raw SCAN, since scan() and scanIterator() changed shape between versions 4 and 5.
    const page = redis.sendCommand<[string, string[]]>(['SCAN', cursor, 'MATCH', pattern, 'COUNT', '100']);
    const [next, keys] = await inTime(page);
    // #endif
    // #if upstash
    const [next, keys] = await inTime(redis.scan(cursor, { match: pattern, count: 100 }));
    // #endif
    // A page can be empty before the scan is over, and UNLINK needs at least one key.
    // #if upstash
    if (keys.length > 0) deleted += await inTime(redis.unlink(...keys));
    // #else
    if (keys.length > 0) deleted += await inTime(redis.unlink(keys));
    // #endif
    cursor = next;
  } while (cursor !== '0');
  return deleted;
}
