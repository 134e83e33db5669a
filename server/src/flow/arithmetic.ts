import { ts } from 'ts-morph';
import { unwrap } from '../syntax/nodes';

export function operatorOf(node: ts.BinaryExpression): string {
  return node.operatorToken.getText();
}

/** The factors and divisors of a product: `a * b / c` has `a` and `b` above the line, and `c` below it. */
export function factorsOf(product: ts.Expression): { above: ts.Expression[]; below: ts.Expression[] } {
  const factors = { above: [] as ts.Expression[], below: [] as ts.Expression[] };
  const pending = [product];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const node = unwrap(next);
    const operator = ts.isBinaryExpression(node) ? operatorOf(node) : '';
    if (!ts.isBinaryExpression(node) || (operator !== '*' && operator !== '/')) factors.above.push(node);
    else {
      pending.push(node.left);
      (operator === '*' ? pending : factors.below).push(node.right);
    }
  }
  return factors;
}
