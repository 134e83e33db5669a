function store(id: string, value: T | null) {
  // #if ioredis
  return redis.set(keyOf(id), JSON.stringify({ value }), 'EX', ttlFor(value));
  // #endif
  // #if node-redis
  return redis.set(keyOf(id), JSON.stringify({ value }), { EX: ttlFor(value) });
  // #endif
  // #if upstash
  return redis.set(keyOf(id), JSON.stringify({ value }), { ex: ttlFor(value) });
  // #endif
}
