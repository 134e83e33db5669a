import { ts } from 'ts-morph';
import { EXPIRY_OPTIONS } from '../../commands/options';
import { commandHasFlag, DELETES, does, EXPIRES, STRING_WRITES } from '../../commands/table';
import { functionName } from '../../flow/functions';
import { guardsOf } from '../../flow/guards';
import { loopsAround } from '../../flow/loops';
import { awaitedSourcesOf, sourcesOf, variablesIn } from '../../flow/sources';
import { perAnalysis, type SourceContext } from '../../model/context';
import type { Key, Operation } from '../../model/operation';
import { areAlternatives } from '../../model/order';
import { keyId, shapeId } from '../../model/sameness';
import { calledName, callsInOrder, isFunction, methodCall } from '../../syntax/nodes';
import { activityOf, operationsByActivity } from '../activities';
import { followingExpire, historyOf } from '../keys/key-history';
import { usesElsewhere } from '../keys/other-uses';
import { NAMED_FOR_EXPIRY } from '../vocabulary/work-names';
import { isPersistent } from './persistent-keys';

const ANY_SHAPE = '';

/** Whether a call replaces a string and says nothing about its expiry. */
export function isPlainStringWrite(call: Operation): boolean {
  if (!STRING_WRITES.has(call.command) || call.command.endsWith('SETEX') || call.expiry || call.hasUnknownOptions)
    return false;
  return ![...EXPIRY_OPTIONS, 'KEEPTTL'].some((name) => call.options.has(name));
}

/** The keys that a string write leaves with no expiry, as far as the rest of its function shows. */
export function lastingStringKeys(context: SourceContext, call: Operation): Key[] {
  if (!isPlainStringWrite(call)) return [];
  return call.keys.filter((key) => {
    if (isPersistent(context.settings, call, key) || followingExpire(context, call, key)) return false;
    const { earlier, later } = historyOf(context, call, key);
    const isDeletedAtOnce = ({ command, batch }: Operation): boolean =>
      DELETES.has(command) && !!batch?.start && batch === call.batch;
    if (later.some((other) => other.command === 'PERSIST' || isDeletedAtOnce(other))) return false;
    const isOtherBranch = (other: Operation): boolean =>
      STRING_WRITES.has(other.command) &&
      (other.expiry !== undefined || other.hasUnknownOptions) &&
      areAlternatives(call, other) &&
      choosesTtl(call, other);
    return ![...earlier, ...later].some(isOtherBranch) && !mayExpireIndirectly(context, call, key);
  });
}

/** Whether the test that parts two writes may be about the TTL. One of data that was just loaded is about something else. */
function choosesTtl(plain: Operation, timed: Operation): boolean {
  const others = guardsOf(timed.node);
  const tests = guardsOf(plain.node)
    .filter(({ condition, holds }) => !others.some((other) => other.condition === condition && other.holds === holds))
    .map(({ condition }) => condition);
  const ofTtl = timed.expiry && sourcesOf(timed.expiry.argument.node);
  const isAboutTtl = (test: ts.Expression): boolean =>
    awaitedSourcesOf([test]).length === 0 || variablesIn(test).some((variable) => ofTtl?.has(variable));
  const [first] = tests.sort((a, b) => a.pos - b.pos);
  return !ofTtl || !first || plain.via.length > 0 || isAboutTtl(first);
}

/** Whether nothing in the file gives the key of a counter or a collection an expiry. */
export function neverExpires(context: SourceContext, call: Operation, key: Key): boolean {
  if (isPersistent(context.settings, call, key) || managedKeys(context).has(kindOf(key))) return false;
  return (
    !mayExpireIndirectly(context, call, key) && !usesElsewhere(context, key).some(({ expiry }) => expiry === 'set')
  );
}

/** Equal for keys of one shape, or for one key that has no shape. */
function kindOf(key: Key): string {
  return shapeId(key.parts) ?? keyId(key);
}

const managedKeys = perAnalysis(
  ({ operations }) => new Set(operations.filter(managesKey).flatMap((call) => call.keys.map(kindOf))),
);

/** Whether a call may give a key an expiry, or shows it to be a queue, a temporary key, or permanent on purpose. */
function managesKey({ command, expiry, fieldExpiry, hasUnknownOptions }: Operation): boolean {
  if (expiry || fieldExpiry || command === 'HSETEX' || (hasUnknownOptions && commandHasFlag(command, 'write')))
    return true;
  return does(command, 'take', 'move', 'rename', 'persist');
}

/** By a later loop of EXPIREs, whose key is another variable, or by a later call of a helper that sends one. */
function mayExpireIndirectly(context: SourceContext, call: Operation, key: Key): boolean {
  const positions = indirectExpiries(context).get(activityOf(call.node));
  return [shapeId(key.parts) ?? ANY_SHAPE, ANY_SHAPE].some((shape) => (positions?.get(shape) ?? -1) > call.name.pos);
}

/** For each piece of work and key shape, the last position at which such keys may be expired. */
const indirectExpiries = perAnalysis((context) => {
  const positions = new Map<ts.Node, Map<string, number>>();
  const record = (node: ts.Node, shape: string): void => {
    const work = activityOf(node);
    const shapes = positions.get(work) ?? new Map<string, number>();
    positions.set(work, shapes.set(shape, Math.max(node.end, shapes.get(shape) ?? 0)));
  };

  const shapesByHelper = new Map<string, Set<string>>();
  for (const [work, calls] of operationsByActivity(context)) {
    const shapes = new Set<string>();
    for (const { command, key, node } of calls) {
      if (!EXPIRES.has(command) || !key) continue;
      const shape = shapeId(key.parts) ?? ANY_SHAPE;
      shapes.add(shape);
      if (loopsAround(node).length > 0) record(node, shape);
    }
    const name = isFunction(work) ? functionName(work) : undefined;
    if (name !== undefined && shapes.size > 0) shapesByHelper.set(name, shapes);
  }
  for (const node of callsInOrder(context.file).filter(ts.isCallExpression)) {
    if (context.index.at(node)) continue;
    const method = methodCall(node);
    const name = calledName(node);
    const isOwn = !method || method.receiver.kind === ts.SyntaxKind.ThisKeyword;
    const shapes = (isOwn && shapesByHelper.get(name)) || (NAMED_FOR_EXPIRY.test(name) ? [ANY_SHAPE] : []);
    for (const shape of shapes) record(node, shape);
  }
  return positions;
});
