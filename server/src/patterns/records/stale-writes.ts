import { ts } from 'ts-morph';
import { DELETES } from '../../commands/table';
import { destinationOf } from '../../flow/destinations';
import { areExclusive } from '../../flow/guards';
import { type Fill, isSameModel, type StaleWrite } from '../../keyspace/copies';
import type { Copy } from '../../keyspace/key-use';
import { compareText, type Keyspace } from '../../keyspace/keyspace';
import { calleesOf, hasBody } from '../../resolve/callees';
import { may, must } from '../../resolve/resolved';
import { listCalledBy } from '../../syntax/list-methods';
import { calledName, contains, enclosingFunction, type Invocation } from '../../syntax/nodes';
import type { Slot } from '../../syntax/slots';
import { variableOf } from '../../syntax/variables';
import { rootNameOf } from '../caching/loads';
import { REPORTS } from '../vocabulary/work-names';
import { type Application, callersOf, callsIn, type Work, workOf } from './application';
import { type Evictions, evictionsOf, handOversOf, isWaitedFor } from './evictions';
import type { RecordCall } from './record-calls';

/** Past so many, the callers of a write are not all known. */
const MAX_CALLERS = 60;
const LEVELS_BELOW = 2;
const NAMES_EVICTION = /cache|evict|invalidat|purge|flush/i;

export interface RecordWrite extends RecordCall {
  call: Slot;
}

type Placed = RecordWrite & { node: Invocation };

/** The writes that are shown to change what a fill has stored, and to leave its key in place. */
export function staleWritesOf(
  application: Application,
  keyspace: Keyspace,
  fill: Fill,
  recordWrites: RecordWrite[],
): StaleWrite[] {
  const own = recordWrites.filter((write) => fill.copies.some(({ model }) => isSameModel(model, write.model)));
  const isTouching = (write: RecordWrite): boolean => fill.copies.some((copy) => touches(write, copy));
  if (!own.some(isTouching)) return [];
  const writes = own.flatMap((write): Placed[] => {
    const node = application.callAt(write.call);
    return node ? [{ ...write, node }] : [];
  });
  const hasWrite = (work: Work): boolean => writes.some(({ node }) => contains(work, node));
  const isWriter = (work: Work): boolean =>
    hasWrite(work) ||
    callsIn(work).some((call) => calleesOf(application.resolver, call).filter(hasBody).some(hasWrite));
  const evictions = evictionsOf(application, keyspace, fill, isWriter);
  if (!evictions) return [];

  // A record that the same work has made is in no cache yet.
  const isOfNewRecord = ({ node, model }: Placed): boolean =>
    writes.some(
      (other) =>
        other.action === 'creates' &&
        isSameModel(other.model, model) &&
        other.node.end <= node.end &&
        workOf(other.node) === workOf(node) &&
        !areExclusive(other.node, node),
    );
  const judged = writes
    .filter(({ action }) => action !== 'creates')
    .map((write) => ({ write, outcome: outcomeOf(application, evictions, write.node) }));
  const atFault = (outcome: Outcome): Placed[] =>
    judged.flatMap(({ write, outcome: own }) =>
      own === outcome && isTouching(write) && !isOfNewRecord(write) ? write : [],
    );
  const found = (some: Placed[], fault: StaleWrite['fault']): StaleWrite[] =>
    some.map(({ call, model }) => ({ call, fill: fill.call, model: model.name, fault }));
  const isEvictedByOthers = ({ model }: Placed): boolean =>
    judged.some(({ write, outcome }) => /^(?:evicts|first)$/.test(outcome) && isSameModel(write.model, model));
  const forgetful = atFault('none');
  const unkept = forgetful.filter((write) => !isEvictedByOthers(write));
  return [
    ...found(atFault('first'), 'evictsFirst'),
    ...found(forgetful.filter(isEvictedByOthers), 'othersEvict'),
    ...found(unkept.sort(worstFirst).slice(0, 1), 'nothingEvicts'),
  ];
}

/** By text, so that the names of files play no part. */
function worstFirst(a: Placed, b: Placed): number {
  return compareText(a.action, b.action) || compareText(a.node.getText(), b.node.getText());
}

function touches({ action, model, fields: changed, where }: RecordWrite, copy: Copy): boolean {
  const isOfOthers = Object.entries(copy.fixed).some(([name, value]) => (where[name] ?? value) !== value);
  if (action === 'creates' || !isSameModel(model, copy.model) || isOfOthers) return false;
  if (action === 'deletes') return true;
  if (copy.fields === 'all')
    return changed === 'all' ? copy.without.length === 0 : changed.some((field) => !copy.without.includes(field));
  return changed !== 'all' && changed.some((field) => copy.fields.includes(field));
}

/** Whether the key is evicted with a write, only before it, not at all, or that cannot be told. */
type Outcome = 'evicts' | 'first' | 'none' | 'unknown';

function outcomeOf(application: Application, evictions: Evictions, write: Invocation): Outcome {
  let outcome: Outcome = 'none';
  const sites = new Set([write]);
  for (const site of sites) {
    const work = workOf(site);
    const calls = callsIn(work).filter((call) => call !== site && !areExclusive(call, site));
    const evicting = calls.filter((call) => evictions.calls.has(call));
    const isFirst = (call: ts.CallExpression): boolean =>
      site === write &&
      evictions.calls.get(call)?.isPlainDelete === true &&
      call.end <= site.pos &&
      isWaitedFor(call, enclosingFunction(site));
    const others = evicting.filter((call) => !isFirst(call));
    if (others.length > 0) return others.some((call) => evictions.calls.get(call)?.isSure) ? 'evicts' : 'unknown';
    if (evicting.length > 0) outcome = 'first';
    const mayHide = (call: ts.CallExpression): boolean =>
      (call.end > site.pos || ts.isDecorator(call.parent)) &&
      mayHideEviction(application, evictions, call, LEVELS_BELOW);
    if (calls.some(mayHide) || sites.size > MAX_CALLERS) return 'unknown';
    for (const caller of callersOf(application, work)) sites.add(caller);
    // A writer that is passed by name runs in `ids.map(remove)`, or inside `withEviction(remove)`.
    const handOvers = ts.isSourceFile(work) ? [] : handOversOf(application, work);
    for (const taker of handOvers.map(({ parent }) => parent).filter(ts.isCallExpression)) {
      const inner = calleesOf(application.resolver, taker).filter(hasBody).flatMap(callsIn);
      if (inner.some((call) => evictions.calls.has(call))) return 'unknown';
      if (listCalledBy(taker, 'repeat')) sites.add(taker);
    }
  }
  return outcome;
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
