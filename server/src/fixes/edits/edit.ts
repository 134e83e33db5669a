import { ts } from 'ts-morph';
import { walk } from '../../syntax/nodes';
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

/** The comments inside a span of `within`, in order. */
export function commentsIn(within: ts.Node, span: Span = spanOf(within)): ts.CommentRange[] {
  const { text } = within.getSourceFile();
  if (!/\/[/*]/.test(text.slice(span.start, span.end))) return [];
  const comments = new Map<number, ts.CommentRange>();
  walk(within, (node) => {
    if (node.end < span.start || node.pos > span.end) return 'skip';
    for (const child of node.getChildren()) {
      const isText =
        ts.isJsxText(child) || ts.isJSDoc(child) || (ts.isJsxElement(node) && child.kind === ts.SyntaxKind.SyntaxList);
      const tokens = isText ? [] : child.kind === ts.SyntaxKind.SyntaxList ? child.getChildren() : [child];
      for (const { pos } of tokens) {
        const found = [
          ...(ts.getTrailingCommentRanges(text, pos) ?? []),
          ...(ts.getLeadingCommentRanges(text, pos) ?? []),
        ];
        for (const comment of found)
          if (comment.pos >= span.start && comment.end <= span.end) comments.set(comment.pos, comment);
      }
    }
    return undefined;
  });
  return [...comments.values()].sort((a, b) => a.pos - b.pos);
}

/** Whether an edit inside `within` would drop a comment. */
export function losesComment(within: ts.Node, edit: TextEdit): boolean {
  const { text } = within.getSourceFile();
  return commentsIn(within, edit).some((comment) => !edit.text.includes(text.slice(comment.pos, comment.end)));
}
