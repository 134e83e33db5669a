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

export function surround(node: ts.Node, before: string, after: string): TextEdit[] {
  return [insertAt(node.getStart(), before), insertAt(node.end, after)];
}

/** Two insertions at one place keep their order. */
export function inTextOrder(edits: readonly TextEdit[]): TextEdit[] {
  return edits.toSorted((a, b) => a.start - b.start || a.end - b.end);
}

/** Edits must not overlap. */
export function applyEdits(text: string, edits: readonly TextEdit[]): string {
  const pieces: string[] = [];
  let copied = 0;
  for (const edit of inTextOrder(edits)) {
    pieces.push(text.slice(copied, edit.start), edit.text);
    copied = edit.end;
  }
  return pieces.join('') + text.slice(copied);
}

/** A node's code after edits that lie inside it. */
export function editedCode(node: ts.Node, edits: TextEdit[]): string {
  const start = node.getStart();
  const shifted = edits.map((edit) => ({ ...edit, start: edit.start - start, end: edit.end - start }));
  return applyEdits(node.getText(), shifted);
}
