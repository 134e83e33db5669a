async function readThrough(id: string): Promise<T | null> {
  const reply = await attempt(redis.get(keyOf(id)));
  const entry = decode(reply);
  if (entry) return entry.value;

  const value = (await load(id)) ?? null;
  // After a failed read, a write would only wait again, and could land late with old data.
  if (reply !== undefined) await attempt(store(id, value));
  return value;
}
