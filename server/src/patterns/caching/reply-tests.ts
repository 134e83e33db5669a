import { ts } from 'ts-morph';
import { destinationOf } from '../../flow/destinations';
import { type Guard, guardsOf } from '../../flow/guards';
import type { RedisCall } from '../../model/call';
import { accessedName, calleeName, isAccess, unwrap } from '../../syntax/nodes';

/** What a guard says about whether a value was found. */
export interface Presence {
  subject: ts.Expression;
  isPresent: boolean;
}

const { SyntaxKind: Kind } = ts;
const SAYS_FOUND = /^(?:length|size|rowCount|exists|0)$/;

/** Reads `x`, `x !== null`, `typeof x === 'undefined'`, `x.length > 0`, `isNil(x)` and their kin. */
export function presenceOf({ condition, holds }: Guard): Presence | undefined {
  const node = unwrap(condition);
  if (ts.isCallExpression(node)) {
    const [subject] = node.arguments;
    const isNilTest = /(?:^|\.)is(?:Nil|Null|Undefined|Nullish|Empty)$/.test(calleeName(node));
    return subject && isNilTest ? { subject: unwrap(subject), isPresent: !holds } : undefined;
  }
  if (!ts.isBinaryExpression(node)) return { subject: countedIn(node), isPresent: holds };

  const [left, right] = [unwrap(node.left), unwrap(node.right)];
  const isEqual = equalityOf(node);
  const counted = countedIn(left);
  if (counted !== left && right.getText() === '0') {
    const isEmpty = node.operatorToken.kind === Kind.GreaterThanToken ? false : isEqual;
    return isEmpty === undefined ? undefined : { subject: counted, isPresent: isEmpty !== holds };
  }
  if (isEqual === undefined) return undefined;
  if (ts.isTypeOfExpression(left) && ts.isStringLiteral(right)) {
    return { subject: unwrap(left.expression), isPresent: (right.text === 'undefined') !== (isEqual === holds) };
  }
  const subject = isNothing(right) ? counted : isNothing(left) ? countedIn(right) : undefined;
  return subject && { subject, isPresent: isEqual !== holds };
}

/** Whether the tests on the way to a place show that a SET NX succeeded, or that it was refused. */
export function isClaimedAt(taking: RedisCall, place: ts.Node): boolean | undefined {
  const { uses } = destinationOf(taking.node);
  const isReply = (node: ts.Expression): boolean => uses.some((use) => unwrap(use) === unwrap(node));
  const outcomes = guardsOf(place, { from: taking.node.pos }).flatMap((guard) => {
    const { condition, holds } = guard;
    if (ts.isBinaryExpression(condition) && isReply(condition.left) && /^(?:.OK.|1)$/.test(condition.right.getText()))
      return equalityOf(condition) === holds;
    const presence = presenceOf(guard);
    // With GET, the reply is the previous holder, so nothing means success.
    return presence && isReply(presence.subject) ? presence.isPresent !== taking.options.has('GET') : [];
  });
  return outcomes.length > 0 ? outcomes.every(Boolean) : undefined;
}

/** True for `==` and `===`, false for `!=` and `!==`. */
export function equalityOf({ operatorToken: { kind } }: ts.BinaryExpression): boolean | undefined {
  if (kind === Kind.EqualsEqualsToken || kind === Kind.EqualsEqualsEqualsToken) return true;
  return kind === Kind.ExclamationEqualsToken || kind === Kind.ExclamationEqualsEqualsToken ? false : undefined;
}

function isNothing(node: ts.Expression): boolean {
  return node.kind === Kind.NullKeyword || (ts.isIdentifier(node) && node.text === 'undefined');
}

/** The `result` of `result.rows.length`, or the `hash` of `Object.keys(hash).length`. */
function countedIn(node: ts.Expression): ts.Expression {
  if (!isAccess(node) || !SAYS_FOUND.test(accessedName(node) ?? '')) return node;
  const list = unwrap(node.expression);
  if (ts.isCallExpression(list) && calleeName(list) === 'Object.keys') return list.arguments[0] ?? list;
  return isAccess(list) && accessedName(list) === 'rows' ? list.expression : list;
}
