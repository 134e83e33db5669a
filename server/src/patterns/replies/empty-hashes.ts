import { ts } from 'ts-morph';
import { comparisonOf, negationOf, nullComparisonOf, operatorAround, wholeCondition } from '../../flow/comparisons';
import { isTested, statementsOf } from '../../flow/guards';
import { isPresenceTest } from '../../flow/presence';
import { passedTo } from '../../flow/step-forward';
import { fallbackFor, memberTrail, type Trail, trailOf } from '../../flow/trail';
import { contains, unwrap } from '../../syntax/nodes';

export const LISTS_FIELDS = /^Object\.(?:keys|values|entries)$/;

/** Whether an empty hash leads to the same result as the branch for a missing one. */
export function makesNoDifference(hash: Trail, test: ts.Expression): boolean {
  const condition = wholeCondition(test);
  const looksInside = (read: ts.Expression): boolean => !isPresenceTest(read) && !ts.isTypeOfExpression(read.parent);
  if (hash.reads.some((read) => contains(condition, read) && looksInside(read))) return true;
  const onMiss = outcomeOfMiss(test);
  if (onMiss && /^(?:\{\s*\}|\[\s*\]|new Map\b.*)$/.test(onMiss.getText())) return true;
  const isListed = (read: ts.Expression): boolean => ts.isForInStatement(read.parent) || !!passedTo(read, LISTS_FIELDS);
  const others = hash.reads.filter(looksInside);
  return !onMiss && others.length > 0 && others.every(isListed);
}

/** What the code gives or throws when the test finds nothing. */
function outcomeOfMiss(test: ts.Expression): ts.Expression | undefined {
  const fallback = fallbackFor(test);
  if (fallback && !isTested(fallback)) return unwrap(fallback.right);
  const { parent } = wholeCondition(test);
  const isInverted = meansMissing(test);
  if (ts.isConditionalExpression(parent)) return unwrap(isInverted ? parent.whenTrue : parent.whenFalse);
  const branch = ts.isIfStatement(parent) ? (isInverted ? parent.thenStatement : parent.elseStatement) : undefined;
  const last = branch && (statementsOf(branch).at(-1) ?? branch);
  const outcome = last && (ts.isReturnStatement(last) || ts.isThrowStatement(last)) ? last.expression : undefined;
  return outcome && unwrap(outcome);
}

export function meansMissing(test: ts.Expression): boolean {
  return negationOf(test) !== undefined || (nullComparisonOf(test)?.operator.startsWith('=') ?? false);
}

/** Whether the code also counts the fields, or branches on one being there. */
export function noticesEmptiness(hash: Trail): boolean {
  const isCounted = hash.reads.some((read) => {
    const fields = passedTo(read, LISTS_FIELDS);
    if (fields) return memberTrail(trailOf(fields), (name) => name === 'length').reads.length > 0;
    return operatorAround(read) === 'in' || passedTo(read, /empty|size|^Object\.hasOwn$|safeParse$/i) !== undefined;
  });
  const isRequired = (field: ts.Expression): boolean =>
    ts.isIfStatement(wholeCondition(field).parent) &&
    (isPresenceTest(field) || (comparisonOf(field)?.operator.startsWith('!') ?? false));
  return isCounted || memberTrail(hash, () => true).reads.some(isRequired);
}
