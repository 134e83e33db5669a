import { ts } from 'ts-morph';
import { countEndedBy, statementsOf } from '../flow/guards';
import { insertAt, type TextEdit } from './edit';
import { indentOf, startsLine, styleOf } from './style';

/** Puts a statement, given without its semicolon, after another. Nothing when that one is a branch without braces. */
export function insertStatementAfter(statement: ts.Statement, code: string): TextEdit[] | undefined {
  if (!isInList(statement)) return undefined;
  const file = statement.getSourceFile();
  const { newline, semicolon } = styleOf(file);
  const lineEnd = ts.getTrailingCommentRanges(file.text, statement.end)?.at(-1)?.end ?? statement.end;
  const sharesLine = /^[ \t]*[^\s}]/.test(file.text.slice(lineEnd, lineEnd + 200));
  return [insertAt(lineEnd, newline + indentOf(statement) + code + (sharesLine ? ';' : semicolon))];
}

/** Removes a statement, and its line if nothing else is on it. Comments round it stay. */
export function removeStatement(statement: ts.Statement): TextEdit {
  const { text } = statement.getSourceFile();
  const start = statement.getStart();
  if (!isInList(statement)) return { start, end: statement.end, text: '{}' };
  // A block must not be left starting with a blank line.
  const isFirst = /\{\s*$/.test(text.slice(statement.pos - 1, start));
  const [rest = '', lineEnd] =
    (isFirst ? /^(?:[ \t]*(\r?\n))+|^[ \t]*/ : /^[ \t]*(\r?\n)?/).exec(
      text.slice(statement.end, statement.end + 200),
    ) ?? [];
  if (startsLine(statement))
    return { start: lineEnd ? start - indentOf(statement).length : start, end: statement.end + rest.length, text: '' };
  return { start, end: statement.end, text: '' };
}

function isInList(statement: ts.Statement): boolean {
  const siblings = statementsOf(statement.parent);
  return siblings[countEndedBy(siblings, statement.pos)] === statement;
}
