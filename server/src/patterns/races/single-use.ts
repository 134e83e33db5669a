import { ts } from 'ts-morph';
import { DELETES } from '../../commands/table';
import { equalityOf } from '../../flow/comparisons';
import { destinationOf, isIgnored, receiverInList, usesOf } from '../../flow/destinations';
import { areExclusive, type Guard, guardsBetween, isTested, statementsSpanning } from '../../flow/guards';
import { isPresenceTest, presenceOf } from '../../flow/presence';
import { comesFrom } from '../../flow/sources';
import type { SourceContext } from '../../model/context';
import type { Operation } from '../../model/operation';
import { areAlternatives, isBefore } from '../../model/order';
import { contains, enclosingScope, findAll, findOwn, unwrap } from '../../syntax/nodes';
import { VALUE_WRITES } from '../caching/cache-commands';
import { returnsAfter } from '../caching/neighbours';
import { callsAround } from '../keys/key-history';
import { resultTrail } from '../replies/reply-levels';
import { namesLastingEntry, namesLock, namesSingleUse } from '../vocabulary/data-names';
import { functionNameAt, labelOf, nameOf, partNamesOf } from '../vocabulary/words';
import { namesConsuming, namesRemoval, namesSuccess } from '../vocabulary/work-names';

/** How clearly a read and a later delete take a value that must be used only once. */
export function singleUseEvidence(
  context: SourceContext,
  read: Operation,
  removal: Operation,
): 'strong' | 'weak' | undefined {
  const { key } = read;
  const name = functionNameAt(read.node);
  if (!key || namesLock(labelOf(key)) || namesLastingEntry(labelOf(key))) return undefined;
  if (namesRemoval(name) && !/^(?:get|read|fetch)/.test(name)) return undefined;
  // Where the reply of DEL is used, it can tell the one winner.
  const isUnchecked = !removal.hasExtraArguments && (removal.batch?.runs ?? [removal.node]).every(isIgnored);
  if (!isUnchecked || isIgnored(read.node) || onlyNamesDeletes(context, read)) return undefined;
  // A value that this run has just written is a probe, and nobody else waits for it.
  const isOwn = (call: Operation): boolean =>
    VALUE_WRITES.has(call.command) && isBefore(call, read) && !areAlternatives(call, read);
  if (callsAround(context, read, key).some(isOwn)) return undefined;
  // An old value that is only looked for, and then replaced, is not used.
  const isOnlyLookedFor = resultTrail(read).reads.every(isPresenceTest);
  const replaces = (call: Operation): boolean => VALUE_WRITES.has(call.command) && isBefore(removal, call);
  if (isOnlyLookedFor && callsAround(context, read, key).some(replaces)) return undefined;
  const isNamed = namesSingleUse(labelOf(key)) || namesConsuming(name);
  if (!runsOnSuccess(read, removal, isNamed)) return undefined;
  const isTaken = followsAtOnce(read, removal);
  if (isNamed || (isTaken && isHandedOut(read, removal))) return 'strong';
  return namesSingleUse(partNamesOf(key)) || (isTaken && isReadAfter(read, removal)) ? 'weak' : undefined;
}

/** A value that only says what else to delete is being revoked, and doing that twice does no harm. */
function onlyNamesDeletes({ operations }: SourceContext, read: Operation): boolean {
  const uses = destinationOf(read.node).uses.filter((use) => !isTested(use));
  const deletes = operations.filter(({ command }) => DELETES.has(command));
  const isDeleted = (use: ts.Node): boolean => deletes.some(({ keys }) => keys.some(({ node }) => contains(node, use)));
  return uses.length > 0 && uses.every(isDeleted);
}

function isHandedOut(read: Operation, removal: Operation): boolean {
  return returnsAfter(removal).some((exit) => !areExclusive(removal.node, exit) && comesFrom(exit, read.node));
}

/** A delete on an error path throws a bad or expired value away, and does not use it. */
function runsOnSuccess(read: Operation, removal: Operation, isNamed: boolean): boolean {
  const handler = ts.findAncestor(removal.node, ts.isCatchClause);
  if (handler && !contains(handler, read.node)) return false;
  return guardsBetween(read.node, removal.node).every((guard) => {
    const branch = ts.findAncestor(guard.condition, ts.isStatement);
    const isEarlyExit = branch !== undefined && !contains(branch, removal.node);
    if (isEarlyExit || showsFound(read, guard) || showsAccepted(read, guard)) return true;
    // A condition that says nothing about the value does not reject it, if it is still used afterwards.
    return isNamed && !comesFrom(guard.condition, read.node) && isReadAfter(read, removal);
  });
}

function showsFound(read: Operation, guard: Guard): boolean {
  const presence = presenceOf(guard);
  if (!presence?.isPresent) return false;
  const { uses } = destinationOf(read.node);
  const isCallbackReply = read.hasExtraArguments && comesFrom(presence.subject, read.node);
  return isCallbackReply || uses.some((use) => unwrap(use) === presence.subject);
}

function showsAccepted(read: Operation, { condition, holds }: Guard): boolean {
  if (!comesFrom(condition, read.node)) return false;
  if (ts.isBinaryExpression(condition))
    return (
      equalityOf(condition) === holds && !ts.isLiteralExpression(condition.right) && !presenceOf({ condition, holds })
    );
  const test = ts.isAwaitExpression(condition) ? condition.expression : condition;
  return holds && namesSuccess(nameOf(ts.isCallExpression(test) ? test.expression : test));
}

/** Whether every value that is found is deleted, with nothing waited for first. */
export function followsAtOnce(read: Operation, removal: Operation): boolean {
  const statements = statementsSpanning(read.node, removal.node);
  if (statements.length === 0 || enclosingScope(read.node) !== enclosingScope(removal.node)) return false;
  const isBetween = (node: ts.Node): boolean => node.pos >= read.node.end && node.end <= removal.node.pos;
  // The `await` of `report(await get(key))` starts before the read, but waits after it.
  const readEnd = destinationOf(read.node).expression.end;
  const waitsBetween = ({ end }: ts.Node): boolean => end > readEnd && end <= removal.node.pos;
  const waits = statements.flatMap((statement) => findOwn(statement, ts.isAwaitExpression));
  const branches = statements.flatMap((statement) => findAll(statement, ts.isIfStatement));
  const guards = guardsBetween(read.node, removal.node);
  const isGuard = ({ expression }: ts.IfStatement): boolean =>
    guards.some(({ condition }) => contains(expression, condition));
  return (
    !waits.some(waitsBetween) &&
    branches.filter(isBetween).every(isGuard) &&
    guards.every((guard) => showsFound(read, guard))
  );
}

function isReadAfter(read: Operation, removal: Operation): boolean {
  const { binding } = destinationOf(read.node);
  const name = binding ?? receiverInList(read.node);
  const uses = name && ts.isIdentifier(name) ? usesOf(name) : [];
  return uses.some((use) => use.pos >= removal.node.end && !isTested(use) && !areExclusive(removal.node, use));
}
