import { ts } from 'ts-morph';
import type { Span } from '../edits/edit';
import { walk } from '../project/syntax';

export const DIRECTIVE_PREFIX = 'redis-lint-';
export const DIRECTIVE_KINDS = ['disable-next-line', 'disable-line', 'disable', 'enable'];

export interface Word extends Span {
  text: string;
}

/** A comment that starts with `redis-lint-`. */
export interface Directive extends Span {
  /** What follows the prefix: one of `DIRECTIVE_KINDS`, unless it is misspelt. */
  kind: Word;
  /** Empty for every rule. */
  rules: Word[];
}

/** The directives in a source file's comments. Text in a string or in JSX that looks like a comment is none. */
export function sourceComments(file: ts.SourceFile): Directive[] {
  if (!file.text.includes(DIRECTIVE_PREFIX)) return [];
  const literals: Span[] = [];
  walk(file, (node) => {
    if (ts.isJsxText(node)) literals.push({ start: node.pos, end: node.end });
    else if (ts.isLiteralExpression(node) || ts.isTemplateLiteralToken(node))
      literals.push({ start: node.getStart(), end: node.end });
  });
  let from = 0;
  return [...literals, { start: file.text.length, end: file.text.length }].flatMap(({ start, end }) => {
    const directives = directivesIn(file.text.slice(from, start), /\/\/.*|\/\*[^]*?(?:\*\/|$)/g, from);
    from = end;
    return directives;
  });
}

/** The directives in a redis.conf, where a comment has a line to itself. */
export function hashComments(text: string): Directive[] {
  return directivesIn(text, /(?<=^[ \t]*)#.*/gm, 0);
}

function directivesIn(text: string, comment: RegExp, offset: number): Directive[] {
  return Array.from(text.matchAll(comment), (match) => readDirective(match[0], offset + match.index)).filter(
    (each) => each !== undefined,
  );
}

function readDirective(comment: string, start: number): Directive | undefined {
  const opening = /^(?:\/\/|\/\*|#)\s*redis-lint-/.exec(comment)?.[0];
  if (!opening) return undefined;
  const [list = ''] = comment.slice(opening.length).split(/\s--+(?:\s|$)|\*\/$/);
  const [kind, ...rules] = Array.from(list.matchAll(/[^\s,]+/g), (word): Word => {
    const wordStart = start + opening.length + word.index;
    return { text: word[0], start: wordStart, end: wordStart + word[0].length };
  });
  return kind && { start, end: start + comment.length, kind, rules };
}
