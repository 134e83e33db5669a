import { diffLines } from 'diff';
import type { TextEdit } from '../fixes/edits/edit';
import { sharedEnds } from '../syntax/shared-ends';

/** Comparing costs the square of the number of lines that differ. */
const MAX_CHANGED_LINES = 2000;
/** The second half of a character or of a line end, before which an editor cannot place a position. */
const SECOND_HALF = /[\uDC00-\uDFFF]|(?<=\r)\n/y;

/** Small edits that turn one text into another, so that the cursor, folds and breakpoints elsewhere stay put. */
export function changesBetween(before: string, after: string): TextEdit[] {
  const parts = diffLines(before, after, { maxEditLength: MAX_CHANGED_LINES });
  if (!parts) return [narrowed(before, { start: 0, end: before.length, text: after })];
  const edits: TextEdit[] = [];
  let offset = 0;
  for (const { added, removed, value } of parts) {
    const end = added ? offset : offset + value.length;
    if (added || removed) {
      const earlier = edits.at(-1)?.end === offset ? edits.pop() : undefined;
      edits.push({ start: earlier?.start ?? offset, end, text: (earlier?.text ?? '') + (added ? value : '') });
    }
    offset = end;
  }
  return edits.map((edit) => narrowed(before, edit));
}

function narrowed(before: string, { start, end, text }: TextEdit): TextEdit {
  let { head, tail } = sharedEnds(before.slice(start, end), text);
  if (head > 0 && splitsPair(before, start + head)) head--;
  if (tail > 0 && splitsPair(before, end - tail)) tail--;
  return { start: start + head, end: end - tail, text: text.slice(head, text.length - tail) };
}

function splitsPair(text: string, offset: number): boolean {
  SECOND_HALF.lastIndex = offset;
  return SECOND_HALF.test(text);
}
