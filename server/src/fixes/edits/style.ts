import { ts } from 'ts-morph';
import { isJavaScript, perNode, walk } from '../../syntax/nodes';

/** How a file is written, so that inserted code looks as if its author wrote it. */
export interface Style {
  /** One level of indentation. */
  indent: string;
  newline: string;
  semicolon: ';' | '';
  hasTypes: boolean;
  /** A string literal that holds exactly this text. */
  quote: (text: string) => string;
}

export const styleOf = perNode((file: ts.SourceFile): Style => {
  const votes = { doubleQuotes: 0, semicolons: 0 };
  const indents = new Map<string, number>();
  walk(file, (node) => {
    // Text with a quote in it takes the other kind, whatever its author prefers.
    if (ts.isStringLiteral(node) && !ts.isJsxAttribute(node.parent) && !/['"]/.test(node.text))
      votes.doubleQuotes += file.text[node.end - 1] === '"' ? 1 : -1;
    if (takesSemicolon(node)) votes.semicolons += file.text[node.end - 1] === ';' ? 1 : -1;
    const step = indentStep(node);
    if (step) indents.set(step, (indents.get(step) ?? 0) + 1);
  });
  const [[indent] = ['  ']] = [...indents].sort((a, b) => b[1] - a[1]);
  const mark = votes.doubleQuotes > 0 ? '"' : "'";
  return {
    indent,
    newline: newlineOf(file.text),
    semicolon: votes.semicolons < 0 ? '' : ';',
    hasTypes: !isJavaScript(file),
    quote: (text) => mark + escapeText(text).replaceAll(mark, `\\${mark}`) + mark,
  };
});

export function newlineOf(text: string): string {
  return /\r?\n/.exec(text)?.[0] ?? '\n';
}

/** Escapes text for the inside of a template literal. */
export function escapeTemplateText(text: string): string {
  return escapeText(text).replace(/`|\$(?=\{)/g, '\\$&');
}

export function escapeText(text: string): string {
  return JSON.stringify(text).slice(1, -1).replaceAll('\\"', '"');
}

/** The white space that starts the line on which `node` starts. */
export function indentOf(node: ts.Node): string {
  const { text } = node.getSourceFile();
  const start = node.getStart();
  const blank = /[ \t]*/y;
  blank.lastIndex = start === 0 ? 0 : text.lastIndexOf('\n', start - 1) + 1;
  return blank.exec(text)?.[0] ?? '';
}

export function startsLine(node: ts.Node): boolean {
  return node.getSourceFile().text.slice(node.pos, node.getStart()).includes('\n') || node.pos === 0;
}

export function takesSemicolon(node: ts.Node): boolean {
  return (
    ts.isExpressionStatement(node) ||
    ts.isVariableStatement(node) ||
    ts.isImportDeclaration(node) ||
    ts.isReturnStatement(node) ||
    ts.isThrowStatement(node) ||
    ts.isBreakOrContinueStatement(node)
  );
}

function indentStep(node: ts.Node): string | undefined {
  if (!ts.isBlock(node) && !ts.isClassLike(node) && !ts.isObjectLiteralExpression(node)) return undefined;
  const [first] = ts.isBlock(node) ? node.statements : ts.isClassLike(node) ? node.members : node.properties;
  if (!first || !startsLine(first)) return undefined;
  const [outer, inner] = [indentOf(node), indentOf(first)];
  return inner.startsWith(outer) ? inner.slice(outer.length) : undefined;
}
