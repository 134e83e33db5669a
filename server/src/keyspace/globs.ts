import { addTo } from '../syntax/nodes';

/** In a glob, a variable part that stays within one segment, and one that may hold several. */
export const ANY_SEGMENT = '\0';
export const ANY_TEXT = '\u0001';

/** Longer keys are compared by their start. */
const MAX_LENGTH = 200;

/** Whether some key matches both globs. */
export function mayOverlap(one: string, other: string): boolean {
  const [a, b] = [shortened(one), shortened(other)];
  if (endDifferently(a, b)) return false;
  const tried = new Set<number>();
  const meet = (i: number, j: number): boolean => {
    const [x, y] = [a[i], b[j]];
    if (!isVariable(x) && !isVariable(y)) return x === y && (x === undefined || meet(i + 1, j + 1));
    if (tried.has(i * (MAX_LENGTH + 2) + j)) return false;
    tried.add(i * (MAX_LENGTH + 2) + j);
    if ((isVariable(x) && meet(i + 1, j)) || (isVariable(y) && meet(i, j + 1))) return true;
    return (takes(x, y) && meet(i, j + 1)) || (takes(y, x) && meet(i + 1, j));
  };
  return meet(0, 0);
}

/** Whether each glob spells a word that the other lacks, as `<app>:user:<id>` and `<app>:cart:<id>` do. */
export function areOfOtherKinds(a: string, b: string): boolean {
  const wordsOf = (glob: string): string[] => glob.match(/[\p{L}\d]+/gu) ?? [];
  const hasOwnWord = (one: string, other: string): boolean => wordsOf(one).some((word) => !other.includes(word));
  // A prefix and then a caller's whole key may be of any kind.
  const isOpen = (glob: string): boolean => glob === headOf(glob) + ANY_TEXT;
  return !isOpen(a) && !isOpen(b) && hasOwnWord(a, b) && hasOwnWord(b, a);
}

function shortened(glob: string): string {
  return glob.length > MAX_LENGTH ? glob.slice(0, MAX_LENGTH) + ANY_TEXT : glob;
}

function endDifferently(a: string, b: string): boolean {
  for (let [i, j] = [a.length - 1, b.length - 1]; i >= 0 && j >= 0; i--, j--) {
    if (isVariable(a[i]) || isVariable(b[j])) return false;
    if (a[i] !== b[j]) return true;
  }
  return false;
}

function isVariable(character: string | undefined): boolean {
  return character === ANY_SEGMENT || character === ANY_TEXT;
}

function takes(variable: string | undefined, character: string | undefined): boolean {
  return character !== undefined && (variable === ANY_TEXT || (variable === ANY_SEGMENT && character !== ':'));
}

/** Finds the globs that overlap one, without trying each of thousands. */
export class GlobSet<T extends { glob: string }> {
  /** By the text before their first variable part. */
  private readonly byHead = new Map<string, T[]>();
  private readonly heads: string[];
  private readonly found = new Map<string, T[]>();

  constructor(items: T[]) {
    for (const item of items) addTo(this.byHead, headOf(item.glob), item);
    this.heads = [...this.byHead.keys()].sort();
  }

  overlapping(glob: string): T[] {
    let items = this.found.get(glob);
    if (!items) this.found.set(glob, (items = this.search(glob)));
    return items;
  }

  private search(glob: string): T[] {
    const head = headOf(glob);
    const heads = Array.from({ length: head.length }, (_, length) => head.slice(0, length));
    let [first, last] = [0, this.heads.length];
    while (first < last) {
      const middle = (first + last) >> 1;
      [first, last] = (this.heads[middle] ?? '') < head ? [middle + 1, last] : [first, middle];
    }
    for (let at = first; this.heads[at]?.startsWith(head); at++) heads.push(this.heads[at] ?? '');
    const items = heads.flatMap((each) => this.byHead.get(each) ?? []);
    const globs = new Set([...new Set(items.map((item) => item.glob))].filter((each) => mayOverlap(each, glob)));
    return items.filter((item) => globs.has(item.glob));
  }
}

/** The text before the first variable part. */
export function headOf(glob: string): string {
  return glob.slice(0, MAX_LENGTH).split(ANY_SEGMENT)[0]?.split(ANY_TEXT)[0] ?? '';
}
