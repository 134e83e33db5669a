import { ts } from 'ts-morph';
import { syntaxErrors } from '../syntax/parse';
import { type Span } from '../syntax/span';
import { spanOf } from './span';

/** Whether a call is complete. One that is still being typed may yet get the argument that it lacks. */
export function isSoundCall(node: ts.CallExpression | ts.NewExpression): boolean {
  const file = node.getSourceFile();
  if (syntaxErrors(file).length === 0) return true;
  const start = node.expression.end;
  return (!node.arguments || file.text[node.end - 1] === ')') && !hasErrorIn(file, { start, end: node.end - 1 });
}

/** Whether an edit stays clear of every statement that the parser could only guess at. */
export function isSoundPlace(file: ts.SourceFile, edit: Span): boolean {
  if (syntaxErrors(file).length === 0) return true;
  const statement = innermostStatement(file, edit);
  const { start, end } = !statement || ts.isBlock(statement) ? edit : spanOf(statement);
  // What is left open is reported at the next token.
  const space = file.text[end - 1] === ';' ? '' : (/^\s*/.exec(file.text.slice(end))?.[0] ?? '');
  return !hasErrorIn(file, { start, end: end + space.length });
}

function innermostStatement(file: ts.SourceFile, { start, end }: Span): ts.Node | undefined {
  const holdsEdit = (child: ts.Node): boolean => child.getStart() < end && start < child.end && end <= child.end;
  let found: ts.Node | undefined;
  for (let node: ts.Node | undefined = file; node;) {
    if (ts.isStatement(node) || ts.isBlock(node)) found = node;
    node = ts.forEachChild(node, (child) => (holdsEdit(child) ? child : undefined));
  }
  return found;
}

function hasErrorIn(file: ts.SourceFile, { start, end }: Span): boolean {
  return syntaxErrors(file).some((error) => error.start >= start && error.start <= end);
}
