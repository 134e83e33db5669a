import { ts } from 'ts-morph';
import { THROUGH } from '../../flow/origins';
import type { RedisUsage } from '../../model/usage';
import { typesOf } from '../../resolve/types-of';
import { numberOf, type Value } from '../../resolve/value';
import { unwrap } from '../../syntax/nodes';

/** Whether a value is known, and is one that Redis takes as a TTL or a count. */
export function isPositiveInteger(value: Value): boolean {
  const amount = numberOf(value) ?? 0;
  return Number.isSafeInteger(amount) && amount > 0;
}

/** Whether an expression is a number, or has one as its fallback. Casts do not count. */
export function numericKind(usage: RedisUsage, expression: ts.Expression): 'number' | 'optional' | undefined {
  const fallback = THROUGH.fallbacks(usage.evaluator.definition(expression))[1];
  const types = typesOf(usage, unwrap(expression)) ?? typesOf(usage, fallback) ?? [];
  if (types.filter((type) => type !== 'undefined' && type !== 'null').join() !== 'number') return undefined;
  return types.length === 1 ? 'number' : 'optional';
}

/** Code for an expression where only a number will do: `'60'` becomes `60`, and other text goes through `Number`. */
export function numberCode(usage: RedisUsage, expression: ts.Expression): string {
  const node = unwrap(expression);
  if (ts.isStringLiteralLike(node) && /^(?:0|[1-9]\d*)$/.test(node.text)) return node.text;
  if (numericKind(usage, node)) return (ts.isNonNullExpression(expression) ? expression : node).getText();
  const isText =
    typesOf(usage, node)?.includes('string') || usage.evaluator.definition(node).getText().startsWith('process.env');
  return isText ? `Number(${node.getText()})` : expression.getText();
}
