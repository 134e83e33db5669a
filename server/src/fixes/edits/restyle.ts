import { ts } from 'ts-morph';
import { walk } from '../../syntax/nodes';
import { parseSource } from '../../syntax/parse';
import { applyEdits, replace, type TextEdit } from './edit';
import { type Style, takesSemicolon } from './style';

/**
 * Rewrites our own code, written as TypeScript with two spaces, single quotes and semicolons, in a file's style.
 * Keep the user's multi-line code out of it: it would be re-indented.
 */
export function restyle(code: string, style: Style): string {
  const typed = style.hasTypes ? code : rewrite(code, withoutTypes).replace(/\(\n\s*([^()]*?),\n\s*\)/, joinParameters);
  return rewrite(typed, (node) => punctuation(node, style))
    .replace(/^(?: {2})+/gm, (spaces) => style.indent.repeat(spaces.length / 2))
    .replaceAll('\n', style.newline);
}

function rewrite(code: string, editsFor: (node: ts.Node) => TextEdit[]): string {
  const edits: TextEdit[] = [];
  const tree = parseSource('code.ts', code);
  if (tree) walk(tree, (node) => void edits.push(...editsFor(node)));
  const outermost = edits.filter(
    (edit) => !edits.some((other) => other !== edit && other.start <= edit.start && edit.end <= other.end),
  );
  return applyEdits(code, outermost);
}

function joinParameters(_list: string, parameters: string): string {
  return `(${parameters.replace(/\n\s*/g, ' ')})`;
}

function withoutTypes(node: ts.Node): TextEdit[] {
  const remove = (start: number, end: number): TextEdit => ({ start, end, text: '' });
  if (ts.isAsExpression(node) || ts.isNonNullExpression(node)) return [remove(node.expression.end, node.end)];
  const { type, typeParameters, questionToken } = node as Partial<ts.MethodDeclaration>;
  const list = typeParameters ?? (node as Partial<ts.CallExpression>).typeArguments;
  const isOptional = questionToken && ts.isParameter(node);
  return [
    ...(type ? [remove(isOptional ? questionToken.pos : type.pos - 1, type.end)] : []),
    ...(list ? [remove(list.pos - 1, node.getSourceFile().text.indexOf('>', list.end) + 1)] : []),
  ];
}

function punctuation(node: ts.Node, style: Style): TextEdit[] {
  if (ts.isStringLiteral(node)) return [replace(node, style.quote(node.text))];
  if (style.semicolon) return [];
  const { text } = node.getSourceFile();
  const endsLine = text[node.end - 1] === ';' && /^(?:\n|$)/.test(text.slice(node.end, node.end + 1));
  // Without its semicolon, a statement would run on into a next line that starts with a bracket.
  const isNeeded = /^\s*[[(`]/.test(text.slice(node.end));
  const isTerminated = takesSemicolon(node) || ts.isDoStatement(node) || ts.isTypeElement(node);
  return isTerminated && endsLine && !isNeeded ? [{ start: node.end - 1, end: node.end, text: '' }] : [];
}
