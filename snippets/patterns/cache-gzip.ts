// #description Cache-aside read that compresses values over 1 KB.
import { promisify } from 'node:util';
import { gunzip, gzip } from 'node:zlib';

/** Reads a $product from Redis, or else from `load`, and stores large ones compressed. Create it once. */
export function create$ProductGzipCache<T>(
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
  const MAX_PLAIN_BYTES = 1024;
  const GZIP_MARK = 'gzip:';

  // #include entry
  const pending = new Map<string, Promise<T | null>>();

  // #include shared-read

  async function readThrough(id: string): Promise<T | null> {
    const reply = await attempt(redis.get(keyOf(id)));
    const entry = await decode(reply);
    if (entry) return entry.value;

    const value = (await load(id)) ?? null;
    // After a failed read, a write would only wait again, and could land late with old data.
    if (reply === undefined) return value;
    const text = await encode({ value });
    // #if ioredis
    await attempt(redis.set(keyOf(id), text, 'EX', ttlFor(value)));
    // #endif
    // #if node-redis
    await attempt(redis.set(keyOf(id), text, { EX: ttlFor(value) }));
    // #endif
    // #if upstash
    await attempt(redis.set(keyOf(id), text, { ex: ttlFor(value) }));
    // #endif
    return value;
  }

  async function encode(entry: Entry): Promise<string> {
    const json = JSON.stringify(entry);
    const bytes = Buffer.byteLength(json);
    if (bytes <= MAX_PLAIN_BYTES) return json;
    const packed = GZIP_MARK + (await promisify(gzip)(json)).toString('base64');
    return packed.length < bytes ? packed : json;
  }

  /** A corrupt entry counts as a miss. */
  async function decode(reply: unknown): Promise<Entry | undefined> {
    try {
      if (typeof reply === 'string' && reply.startsWith(GZIP_MARK)) {
        reply = (await promisify(gunzip)(Buffer.from(reply.slice(GZIP_MARK.length), 'base64'))).toString();
      }
      // #if upstash
      const entry = typeof reply === 'string' ? JSON.parse(reply) : reply;
      // #else
      const entry = typeof reply === 'string' ? JSON.parse(reply) : undefined;
      // #endif
      return entry?.value === undefined ? undefined : entry;
    } catch {
      return undefined;
    }
  }

  // #include ttl

  // #include attempt

  return { get };
}
