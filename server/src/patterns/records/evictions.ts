import { ts } from 'ts-morph';
import { does } from '../../commands/table';
import { functionName, isPrivateFunction, mentionsOf } from '../../flow/functions';
import { callOf } from '../../flow/step-forward';
import { type Fill, isAbove, SHORT_LIFE_SECONDS } from '../../keyspace/copies';
import type { KeyUse } from '../../keyspace/key-use';
import type { Keyspace } from '../../keyspace/keyspace';
import { may } from '../../resolve/resolved';
import { enclosingFunction, type FunctionNode, type Invocation, isInvocation } from '../../syntax/nodes';
import { identifiersNamed } from '../../syntax/references';
import { useOf } from '../../syntax/variables';
import { mayMeet } from '../keys/other-uses';
import { type Application, callersOf, type Work, workOf } from './application';

/** Past so many, the calls that lead to an eviction are not all known. */
const MAX_CALLS = 300;
const MAX_FILES_NAMING = 40;

/** The calls that may take a key away, or give it a new value. */
export interface Evictions {
  /** Each with whether it is shown to be of this key, and whether it does nothing but delete. */
  calls: Map<ts.Node, { isSure: boolean; isPlainDelete: boolean }>;
  /** The names of the functions that they are in. */
  names: Set<string>;
  /** The call that fills the key, and how many variable parts the key has. */
  fill: { node: Invocation; parts: number };
}

/**
 * Follows the evictions of a fill's key up through their callers. Nothing when one may run without being called from
 * a writer, as a hook, a listener or a job does: that one may follow any write.
 */
export function evictionsOf(
  application: Application,
  keyspace: Keyspace,
  fill: Fill,
  isWriter: (work: Work) => boolean,
): Evictions | undefined {
  const node = application.callAt(fill.call);
  if (!node) return undefined;
  const found: Evictions = {
    // A write in the work that fills the key may come before the load.
    calls: new Map([[node, { isSure: false, isPlainDelete: false }]]),
    names: new Set(),
    fill: { node, parts: fill.parts.filter((part) => typeof part !== 'string').length },
  };
  const seen = new Map<ts.Node, Set<string>>();

  function climb(call: Invocation, isSure: boolean, isPlainDelete: boolean, followsWriter: boolean): boolean {
    const [ways, way] = [seen.get(call) ?? new Set<string>(), `${isSure} ${isPlainDelete} ${followsWriter}`];
    if (ways.has(way)) return true;
    seen.set(call, ways.add(way));
    if (seen.size > MAX_CALLS) return false;
    const known = found.calls.get(call);
    found.calls.set(call, {
      isSure: isSure || known?.isSure === true,
      isPlainDelete: isPlainDelete && known?.isPlainDelete !== false,
    });
    const work = workOf(call);
    if (ts.isSourceFile(work)) return true;
    found.names.add(functionName(work) ?? '');
    const isExplained = followsWriter || isWriter(work);
    const callers = callersOf(application, work);
    if (!isExplained && mayRunUncalled(application, work, call, callers.length > 0)) return false;
    // What is not waited for, or is put off, may well come after the caller's write.
    const staysPlain = isPlainDelete && !isExplained && isWaitedFor(call, work);
    return callers.every((caller) => climb(caller, isSure, staysPlain, isExplained));
  }

  const all = keyspace.uses;
  const sweeps = new Set(keyspace.searches.map(({ nesting }) => nesting.home));
  for (const use of all.filter((each) => mayEvict(each, keyspace) && mayMeet(fill, each))) {
    const isBlind = use.id === undefined;
    // The pattern says what a sweep deletes.
    if (isBlind && !use.isSearch && sweeps.has(use.nesting.home)) continue;
    const call = use.call === undefined ? undefined : application.callAt(use.call);
    if (!call) return undefined;
    const isDelete = use.access === 'delete';
    if (isBlind && !isDelete && !use.isSearch) found.calls.set(call, { isSure: false, isPlainDelete: false });
    else if (!climb(call, use.id === fill.id || (use.isSearch && !isBlind), isDelete && use.id === fill.id, false))
      return undefined;
  }
  return found;
}

function mayEvict(use: KeyUse, { fills }: Keyspace): boolean {
  if (use.library || use.isOneOff) return false;
  if (use.isSearch || use.access === 'delete' || does(use.command, 'take', 'script')) return true;
  if (use.access === 'expire') return !use.followsWrite && (use.ttlSeconds ?? 0) <= SHORT_LIFE_SECONDS;
  const isFill = use.copies !== undefined || use.refillDepth !== undefined || fills.some((each) => isAbove(use, each));
  return use.access === 'write' && !isFill;
}

export function isWaitedFor(call: Invocation, work: ts.Node | undefined): boolean {
  const { parent } = call;
  const isTaken = ts.isAwaitExpression(parent) || ts.isReturnStatement(parent) || parent === work;
  return isTaken && enclosingFunction(call) === work;
}

function mayRunUncalled(application: Application, fn: FunctionNode, call: Invocation, isCalled: boolean): boolean {
  const name = functionName(fn);
  const isDecorated = ts.canHaveDecorators(fn) && ts.getDecorators(fn) !== undefined;
  if (name === undefined || isDecorated) return true;
  if (enclosingFunction(fn)) return !isCalled || !isPrivateFunction(fn) || !mentionsOf(fn).every(callOf);
  if (ts.findAncestor(fn, isInvocation)) return true;
  const mayOverride = ts.isClassLike(fn.parent) && fn.parent.heritageClauses !== undefined;
  const maySetUp = enclosingFunction(call) !== fn && (!isCalled || fn.parameters.length === 0);
  return (
    (mayOverride && !isCalled) || maySetUp || ts.isConstructorDeclaration(fn) || handOversOf(application, fn).length > 0
  );
}

/** Where a function is handed over, as in `events.on('changed', evict)` and `{ afterUpdate: evict }`. */
export function handOversOf(application: Application, fn: FunctionNode): ts.Expression[] {
  const name = functionName(fn);
  if (name === undefined) return [];
  const files = application.filesNaming(name);
  const trees = files.length > MAX_FILES_NAMING ? [] : files.flatMap((file) => application.tree(file) ?? []);
  return [fn.getSourceFile(), ...trees]
    .flatMap((tree) => identifiersNamed(tree, name).map(useOf))
    .filter((use) => {
      const { parent } = use;
      const isPassed =
        (isInvocation(parent) && parent.expression !== use) ||
        (ts.isPropertyAssignment(parent) && parent.initializer === use) ||
        ts.isArrayLiteralExpression(parent) ||
        (ts.isPropertyAccessExpression(parent) && parent.name.text === 'bind');
      return isPassed && may(application.resolver.valueOf(use), (each) => 'node' in each && each.node === fn);
    });
}
