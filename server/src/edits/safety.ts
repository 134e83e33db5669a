import { ts } from 'ts-morph';
import { findAll, isAccess, isAssignment, methodCall, unwrap } from '../project/syntax';
import type { RedisCall } from '../redis/call';
import type { RedisUsage } from '../redis/usage';
import { type Primitive, primitivesOf } from '../resolve/declared-types';
import { isReassigned } from '../resolve/references';
import { declarationOf } from '../resolve/scopes';

// The questions that decide whether a fix is safe. Each answers yes only when the source proves it.

const PURE_FUNCTION = /^(?:Math\.\w+|Number(?:\.\w+)?|String|parseInt|Date\.now)$/;

/** Whether a call is a plain command on a full client, so that a fix may put another command in its place. */
export function isReplaceable(call: RedisCall): boolean {
  const { client, node } = call;
  if (call.hasExtraArguments || client.isRestricted || !client.dialect.returnsPromises) return false;
  if (call.form !== 'raw') return call.form === 'method';
  // Beside the array of a raw command stand its options or its routing.
  const isPlain = client.dialect.family === 'ioredis' || node.arguments.length === 1;
  return isPlain && methodCall(node)?.name !== 'callBuffer';
}

/** Whether a value can only be of these types, by its literal or its declared type. A name or an untyped value proves nothing. */
export function isSurely({ evaluator, resolver }: RedisUsage, node: ts.Expression, ...allowed: Primitive[]): boolean {
  const { kind } = evaluator.evaluate(node);
  const types: string[] | undefined = kind === 'unknown' ? primitivesOf(resolver, node) : [kind];
  return types !== undefined && types.length > 0 && types.every((type) => allowed.includes(type as Primitive));
}

/** Whether evaluating an expression changes nothing, so that it may be left out. Its value may still depend on when it is read. */
export function hasNoEffect(node: ts.Node): boolean {
  const acts = (inner: ts.Node): inner is ts.Node =>
    ts.isAwaitExpression(inner) ||
    ts.isYieldExpression(inner) ||
    ts.isNewExpression(inner) ||
    ts.isDeleteExpression(inner) ||
    ts.isTaggedTemplateExpression(inner) ||
    isAssignment(inner) ||
    ts.isPostfixUnaryExpression(inner) ||
    (ts.isPrefixUnaryExpression(inner) && /^(?:\+\+|--)/.test(inner.getText())) ||
    (ts.isCallExpression(inner) && !PURE_FUNCTION.test(inner.expression.getText()));
  return findAll(node, acts).length === 0;
}

/** Whether evaluating an expression twice in a row is the same as evaluating it once. */
export function isRepeatable(expression: ts.Expression): boolean {
  const node = unwrap(expression);
  if (ts.isElementAccessExpression(node)) return isRepeatable(node.expression) && isRepeatable(node.argumentExpression);
  if (isAccess(node)) return isRepeatable(node.expression);
  const operands = operandsOf(node);
  if (operands) return operands.every(isRepeatable);
  return ts.isIdentifier(node) || ts.isLiteralExpression(node) || node.kind === ts.SyntaxKind.ThisKeyword;
}

/**
 * Whether an expression has the same value, and can be read, just before `place` too, whatever runs in between.
 * A field or a call may give another value after an `await`, so only constants and names that never change count.
 */
export function isSameAt(usage: RedisUsage, expression: ts.Expression, place: ts.Node): boolean {
  const node = unwrap(expression);
  if (ts.isLiteralExpression(node)) return true;
  const operands = operandsOf(node);
  if (operands) return operands.every((operand) => isSameAt(usage, operand, place));
  if (isAccess(node)) {
    const root = unwrap(node.expression);
    const isReachable = root.kind === ts.SyntaxKind.ThisKeyword || isSameAt(usage, root, place);
    return (
      isReachable && /^(?:number|string)$/.test(usage.evaluator.evaluate(node).kind) && isConstantText(usage, node)
    );
  }
  const declaration = ts.isIdentifier(node) ? declarationOf(node) : undefined;
  return declaration !== undefined && !isReassigned(declaration) && declaration.end <= place.getStart();
}

function isConstantText({ evaluator }: RedisUsage, node: ts.Expression): boolean {
  const value = evaluator.evaluate(node);
  return value.kind !== 'string' || value.parts.every((part) => typeof part === 'string');
}

/** The parts of a template or of arithmetic. Nothing for any other expression. */
function operandsOf(node: ts.Expression): ts.Expression[] | undefined {
  if (ts.isTemplateExpression(node)) return node.templateSpans.map((span) => span.expression);
  const isArithmetic = ts.isBinaryExpression(node) && /^[-+*/]$/.test(node.operatorToken.getText());
  return isArithmetic ? [node.left, node.right] : undefined;
}
