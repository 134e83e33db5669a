/** The words of names or text, in lower case: `idleLimitMs` and `IDLE_LIMIT_MS` both give idle, limit, ms. */
export function wordsOf(text: string): string[] {
  return (text.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g) ?? []).map((word) => word.toLowerCase());
}
