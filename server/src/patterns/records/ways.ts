import { ts } from 'ts-morph';
import { DELETES } from '../../commands/table';
import { destinationOf } from '../../flow/destinations';
import { areExclusive, guardsBetween, guardsOf } from '../../flow/guards';
import { openExits } from '../../flow/open-exits';
import { sourcesOf, variablesIn } from '../../flow/sources';
import { callTaking } from '../../flow/step-forward';
import { calleesOf, hasBody } from '../../resolve/callees';
import { may, must } from '../../resolve/resolved';
import { listCalledBy } from '../../syntax/list-methods';
import { calledName, contains, enclosingFunction, type Invocation, isAccess, unwrap } from '../../syntax/nodes';
import { isReassigned } from '../../syntax/references';
import { isVariable, rootOf, variableOf } from '../../syntax/variables';
import { rootNameOf } from '../caching/loads';
import { REPORTS } from '../vocabulary/work-names';
import { type Application, callersOf, callsIn, workOf } from './application';
import { type Evictions, handOversOf, isWaitedFor } from './evictions';

/** Past so many, the callers of a write are not all known. */
const MAX_CALLERS = 60;
const LEVELS_BELOW = 2;
const NAMES_EVICTION = /cache|evict|invalidat|purge|flush/i;
const RUNS_TRANSACTION = /^(?:\$?transaction|withTransaction)$/;

/** What the work round a call does for the key: evicts it, does so amiss, does nothing, or that cannot be told. */
export type Outcome = 'evicts' | 'evictsFirst' | 'evictsUncommitted' | 'returnsFirst' | 'none' | 'unknown';

/** A write, or a call that leads to it, with the callers that are left to evict the key. */
export interface Way {
  site: Invocation;
  outcome: Outcome;
  callers: Way[];
}

/** Follows a write up through its callers, on each way as far as an eviction. */
export function wayOf(application: Application, evictions: Evictions, write: Invocation): Way {
  const known = new Map<Invocation, Way | undefined>();
  let isCutShort = false;

  function follow(site: Invocation): Way[] {
    // A call that is still being followed is a recursion, which adds no way.
    if (known.has(site)) return [known.get(site) ?? []].flat();
    known.set(site, undefined);
    isCutShort ||= known.size > MAX_CALLERS;
    const outcome = isCutShort ? 'unknown' : outcomeAt(application, evictions, site, write);
    const callers = outcome === 'evicts' || outcome === 'unknown' ? [] : sitesAbove(application, evictions, site);
    const way: Way = { site, outcome: callers ? outcome : 'unknown', callers: callers?.flatMap(follow) ?? [] };
    known.set(site, way);
    return [way];
  }

  const [way] = follow(write);
  return way && !isCutShort ? way : { site: write, outcome: 'unknown', callers: [] };
}

/** A way and all those above it. */
export function waysFrom(way: Way): Way[] {
  const all = new Set([way]);
  for (const { callers } of all) for (const caller of callers) all.add(caller);
  return [...all];
}

/** Nothing when the work is handed to a function that evicts, as in `withEviction(remove)`. */
function sitesAbove(application: Application, evictions: Evictions, site: Invocation): Invocation[] | undefined {
  const work = workOf(site);
  const handOvers = ts.isSourceFile(work) ? [] : handOversOf(application, work);
  const takers = handOvers.map(({ parent }) => parent).filter(ts.isCallExpression);
  const inner = takers.flatMap((taker) => calleesOf(application.resolver, taker).filter(hasBody).flatMap(callsIn));
  if (inner.some((call) => evictions.calls.has(call))) return undefined;
  // A writer that is passed by name runs in `ids.map(remove)`.
  return [...callersOf(application, work), ...takers.filter((taker) => listCalledBy(taker, 'repeat'))];
}

function outcomeAt(application: Application, evictions: Evictions, site: Invocation, write: Invocation): Outcome {
  const calls = callsIn(workOf(site)).filter((call) => call !== site && !areExclusive(call, site));
  const evicting = calls.filter((call) => evictions.calls.has(call));
  // Further up, a delete that comes first may be there for another reason.
  const isNear = (): boolean =>
    site === write || calleesOf(application.resolver, site).some((fn) => fn === workOf(write));
  const isDeleteBeside = (call: ts.CallExpression): boolean =>
    evictions.calls.get(call)?.isPlainDelete === true && isWaitedFor(call, enclosingFunction(site)) && isNear();
  const later = evicting.filter((call) => call.end > site.pos || !isDeleteBeside(call));
  let outcome: Outcome = evicting.length > 0 ? 'evictsFirst' : 'none';
  if (later.length > 0) {
    if (!later.some((call) => evictions.calls.get(call)?.isSure)) return 'unknown';
    if (isInTransaction(site) && later.every(isDeleteBeside)) outcome = 'evictsUncommitted';
    else if (returnsBefore(site, later) && isNear()) outcome = 'returnsFirst';
    else return 'evicts';
  }
  const mayHide = (call: ts.CallExpression): boolean =>
    (call.end > site.pos || ts.isDecorator(call.parent)) &&
    !evictions.calls.has(call) &&
    mayHideEviction(application, evictions, call, LEVELS_BELOW);
  if (!calls.some(mayHide)) return outcome;
  return later.length > 0 ? 'evicts' : 'unknown';
}

/** Whether a call is made with the handle that a transaction's callback is given. */
function isInTransaction(site: Invocation): boolean {
  const callback = enclosingFunction(site);
  const [taker, handle] = [callback && callTaking(callback), callback?.parameters[0]];
  return !!taker && !!handle && RUNS_TRANSACTION.test(calledName(taker)) && variablesIn(site).includes(handle);
}

/**
 * Whether a `return` passes the evictions by, on nothing but an input that has no part in them or in the write.
 * Any other test may mean that nothing has changed, or that nothing is cached.
 */
function returnsBefore(site: Invocation, evicting: ts.CallExpression[]): boolean {
  const work = workOf(site);
  if (ts.isSourceFile(work) || !work.body || !ts.isBlock(work.body)) return false;
  const duty = { start: site, ends: evicting, mayFail: () => false, leavesByError: () => false };
  const isUnrelatedInput = (condition: ts.Expression): boolean => {
    const variable = variableOf(withoutMembers(condition), isVariable);
    if (!variable || rootOf(variable).parent !== work || !ts.isParameter(rootOf(variable))) return false;
    const involved = sourcesOf([site, ...evicting, ...guardsOf(site).map((guard) => guard.condition)]);
    return !isReassigned(variable) && !involved.has(variable) && !NAMES_EVICTION.test(condition.getText());
  };
  return openExits(work.body, duty).some((exit) => {
    const isEarly = ts.isReturnStatement(exit) && evicting.some(({ pos }) => pos >= exit.end);
    const guards = isEarly ? guardsBetween(site, exit) : [];
    return guards.length > 0 && guards.every(({ condition }) => isUnrelatedInput(condition));
  });
}

function withoutMembers(written: ts.Expression): ts.Expression {
  const node = unwrap(written);
  return isAccess(node) ? withoutMembers(node.expression) : node;
}

/** As in `keys.map(cache.remove)`, where no call shows which keys the function is given. */
function namesDeleter({ resolver }: Application, argument: ts.Expression): boolean {
  if (!ts.isIdentifier(argument) && !ts.isPropertyAccessExpression(argument)) return false;
  return may(
    resolver.valueOf(argument),
    (each) =>
      each.kind === 'function' &&
      hasBody(each.node) &&
      callsIn(each.node).some((call) => DELETES.has(calledName(call).toUpperCase())),
  );
}

/** Whether a call leads out of sight, to code that is run for its effect or that is named as an eviction is. */
function mayHideEviction(
  application: Application,
  evictions: Evictions,
  call: ts.CallExpression,
  levels: number,
): boolean {
  const { resolver } = application;
  if (REPORTS.test(call.expression.getText())) return false;
  if (call.arguments.some((argument) => namesDeleter(application, argument))) return true;
  const callees = resolver.valueOf(call.expression);
  if (must(callees, (each) => each.kind === 'function' && hasBody(each.node))) {
    const bodies = calleesOf(resolver, call).filter(hasBody);
    // An argument beyond the key's parts may ask for the entry to be loaded afresh.
    const { node, parts } = evictions.fill;
    if (call.arguments.length > parts && bodies.some((fn) => contains(fn, node))) return true;
    const inner = levels > 0 ? bodies.flatMap(callsIn) : [];
    return inner.some((each) => mayHideEviction(application, evictions, each, levels - 1));
  }
  if (NAMES_EVICTION.test(call.expression.getText())) return true;
  if (must(callees, ({ kind }) => kind === 'external')) return false;
  const name = calledName(call);
  if (evictions.names.has(name) || /^(?:del|unlink|fetch)$/.test(name)) return true;
  if (variableOf(call.expression, ts.isParameter) && name !== 'next') return true;
  const root = rootNameOf(call.expression);
  const isBuiltIn = ts.isIdentifier(root) && !variableOf(root);
  const { isAwaited, isDiscarded } = destinationOf(call);
  return isAwaited && isDiscarded && !isBuiltIn;
}
