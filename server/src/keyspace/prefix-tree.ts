// The editor's client uses this file too, and must not load the parser.

/** Deeper segments stay together in one label. */
const MAX_DEPTH = 8;

/** A prefix with the keys under it, or the end of a key. */
export interface PrefixNode<T> {
  label: string;
  /** The keys that end here. */
  entries: T[];
  children: PrefixNode<T>[];
}

/** Groups keys by their segments. A prefix with one thing under it is joined with that. */
export function byPrefix<T extends { shape: string }>(keys: T[], from = 0, depth = 0): PrefixNode<T>[] {
  const groups = new Map<string, T[]>();
  for (const key of keys) {
    const colon = depth < MAX_DEPTH ? key.shape.indexOf(':', from) : -1;
    const label = key.shape.slice(from, colon === -1 ? undefined : colon + 1);
    if (!groups.get(label)?.push(key)) groups.set(label, [key]);
  }
  return Array.from(groups, ([label, group]) => {
    const end = from + label.length;
    const entries = group.filter(({ shape }) => shape.length === end);
    const children = byPrefix(
      group.filter(({ shape }) => shape.length > end),
      end,
      depth + 1,
    );
    const [only, ...others] = children;
    return only && others.length + entries.length === 0
      ? { ...only, label: label + only.label }
      : { label, entries, children };
  });
}
