/** A corrupt entry counts as a miss. */
function decode(reply: unknown): Entry | undefined {
  try {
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
