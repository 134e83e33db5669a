import { ts } from 'ts-morph';
import { countEndedBy } from '../../flow/guards';
import { Lines } from '../../syntax/lines';
import { perNode, walk } from '../../syntax/nodes';
import { type Span, spanOf } from '../../syntax/span';
import type { TextEdit } from './edit';

/** A comment that a tool applies to one line: the next, or its own. */
export const DIRECTIVE =
  /@ts-(?:expect-error|ignore)|-disable-(?:next-)?line|(?:prettier|biome|deno-lint)-ignore|(?:istanbul|[cv]8) ignore/;

/**
 * What edits would do to the file's comments, from the worst down: drop one, take a tool's directive from the code
 * that it governs, leave a remark without the code that it is about, or put other code between the two.
 */
export type CommentHarm = 'drops' | 'breaks directive' | 'orphans' | 'detaches';

export function harmToComments(file: ts.SourceFile, edits: TextEdit[]): CommentHarm | undefined {
  const written = edits.map(({ text }) => text).join('');
  const isKept = (comment: Span): boolean => written.includes(textOf(file, comment));
  if (!edits.every((edit) => commentsIn(file, edit).every(isKept))) return 'drops';
  const harms = edits.flatMap((edit) => commentsAbout(file, edit).map((comment) => harmTo(file, comment, edit)));
  return (['breaks directive', 'orphans', 'detaches'] as const).find((harm) => harms.includes(harm));
}

/** Whether a tool's directive governs a line of this span, so that its line breaks must stay where they are. */
export function hasDirective(file: ts.SourceFile, span: Span): boolean {
  return commentsAbout(file, span).some((comment) => DIRECTIVE.test(textOf(file, comment)));
}

function harmTo(file: ts.SourceFile, comment: Span, edit: TextEdit): CommentHarm | undefined {
  const lines = linesOf(file);
  const replaced = textOf(file, edit);
  const before = file.text.slice(lines.startOf(lines.placeOf(edit.start).line), edit.start);
  const isBelow = replaced === '' && before.trim() !== '' && /^\r?\n/.test(edit.text) && comment.end <= edit.start;
  const words = textOf(file, comment);
  if (isBelow && !(words.includes('-next-line') && before.endsWith(words))) return undefined;

  const movesLines = replaced.includes('\n') || edit.text.includes('\n');
  const takesLine = before.trim() === '' && (replaced === '' ? movesLines : edit.text.trim() === '');
  if (!DIRECTIVE.test(words)) {
    if (takesLine && replaced !== '') return 'orphans';
    return takesLine && comment.end <= edit.start ? 'detaches' : undefined;
  }
  // The compiler fails when the error that was expected has gone.
  return movesLines || takesLine || words.includes('@ts-expect-error') ? 'breaks directive' : undefined;
}

/** The comments on a span's lines, and one that has the line above to itself. */
function commentsAbout(file: ts.SourceFile, { start, end }: Span): Span[] {
  const lines = linesOf(file);
  const first = lines.placeOf(start).line;
  const from = lines.startOf(first);
  const to = lines.startOf(lines.placeOf(Math.max(start, end - 1)).line + 1);
  const all = commentsOf(file);
  const previous = all[countEndedBy(all, from) - 1];
  const isAbove =
    previous &&
    lines.placeOf(previous.end).line === first - 1 &&
    /^[\s{]*$/.test(file.text.slice(lines.startOf(lines.placeOf(previous.start).line), previous.start));
  return [...(isAbove ? [previous] : []), ...commentsIn(file, { start: from, end: to })];
}

/** The comments that lie wholly inside a node, or a span of its file, in order. */
export function commentsIn(node: ts.Node, { start, end }: Span = spanOf(node)): Span[] {
  const all = commentsOf(node.getSourceFile());
  return all.slice(countEndedBy(all, start), countEndedBy(all, end)).filter((comment) => comment.start >= start);
}

/** Every comment of a file. Text in a string or in JSX that looks like a comment is none. */
export const commentsOf = perNode((file: ts.SourceFile): Span[] => {
  const literals: Span[] = [];
  walk(file, (node) => {
    if (ts.isJsxText(node)) literals.push({ start: node.pos, end: node.end });
    else if (ts.isLiteralExpression(node) || ts.isTemplateLiteralToken(node))
      literals.push({ start: node.getStart(), end: node.end });
  });
  let from = 0;
  return [...literals, { start: file.text.length, end: file.text.length }].flatMap(({ start, end }) => {
    const offset = from;
    from = end;
    return Array.from(file.text.slice(offset, start).matchAll(/\/\/.*|\/\*[^]*?(?:\*\/|$)/g), (match) => ({
      start: offset + match.index,
      end: offset + match.index + match[0].length,
    }));
  });
});

const linesOf = perNode((file: ts.SourceFile) => new Lines(file.text));

function textOf(file: ts.SourceFile, { start, end }: Span): string {
  return file.text.slice(start, end);
}
