import type { ts } from 'ts-morph';
import { commentsOf } from '../fixes/edits/comments';
import type { Span } from '../syntax/span';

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

/** The directives in a source file's comments. */
export function sourceComments(file: ts.SourceFile): Directive[] {
  if (!file.text.includes(DIRECTIVE_PREFIX)) return [];
  return commentsOf(file).flatMap(({ start, end }) => readDirective(file.text.slice(start, end), start) ?? []);
}

/** The directives in a redis.conf, where a comment has a line to itself. */
export function hashComments(text: string): Directive[] {
  return [...text.matchAll(/(?<=^[ \t]*)#.*/gm)].flatMap((match) => readDirective(match[0], match.index) ?? []);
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
