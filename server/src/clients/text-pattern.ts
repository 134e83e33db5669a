/** The first statement of each helper that takes a `pattern`. Some clients drop one that is missing, and scan every key. */
export const REFUSE_OTHER_PATTERNS = `if (typeof pattern !== 'string') throw new TypeError('The pattern must be a string.');`;

export const SKIP_EMPTY_PATTERN = `// The client drops an empty pattern, and would then scan every key.
  if (pattern === '') return [];`;

/** The source of `name(client, pattern)`. `steps` add to the set `keys`, and `before` comes ahead of them. */
export function scanKeysSource(
  name: string,
  client: string,
  before: string,
  steps: string,
  check = REFUSE_OTHER_PATTERNS,
): string {
  return `async function ${name}(
  ${client},
  pattern: string,
): Promise<string[]> {
  ${[check, before, 'const keys = new Set<string>();'].filter(Boolean).join('\n  ')}
  ${steps}
  return Array.from(keys);
}`;
}

/** `steps` once for each node of a cluster. */
export function forEachNode(head: string, steps: string): string {
  return `for (${head}) {\n    ${steps.replaceAll('\n', '\n  ')}\n  }`;
}
