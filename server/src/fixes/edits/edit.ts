import type { ts } from 'ts-morph';
import { type Span, spanOf } from '../../syntax/span';

export interface TextEdit extends Span {
  text: string;
}

export function replace(node: ts.Node, text: string): TextEdit {
  return { ...spanOf(node), text };
}

export function insertAt(offset: number, text: string): TextEdit {
  return { start: offset, end: offset, text };
}

/** Edits must not overlap. Two insertions at one place keep their order. */
export function applyEdits(text: string, edits: readonly TextEdit[]): string {
  const pieces: string[] = [];
  let copied = 0;
  for (const edit of edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    pieces.push(text.slice(copied, edit.start), edit.text);
    copied = edit.end;
  }
  return pieces.join('') + text.slice(copied);
}
