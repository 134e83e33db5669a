import { ts } from 'ts-morph';
import { isRepeatable } from '../flow/certainty';
import { destinationOf } from '../flow/destinations';
import { statementOf, statementsOf } from '../flow/guards';
import type { Operation } from '../model/operation';
import type { SourceContext } from '../model/context';
import { listsOf } from '../patterns/lists/lists';
import { contains, enclosingScope, findAll, hasModifier, methodCall, unwrap } from '../syntax/nodes';
import { freeName } from './edits/declarations';
import { insertAt, replace, surround, type TextEdit } from './edits/edit';
import { soleVariableOf } from './edits/statements';
import { indentOf, styleOf } from './edits/style';
import { areRepliesUnread } from './safety';

/** Sends a command only when its list has keys, and otherwise gives what it would give for keys that do not exist. */
export function guardList(context: SourceContext, call: Operation): TextEdit[] | undefined {
  const [list, ...others] = call.args;
  if (!list || others.length > 0 || call.hasExtraArguments) return undefined;
  if (!contains(call.node, list.node) || ts.isOptionalChain(call.node.parent)) return undefined;
  // The guard would skip the callback too.
  if (hasHandler(call, 'finally')) return undefined;
  const size = sizeCode(context, list.node);
  if (size) return guarded(call, `${size} > 0`);

  // The list is made in the call itself, so it needs a name first.
  const { expression } = destinationOf(call.node);
  const statement = statementOf(call.node);
  const holder = ts.isVariableDeclaration(expression.parent) ? expression.parent.parent.parent : expression.parent;
  const isFirstInStatement =
    holder === statement &&
    !ts.isIterationStatement(holder, false) &&
    (!ts.isVariableStatement(holder) || soleVariableOf(holder));
  if (!isFirstInStatement || !statementsOf(statement.parent).includes(statement) || !isRepeatable(call.receiver))
    return undefined;
  if (listsOf(context).listOf(list.node).form !== 'array' || /\.(?:keys|values)\(\)$/.test(list.node.getText()))
    return undefined;
  const name = freeName(context.file, 'keys');
  const { newline, semicolon } = styleOf(context.file);
  const edits = guarded(call, `${name}.length > 0`);
  const declaration = `const ${name} = ${list.node.getText()}${semicolon}${newline}${indentOf(statement)}`;
  return edits && [insertAt(statement.getStart(), declaration), ...edits, replace(list.node, name)];
}

/** Whether the list is there whenever the command runs: `?.` and `.catch()` can give something else in its place. */
export function isAlwaysList(reply: Operation): boolean {
  return !ts.isOptionalChain(reply.node) && !hasHandler(reply, 'catch', /=>\s*\[\]\s*\)$/);
}

/** Whether a command's promise is given a handler, other than one whose code is `allowed`. */
function hasHandler({ node }: Operation, name: 'catch' | 'finally', allowed?: RegExp): boolean {
  return findAll(destinationOf(node).expression, ts.isCallExpression).some(
    (outer) => contains(outer.expression, node) && methodCall(outer)?.name === name && !allowed?.test(outer.getText()),
  );
}

/** `keys.length`, also for `keys.map(...)`, which is as long. */
function sizeCode(context: SourceContext, list: ts.Expression): string | undefined {
  const node = unwrap(list);
  const method = methodCall(node);
  if (method?.name === 'map') return sizeCode(context, method.receiver);
  const { form } = listsOf(context).listOf(node);
  if (!isRepeatable(node) || (form !== 'array' && form !== 'set')) return undefined;
  return `${ts.isAsExpression(list) ? `(${list.getText()})` : list.getText()}.${form === 'set' ? 'size' : 'length'}`;
}

function guarded(call: Operation, test: string): TextEdit[] | undefined {
  const { expression, isAwaited } = destinationOf(call.node);
  const { parent } = expression;
  const isOwnStatement = ts.isExpressionStatement(parent);
  // One command fewer would shift the replies of the others.
  if (call.batch && !(isOwnStatement && isRepeatable(call.receiver) && areRepliesUnread(call.batch))) return undefined;
  if (isOwnStatement) {
    const guard = insertAt(parent.getStart(), `if (${test}) `);
    return statementsOf(parent.parent).includes(parent)
      ? [guard]
      : [insertAt(parent.getStart(), '{ '), guard, insertAt(parent.end, ' }')];
  }
  const nothing = call.command === 'MGET' ? '[]' : '0';
  const needsParentheses =
    ts.isSpreadElement(parent) ||
    (ts.isExpression(parent) && !ts.isArrowFunction(parent) && !ts.isArrayLiteralExpression(parent));
  const [open, close] = needsParentheses ? ['(', ')'] : ['', ''];
  if (
    needsParentheses &&
    statementOf(expression)?.getStart() === expression.getStart() &&
    !styleOf(call.node.getSourceFile()).semicolon
  )
    return undefined;
  const otherwise = isAwaited || isAsyncResult(expression) ? nothing : `Promise.resolve(${nothing})`;
  return surround(expression, `${open}${test} ? `, ` : ${otherwise}${close}`);
}

function isAsyncResult(expression: ts.Expression): boolean {
  const scope = enclosingScope(expression);
  const isReturned = ts.isReturnStatement(expression.parent) || expression.parent === scope;
  return isReturned && hasModifier(scope, ts.SyntaxKind.AsyncKeyword);
}
