import { ts } from 'ts-morph';
import { unwrap } from '../syntax/nodes';

export function operatorOf(node: ts.BinaryExpression): string {
  return ts.tokenToString(node.operatorToken.kind) ?? '';
}

/** Whether a node joins two operands with one of these operators. */
export function isBinary(node: ts.Node, ...operators: string[]): node is ts.BinaryExpression {
  return ts.isBinaryExpression(node) && operators.includes(operatorOf(node));
}

/** `++` or `--`, on either side. */
export function isIncrement(node: ts.Node): node is ts.PrefixUnaryExpression | ts.PostfixUnaryExpression {
  if (!ts.isPrefixUnaryExpression(node) && !ts.isPostfixUnaryExpression(node)) return false;
  return node.operator === ts.SyntaxKind.PlusPlusToken || node.operator === ts.SyntaxKind.MinusMinusToken;
}

/** The factors and divisors of a product: `a * b / c` has `a` and `b` above the line, and `c` below it. */
export function factorsOf(product: ts.Expression): { above: ts.Expression[]; below: ts.Expression[] } {
  const factors = { above: [] as ts.Expression[], below: [] as ts.Expression[] };
  const pending = [product];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const node = unwrap(next);
    if (!isBinary(node, '*', '/')) factors.above.push(node);
    else {
      pending.push(node.left);
      (operatorOf(node) === '*' ? pending : factors.below).push(node.right);
    }
  }
  return factors;
}
