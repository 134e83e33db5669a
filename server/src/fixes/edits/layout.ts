import type { Options } from 'prettier';
import { ts } from 'ts-morph';
import { countEndedBy } from '../../flow/guards';
import { contains, findAll, perNode } from '../../syntax/nodes';
import type { Span } from '../../syntax/span';
import { type Change, statementsIn } from './changes';
import { commentsIn, hasDirective } from './comments';
import type { TextEdit } from './edit';
import { habitsOf } from './layout-options';
import { codeEndOf } from './statements';
import { indentOf, styleOf, takesSemicolon } from './style';

const USUAL_WIDTHS = [80, 100, 120];
const WIDEST = 160;
/** A file's width shows in its longest few lines. */
const LINES_IN_SIGHT = 8;
/** Laying out a longer statement would keep the editor waiting. */
const MAX_STATEMENT_LENGTH = 20_000;

/**
 * The edits that lay out, as Prettier would, the statements that a fix has changed.
 * A statement that its author laid out by hand keeps its shape, unless it is a simple one that has outgrown the line.
 */
export async function layOut(
  before: ts.SourceFile,
  after: ts.SourceFile,
  changes: Change[],
  declaredWidth: number | undefined,
  isLate: () => boolean,
): Promise<TextEdit[]> {
  const printWidth = declaredWidth ?? (await widthOf(before));
  const options = { ...habitsOf(before), printWidth };
  const edits: TextEdit[] = [];
  const ends = changes.map((change) => change.after);
  for (const statement of changedStatements(after, changes)) {
    if (isLate()) break;
    const span = linesOf(statement);
    const text = span && !hasDirective(after, span) ? await formatted(statement, options) : undefined;
    if (!span || text === undefined || text === after.text.slice(span.start, span.end)) continue;

    const change = changes[countEndedBy(ends, statement.getStart())];
    const isNew = change && change.after.start <= statement.getStart() && span.end <= change.after.end;
    const earlier = isNew ? [] : statementsIn(before, spanBefore(span, changes, ends));
    const isOutgrown = isSimple(statement) && widest([statement]) > Math.max(printWidth, widest(earlier));
    if (isOutgrown || (await areFormatted(earlier, options))) edits.push({ ...span, text });
  }
  return edits;
}

function changedStatements(file: ts.SourceFile, changes: Change[]): ts.Node[] {
  const touched = changes.flatMap(({ after }) => {
    const added = file.text.slice(after.start, after.end);
    const start = after.end - added.trimStart().length;
    // An edit that only removes text, or adds it at a statement's very end, touches the code before it.
    return statementsIn(file, { start: start - Number(start === after.end), end: start + added.trim().length });
  });
  const outermost: ts.Node[] = [];
  for (const statement of touched.sort((a, b) => a.pos - b.pos || b.end - a.end)) {
    const last = outermost.at(-1);
    if (!last || !contains(last, statement)) outermost.push(statement);
  }
  return outermost;
}

function spanBefore({ start, end }: Span, changes: Change[], ends: Span[]): Span {
  const back = (offset: number, side: keyof Span): number => {
    const count = countEndedBy(ends, offset);
    const [passed, next] = [changes[count - 1], changes[count]];
    if (next && next.after.start < offset) return next.before[side];
    return passed ? passed.before.end + offset - passed.after.end : offset;
  };
  return { start: back(start, 'start'), end: back(end, 'end') };
}

/** A statement from the start of its first line. Nothing when it shares a line with other code. */
function linesOf(statement: ts.Node): Span | undefined {
  const { text } = statement.getSourceFile();
  const [first, end] = [statement.getStart(), codeEndOf(statement)];
  const start = first === 0 ? 0 : text.lastIndexOf('\n', first - 1) + 1;
  const isAlone =
    /^[ \t]*;?$/.test(text.slice(start, first)) && /^[ \t]*(?:$|[\r\n]|\/[/*])/.test(text.slice(end, end + 80));
  return isAlone && end - start <= MAX_STATEMENT_LENGTH ? { start, end } : undefined;
}

/** Prettier's text for a statement's lines. It is put inside as many blocks as give it its indentation. */
async function formatted(statement: ts.Node, options: Options): Promise<string | undefined> {
  const file = statement.getSourceFile();
  const style = styleOf(file);
  const span = linesOf(statement);
  const depth = indentOf(statement).length / style.indent.length;
  const isMember = ts.isClassElement(statement);
  if (!span || !Number.isInteger(depth) || (isMember && depth === 0)) return undefined;

  const code = file.text.slice(statement.getStart(), span.end);
  const semi = code.endsWith(';') || (code.endsWith('}') && !takesSemicolon(statement) && style.semicolon !== '');
  const opening = isMember
    ? `${'{'.repeat(depth - 1)}class C {`
    : depth > 0
      ? `async function* f() ${'{'.repeat(depth)}`
      : '';
  const { formatCode } = await import('./formatter');
  const whole = await formatCode(`${opening}\n${code}\n${'}'.repeat(depth)}`, { ...options, semi });
  const text = whole
    ?.split('\n')
    .slice(depth, -depth - 1)
    .join('\n')
    .replace(/\r$/, '');
  // The semicolon that keeps a statement from the line above stays, also in a file that has them elsewhere.
  return file.text[statement.getStart() - 1] === ';' ? text?.replace(/^\s*(?=[[(`])/, '$&;') : text;
}

async function areFormatted(statements: ts.Node[], options: Options): Promise<boolean> {
  for (const statement of statements) {
    const span = linesOf(statement);
    const text = await formatted(statement, options);
    if (!span || text !== statement.getSourceFile().text.slice(span.start, span.end)) return false;
  }
  return true;
}

/** The narrowest usual width that the file keeps to, but for lines that cannot be broken. */
const widthOf = perNode(async (file: ts.SourceFile): Promise<number> => {
  const longest = Array.from(file.text.matchAll(/^(?![ \t]*(?:\/\/|\/?\*)).{81,}/gm))
    .sort((a, b) => b[0].length - a[0].length)
    .slice(0, LINES_IN_SIGHT);
  const isBreakable = async ({ 0: line, index }: RegExpExecArray, printWidth: number): Promise<boolean> => {
    const start = index + line.length - line.trimStart().length;
    const [statement] = line.length > printWidth ? statementsIn(file, { start, end: index + line.length }) : [];
    if (!statement || hasDirective(file, { start, end: start })) return false;
    const text = await formatted(statement, { ...habitsOf(file), printWidth });
    return text !== undefined && !text.includes(line.replace(/\s*\/[/*].*/, '').trim());
  };
  for (const width of USUAL_WIDTHS) {
    const verdicts = await Promise.all(longest.map((line) => isBreakable(line, width)));
    if (!verdicts.includes(true)) return width;
  }
  return Math.min(WIDEST, longest[0]?.[0].length ?? WIDEST);
});

function isSimple(statement: ts.Node): boolean {
  return findAll(statement, ts.isBlock).length === 0 && commentsIn(statement).length === 0;
}

function widest(statements: ts.Node[]): number {
  const lines = statements.flatMap((statement) => (indentOf(statement) + statement.getText()).split(/\r?\n/));
  return lines.reduce((most, line) => Math.max(most, line.length), 0);
}
