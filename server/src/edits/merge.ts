import type { TextEdit } from './edit';

/**
 * Combines whole fixes, in order, leaving out each one that touches an earlier one's text.
 * An edit that two fixes share, such as one helper's insertion, is made once.
 */
export function mergeFixes<F extends { edits: TextEdit[] }>(fixes: F[]): { edits: TextEdit[]; applied: F[] } {
  const edits: TextEdit[] = [];
  const applied: F[] = [];
  for (const fix of fixes) {
    const fresh = fix.edits.filter((edit) => !neighbours(edits, edit).some((other) => isSame(edit, other)));
    if (fresh.some((edit) => neighbours(edits, edit).length > 0)) continue;
    for (const edit of fresh)
      edits.splice(
        firstIndex(edits, (other) => other.start > edit.start),
        0,
        edit,
      );
    applied.push(fix);
  }
  return { edits, applied };
}

function isSame(a: TextEdit, b: TextEdit): boolean {
  return a.start === b.start && a.end === b.end && a.text === b.text;
}

/** The sorted edits that overlap or touch `edit`. */
function neighbours(sorted: TextEdit[], edit: TextEdit): TextEdit[] {
  const from = firstIndex(sorted, (other) => other.end >= edit.start);
  return sorted.slice(
    from,
    firstIndex(sorted, (other) => other.start > edit.end),
  );
}

/** A binary search for the first edit that passes a test which all later ones pass too. */
function firstIndex(sorted: TextEdit[], test: (edit: TextEdit) => boolean): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (test(sorted[middle] as TextEdit)) high = middle;
    else low = middle + 1;
  }
  return low;
}
