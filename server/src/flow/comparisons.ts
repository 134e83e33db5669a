import { ts } from 'ts-morph';
import { unwrap } from '../syntax/nodes';
import { isBinary, operatorOf } from './arithmetic';

const MIRRORED: Record<string, string> = { '<': '>', '>': '<', '<=': '>=', '>=': '<=' };

/** The operators that compare by size. */
export const ORDERINGS = Object.keys(MIRRORED);
export const COMPARISONS = [...ORDERINGS, '==', '===', '!=', '!=='];

interface Comparison {
  node: ts.BinaryExpression;
  /** As it would be with the compared expression on the left. */
  operator: string;
  other: ts.Expression;
}

/** The comparison that an expression is one side of. */
export function comparisonOf(side: ts.Expression): Comparison | undefined {
  const { parent: node } = side;
  if (!isBinary(node, ...COMPARISONS)) return undefined;
  const operator = operatorOf(node);
  return node.left === side
    ? { node, operator, other: unwrap(node.right) }
    : { node, operator: MIRRORED[operator] ?? operator, other: unwrap(node.left) };
}

/** A comparison as it reads from each of its sides, left first. */
export function readingsOf({ left, right }: ts.BinaryExpression): (Comparison & { subject: ts.Expression })[] {
  return [left, right].flatMap((side) => {
    const comparison = comparisonOf(side);
    return comparison ? [{ ...comparison, subject: unwrap(side) }] : [];
  });
}

/** The comparison of an expression with `null` or `undefined`. */
export function nullComparisonOf(side: ts.Expression): Comparison | undefined {
  const comparison = comparisonOf(side);
  return comparison && isNothing(comparison.other) ? comparison : undefined;
}

export function isNothing(node: ts.Expression): boolean {
  return node.kind === ts.SyntaxKind.NullKeyword || (ts.isIdentifier(node) && node.text === 'undefined');
}

/** True for `==` and `===`, false for `!=` and `!==`. */
export function equalityOf(node: ts.BinaryExpression): boolean | undefined {
  const operator = operatorOf(node);
  return /^[=!]==?$/.test(operator) ? operator.startsWith('=') : undefined;
}

/** The `!operand` that an expression is the operand of. */
export function negationOf({ parent }: ts.Expression): ts.PrefixUnaryExpression | undefined {
  return ts.isPrefixUnaryExpression(parent) && parent.operator === ts.SyntaxKind.ExclamationToken ? parent : undefined;
}

/** The operator that an expression is an operand of, such as `&&`. Otherwise ''. */
export function operatorAround({ parent }: ts.Expression): string {
  return ts.isBinaryExpression(parent) ? operatorOf(parent) : '';
}

/** The whole condition that an expression is part of, through `!`, comparisons, `&&` and `||`. */
export function wholeCondition(part: ts.Expression): ts.Expression {
  const isPart = ts.isParenthesizedExpression(part.parent) || negationOf(part) || comparisonOf(part);
  return isPart || /^(?:&&|\|\|)$/.test(operatorAround(part)) ? wholeCondition(part.parent as ts.Expression) : part;
}
