/** A seeded generator, so that a failure can be run again. */
export function seeded(seed: number) {
  let state = seed;
  const below = (limit: number) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
  return { below, pick: <T>(items: T[]) => items[below(items.length)] };
}

const TYPED = [
  '(',
  ')',
  '{',
  '}',
  '[',
  ']',
  '`',
  "'",
  '.',
  '?.',
  '!',
  ',',
  ';',
  '\n',
  '...',
  '/*',
  '//',
  '=>',
  'await ',
  '${',
  '用😀',
  ' as any',
];

/** The text as it might be in the middle of typing: cut short, or with a piece deleted, copied or added. */
export function mutate(text: string, { below, pick }: ReturnType<typeof seeded>) {
  // The first lines hold the client, without which nothing would be judged.
  const from = Math.min(text.indexOf('\n\n') + 1, text.length);
  const at = from + below(text.length - from);
  const end = Math.min(text.length, at + 1 + below(20));
  const middle = pick([
    () => '',
    () => pick(TYPED) + text.slice(at, end),
    () => text.slice(at, end).repeat(2),
    () => undefined,
  ])();
  return middle === undefined ? text.slice(0, at) : text.slice(0, at) + middle + text.slice(end);
}
