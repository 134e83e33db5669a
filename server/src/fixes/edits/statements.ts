import { ts } from 'ts-morph';
import { countEndedBy, statementsOf } from '../../flow/guards';
import { insertAt, type TextEdit } from './edit';
import { indentOf, styleOf } from './style';

/** Where a statement's code ends. The semicolon that opens a later line, as in `;[a, b].forEach(...)`, belongs to that line. */
export function codeEndOf(statement: ts.Node): number {
  const { text } = statement.getSourceFile();
  const opensLine = /\n[ \t]*;$/.test(text.slice(Math.max(statement.pos, statement.end - 200), statement.end));
  return opensLine ? (statement.getLastToken()?.pos ?? statement.end) : statement.end;
}

/** Where a statement ends, with any comment that follows it on its line. */
export function lineEndOf(statement: ts.Node): number {
  const end = codeEndOf(statement);
  return ts.getTrailingCommentRanges(statement.getSourceFile().text, end)?.at(-1)?.end ?? end;
}

/** Puts a statement, given without its semicolon, after another. Nothing when that one is a branch without braces. */
export function insertStatementAfter(statement: ts.Statement, code: string): TextEdit[] | undefined {
  if (!isInList(statement)) return undefined;
  const file = statement.getSourceFile();
  const { newline, semicolon } = styleOf(file);
  const lineEnd = lineEndOf(statement);
  const sharesLine = /^[ \t]*[^\s}]/.test(file.text.slice(lineEnd, lineEnd + 200));
  return [insertAt(lineEnd, newline + indentOf(statement) + code + (sharesLine ? ';' : semicolon))];
}

/** Removes a statement, and its line if nothing else is on it. Comments round it stay. */
export function removeStatement(statement: ts.Statement): TextEdit {
  const { text } = statement.getSourceFile();
  const [start, end] = [statement.getStart(), codeEndOf(statement)];
  if (!isInList(statement)) return { start, end, text: '{}' };
  const lineStart = start === 0 ? 0 : text.lastIndexOf('\n', start - 1) + 1;
  if (!/^[ \t]*;?$/.test(text.slice(lineStart, start))) {
    const leavesTwoSpaces = text[start - 1] === ' ' && text[end] === ' ';
    return { start, end: leavesTwoSpaces ? end + 1 : end, text: '' };
  }
  const [rest = '', lineEnd, blankLines = ''] =
    /^[ \t]*(?:(\r?\n)((?:[ \t]*\r?\n)*))?/.exec(text.slice(end, end + 200)) ?? [];
  if (!lineEnd) return { start, end: end + rest.length, text: '' };

  // No block is left starting or ending with a blank line, and no two blank lines meet.
  const above = text.slice(Math.max(0, lineStart - 200), lineStart);
  const blankAbove = /(?<=\n)(?:[ \t]*\r?\n)+$/.exec(above)?.[0] ?? '';
  const isLast = /^[ \t]*(?:\}|$)/.test(text.slice(end + rest.length, end + rest.length + 200));
  const keepsBlank = !isLast && blankAbove === '' && !/(?:^|\{)\s*$/.test(above);
  return {
    start: lineStart - (isLast ? blankAbove.length : 0),
    end: end + rest.length - (keepsBlank ? blankLines.length : 0),
    text: '',
  };
}

function isInList(statement: ts.Statement): boolean {
  const siblings = statementsOf(statement.parent);
  return siblings[countEndedBy(siblings, statement.pos)] === statement;
}

/** The variable of a statement that declares just one. */
export function soleVariableOf(statement: ts.Node | undefined): ts.VariableDeclaration | undefined {
  const variables = statement && ts.isVariableStatement(statement) ? statement.declarationList.declarations : [];
  return variables.length === 1 ? variables[0] : undefined;
}
