/** Callers who ask for one id at the same time share one read, and so one load. */
function get(id: string): Promise<T | null> {
  let result = pending.get(id);
  if (!result) {
    result = readThrough(id).finally(() => pending.delete(id));
    pending.set(id, result);
  }
  return result;
}
