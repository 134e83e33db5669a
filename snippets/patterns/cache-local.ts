// #description Two levels: count hot keys and serve them from a bounded, short-lived cache in the process.
/** Reads a $product from memory while it is hot, else from Redis. Create it once, and never mutate a result. */
export function create$ProductLocalCache<T>(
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
  const LOCAL_MS = 2000; // How long a process may go on serving an entry that was invalidated.
  const HOT_READS = 5; // Within LOCAL_MS.
  const MAX_LOCAL_IDS = 1000;

  // #include entry
  const pending = new Map<string, Promise<T | null>>();
  const recent = new Map<string, { until: number; reads: number; entry?: Entry }>();

  async function getLocalFirst(id: string): Promise<T | null> {
    const now = performance.now();
    let slot = recent.get(id);
    if (!slot || slot.until <= now) slot = { until: now + LOCAL_MS, reads: 0 };
    // A Map keeps insertion order, so its first id is the one read longest ago.
    recent.delete(id);
    recent.set(id, slot);
    const [oldest = id] = recent.keys();
    if (recent.size > MAX_LOCAL_IDS) recent.delete(oldest);

    if (slot.entry) return slot.entry.value;
    const value = await get(id);
    if (++slot.reads >= HOT_READS) slot.entry = { value };
    return value;
  }

  // #include shared-read

  // #include read-through

  // #include store

  // #include ttl

  // #include decode

  // #include attempt

  return { get: getLocalFirst };
}
