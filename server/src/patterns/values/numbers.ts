import { ts } from 'ts-morph';
import type { RedisUsage } from '../../model/usage';
import { present, primitivesOf } from '../../resolve/declared-types';
import { numberOf, type Value } from '../../resolve/value';
import { unwrap } from '../../syntax/nodes';

const ARITHMETIC = /^[-*/%]$/;

/** Whether a value is known, and is one that Redis takes as a TTL or a count. */
export function isPositiveInteger(value: Value): boolean {
  const amount = numberOf(value) ?? 0;
  return Number.isSafeInteger(amount) && amount > 0;
}

/** Whether an expression is a number, by its value, its declared type or its arithmetic. Casts do not count. */
export function numericKind(usage: RedisUsage, expression: ts.Expression): 'number' | 'optional' | undefined {
  const node = unwrap(expression);
  if (usage.evaluator.evaluate(node).kind === 'number') return 'number';
  const types = primitivesOf(usage.resolver, node);
  if (types) {
    if (present(types)?.join() !== 'number') return undefined;
    return types.length === 1 ? 'number' : 'optional';
  }
  const source = usage.evaluator.definition(node);
  if (ts.isPrefixUnaryExpression(source)) return source.operator === ts.SyntaxKind.PlusToken ? 'number' : undefined;
  if (!ts.isBinaryExpression(source)) return undefined;
  const operator = source.operatorToken.getText();
  const isNumber = (side: ts.Expression): boolean =>
    usage.evaluator.evaluate(side).kind === 'number' || primitivesOf(usage.resolver, side)?.join() === 'number';
  if (operator === '+') return isNumber(source.left) && isNumber(source.right) ? 'number' : undefined;
  return ARITHMETIC.test(operator) || (/^(?:\?\?|\|\|)$/.test(operator) && isNumber(source.right))
    ? 'number'
    : undefined;
}

/** Code for an expression where only a number will do: `'60'` becomes `60`, and other text goes through `Number`. */
export function numberCode(usage: RedisUsage, expression: ts.Expression): string {
  const node = unwrap(expression);
  if (ts.isStringLiteralLike(node) && /^(?:0|[1-9]\d*)$/.test(node.text)) return node.text;
  if (numericKind(usage, node)) return (ts.isNonNullExpression(expression) ? expression : node).getText();
  const isText =
    usage.evaluator.evaluate(node).kind === 'string' ||
    primitivesOf(usage.resolver, node)?.includes('string') ||
    usage.evaluator.definition(node).getText().startsWith('process.env');
  return isText ? `Number(${node.getText()})` : expression.getText();
}
