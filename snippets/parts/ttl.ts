/** Up to a fifth shorter, at random, so that entries written together do not expire together. */
function ttlFor(value: T | null): number {
  return Math.ceil((value === null ? NOT_FOUND_TTL_SECONDS : TTL_SECONDS) * (1 - Math.random() * 0.2));
}
