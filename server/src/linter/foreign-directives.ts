import type { ts } from 'ts-morph';
import { commentsOf, DIRECTIVE } from '../fixes/edits/comments';
import type { Lines } from '../syntax/lines';
import { DIRECTIVE_PREFIX } from './directives';

/** More spellings, of tools such as Flow, Semgrep, TSLint and Node's coverage. */
const OTHER_DIRECTIVE = /disable-next-line|\bignore next\b|\bnosemgrep\b|\$Flow(?:FixMe|ExpectedError)/;

/** Another tool's comment that governs the line below it, and so must stay right above that line. */
export interface ForeignDirective {
  firstLine: number;
  lastLine: number;
  /** Whether it shares its lines with no code. */
  isAlone: boolean;
}

export function foreignDirectives(tree: ts.SourceFile | undefined, lines: Lines): ForeignDirective[] {
  if (!tree) return [];
  return commentsOf(tree).flatMap(({ start, end }) => {
    const words = tree.text.slice(start, end);
    if (!(DIRECTIVE.test(words) || OTHER_DIRECTIVE.test(words))) return [];
    if (words.includes(DIRECTIVE_PREFIX) || words.includes('-disable-line')) return [];
    const [firstLine, lastLine] = [lines.placeOf(start).line, lines.placeOf(end).line];
    const around =
      tree.text.slice(lines.startOf(firstLine), start).trim() +
      tree.text.slice(end, lines.startOf(lastLine + 1)).trim();
    // In JSX a comment has braces round it.
    return { firstLine, lastLine, isAlone: around === '' || around === '{}' };
  });
}

/** The line that a `disable-next-line` on `line` governs: the next one that is not just another tool's directive. */
export function lineGovernedFrom(line: number, foreign: ForeignDirective[]): number {
  let next = line + 1;
  for (const { firstLine, lastLine, isAlone } of foreign) if (isAlone && firstLine === next) next = lastLine + 1;
  return next;
}

/** The first line of the run of directives that stands above `line`, or that line itself when there is none. */
export function topOfDirectives(line: number, foreign: ForeignDirective[]): number {
  let top = line;
  for (const { firstLine, lastLine, isAlone } of foreign.toReversed())
    if (isAlone && lastLine === top - 1) top = firstLine;
  return top;
}
