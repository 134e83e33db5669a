import { ts } from 'ts-morph';
import { unwrap } from '../syntax/nodes';

/** What a choice may give: both branches of `?:`, and the right side of `&&`. Anything else is its own one alternative. */
export function alternativesOf(expression: ts.Expression): ts.Expression[] {
  const node = unwrap(expression);
  if (ts.isConditionalExpression(node)) return [node.whenTrue, node.whenFalse].flatMap(alternativesOf);
  const isAnd = ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.AmpersandAmpersandToken;
  return isAnd ? alternativesOf(node.right) : [node];
}
