import { ts } from 'ts-morph';
import { accessedName, calleeName, isAccess, unwrap } from '../syntax/nodes';
import { isBinary, operatorOf } from './arithmetic';
import { equalityOf, isNothing, nullComparisonOf, readingsOf } from './comparisons';
import { type Guard, isTested } from './guards';

/** What a guard says about whether a value was found. */
export interface Presence {
  subject: ts.Expression;
  isPresent: boolean;
}

const SAYS_FOUND = /^(?:length|size|rowCount|exists|0)$/;

/** Reads `x`, `x === null || x === undefined`, `typeof x === 'undefined'`, `x.length > 0`, `isNil(x)` and their kin. */
export function presenceOf({ condition, holds }: Guard): Presence | undefined {
  const node = unwrap(condition);
  if (ts.isCallExpression(node)) {
    const [subject] = node.arguments;
    const isNilTest = /(?:^|\.)is(?:Nil|Null|Undefined|Nullish|Empty)$/.test(calleeName(node));
    return subject && isNilTest ? { subject: unwrap(subject), isPresent: !holds } : undefined;
  }
  if (!ts.isBinaryExpression(node)) return { subject: countedIn(node), isPresent: holds };

  if (['&&', '||'].includes(operatorOf(node))) {
    const [one, other] = [node.left, node.right].map((side) => presenceOf({ condition: side, holds }));
    const agree = one?.isPresent === other?.isPresent && one?.subject.getText() === other?.subject.getText();
    return agree ? one : undefined;
  }
  const reading = readingsOf(node).find(({ subject }) => !ts.isLiteralExpression(subject));
  if (!reading) return undefined;
  const { subject: left, operator, other: right } = reading;
  const isEqual = equalityOf(node);
  const counted = countedIn(left);
  if (counted !== left && right.getText() === '0') {
    const isEmpty = operator === '>' ? false : isEqual;
    return isEmpty === undefined ? undefined : { subject: counted, isPresent: isEmpty !== holds };
  }
  if (isEqual === undefined) return undefined;
  if (ts.isTypeOfExpression(left) && ts.isStringLiteral(right)) {
    return { subject: unwrap(left.expression), isPresent: (right.text === 'undefined') !== (isEqual === holds) };
  }
  const subject = isNothing(right) ? counted : isNothing(left) ? countedIn(right) : undefined;
  return subject && { subject, isPresent: isEqual !== holds };
}

/** The `result` of `result.rows.length`, or the `hash` of `Object.keys(hash).length`. */
function countedIn(node: ts.Expression): ts.Expression {
  if (!isAccess(node) || !SAYS_FOUND.test(accessedName(node) ?? '')) return node;
  const list = unwrap(node.expression);
  if (ts.isCallExpression(list) && calleeName(list) === 'Object.keys') return list.arguments[0] ?? list;
  return isAccess(list) && accessedName(list) === 'rows' ? list.expression : list;
}

/** Whether the code asks if there is a value at all. A promise always is one. */
export function isPresenceTest(read: ts.Expression): boolean {
  const decides = isBinary(read.parent, '&&', '||', '??') && read.parent.left === read;
  return decides || isTested(read) || nullComparisonOf(read) !== undefined;
}
