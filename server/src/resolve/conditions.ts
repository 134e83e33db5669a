import { ts } from 'ts-morph';
import { unwrap } from '../syntax/nodes';
import { joinParts, numberOf, partsOf, textOf, type Value } from './value';

const { SyntaxKind: Kind } = ts;

const ORDERINGS = new Map<ts.SyntaxKind, (left: number, right: number) => boolean>([
  [Kind.GreaterThanToken, (left, right) => left > right],
  [Kind.GreaterThanEqualsToken, (left, right) => left >= right],
  [Kind.LessThanToken, (left, right) => left < right],
  [Kind.LessThanEqualsToken, (left, right) => left <= right],
]);

/** Whether a condition holds, given the values of its parts. Nothing when they do not show it. */
export function truthOf(written: ts.Expression, valueOf: (node: ts.Expression) => Value): boolean | undefined {
  const node = unwrap(written);
  if (ts.isPrefixUnaryExpression(node) && node.operator === Kind.ExclamationToken) {
    return negated(truthOf(node.operand, valueOf));
  }
  if (!ts.isBinaryExpression(node)) return isTruthy(valueOf(node));
  const { kind } = node.operatorToken;
  if (kind === Kind.AmpersandAmpersandToken || kind === Kind.BarBarToken) {
    const decisive = kind === Kind.BarBarToken;
    const sides = [node.left, node.right].map((side) => truthOf(side, valueOf));
    return sides.includes(decisive) ? decisive : sides.includes(undefined) ? undefined : !decisive;
  }
  const operator = ts.tokenToString(kind) ?? '';
  if (/^[=!]==?$/.test(operator)) {
    const isSame = areEqual(valueOf(node.left), valueOf(node.right), operator.length === 3);
    return operator.startsWith('!') ? negated(isSame) : isSame;
  }
  const ordering = ORDERINGS.get(kind);
  if (!ordering) return isTruthy(valueOf(node));
  const [left, right] = [node.left, node.right].map((side) => asNumber(valueOf(side)));
  return left === undefined || right === undefined ? undefined : ordering(left, right);
}

export function isTruthy(value: Value): boolean | undefined {
  if (value.kind === 'unknown') return undefined;
  if (value.kind === 'number') return Boolean(value.number);
  if (value.kind === 'boolean') return value.boolean;
  if (value.kind !== 'string') return !isMissing(value);
  return value.parts.some((part) => typeof part === 'string') || (value.parts.length > 0 && undefined);
}

export function isMissing({ kind }: Value): boolean {
  return kind === 'undefined' || kind === 'null';
}

/** What `typeof` gives. */
export function typeName({ kind }: Value): string | undefined {
  return kind === 'unknown' ? undefined : kind === 'null' || kind === 'array' ? 'object' : kind;
}

function areEqual(left: Value, right: Value, isStrict: boolean): boolean | undefined {
  if (left.kind === 'unknown' || right.kind === 'unknown') return undefined;
  if (isMissing(left) || isMissing(right))
    return isStrict ? left.kind === right.kind : isMissing(left) === isMissing(right);
  if (left.kind !== right.kind) return isStrict ? false : undefined;
  const [one, other] = [left, right].map((value) => textOf(joinParts(value.node, partsOf(value))));
  return one === undefined || other === undefined ? undefined : one === other;
}

function asNumber(value: Value): number | undefined {
  return value.kind === 'undefined' ? NaN : value.kind === 'null' ? 0 : numberOf(value);
}

function negated(truth: boolean | undefined): boolean | undefined {
  return truth === undefined ? undefined : !truth;
}

/** The clause at which a `switch` starts: -1 for none, and nothing when the values do not show it. */
export function chosenClause(
  { expression, caseBlock }: ts.SwitchStatement,
  valueOf: (node: ts.Expression) => Value,
): number | undefined {
  for (const [index, clause] of caseBlock.clauses.entries()) {
    const matches = ts.isCaseClause(clause) && areEqual(valueOf(expression), valueOf(clause.expression), true);
    if (matches !== false) return matches && index;
  }
  return caseBlock.clauses.findIndex(ts.isDefaultClause);
}
