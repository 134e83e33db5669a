import { ts } from 'ts-morph';
import { areExclusive, guardsOf } from '../../flow/guards';
import { hasSource } from '../../flow/sources';
import { type Fill, isSameModel, type StaleWrite } from '../../keyspace/copies';
import { compareText, type Keyspace } from '../../keyspace/keyspace';
import { calleesOf, hasBody } from '../../resolve/callees';
import { enterCall } from '../../resolve/enter-call';
import { TOP } from '../../resolve/frames';
import { listCalledBy } from '../../syntax/list-methods';
import { calledName, contains, type Invocation } from '../../syntax/nodes';
import { type Slot, slotOf } from '../../syntax/slots';
import { type Application, callsIn, type Work, workOf } from './application';
import { type Effect, effectOn } from './effects';
import { evictionsOf } from './evictions';
import { type RecordCall, recordCallAt } from './record-calls';
import { type Outcome, type Way, wayOf, waysFrom } from './ways';

/** Past so many, the ways to one write are not looked at. */
const MAX_PATHS = 200;
/** From a handler, through a service, to its repository. */
const LEVELS_TO_WRITE = 2;
const NAMES_CREATION = /create|insert|save|upsert|register/i;

export interface RecordWrite extends RecordCall {
  call: Slot;
}

type Placed = RecordWrite & { node: ts.CallExpression };

/** A call after which nothing evicts the key as it should. */
interface Lapse {
  site: Invocation;
  write: RecordCall;
  outcome: Exclude<Outcome, 'evicts' | 'unknown'>;
  effect: Effect;
}

/** The writes that change what a fill has stored, and are shown to leave its key in place. */
export function staleWritesOf(
  application: Application,
  keyspace: Keyspace,
  fill: Fill,
  recordWrites: RecordWrite[],
): StaleWrite[] {
  const own = recordWrites.filter((write) => fill.copies.some(({ model }) => isSameModel(model, write.model)));
  if (!own.some((write) => write.fields === 'all' || effectOn(fill.copies, write))) return [];
  const writes = own.flatMap((write): Placed[] => {
    const node = application.callAt(write.call);
    return node && ts.isCallExpression(node) ? [{ ...write, node }] : [];
  });
  const hasWrite = (work: Work): boolean => writes.some(({ node }) => contains(work, node));
  const isWriter = (work: Work, levels = LEVELS_TO_WRITE): boolean =>
    hasWrite(work) ||
    (levels > 0 &&
      callsIn(work).some((call) =>
        calleesOf(application.resolver, call)
          .filter(hasBody)
          .some((fn) => isWriter(fn, levels - 1)),
      ));
  const evictions = evictionsOf(application, keyspace, fill, isWriter);
  if (!evictions) return [];

  const hasList = fill.copies.some(({ isWholeList }) => isWholeList);
  const followed = writes
    .filter(({ action }) => action !== 'creates' || hasList)
    .map((write) => ({ write, way: wayOf(application, evictions, write.node) }));
  const evicted = followed.filter(({ way }) =>
    waysFrom(way).some(({ outcome }) => !/^(?:none|unknown)$/.test(outcome)),
  );
  const isEvictedByOthers = ({ write: { model } }: Lapse): boolean =>
    evicted.some(({ write }) => isSameModel(write.model, model));
  const lapses = followed.flatMap(({ write, way }) => lapsesOf(application, fill, write, way, writes));
  const found = ({ site, write }: Lapse, fault: StaleWrite['fault']): StaleWrite => ({
    call: slotOf(site),
    fill: fill.call,
    model: write.model.name,
    fault,
  });
  const sure = lapses.filter((lapse) => lapse.effect === 'shown' && isEvictedByOthers(lapse));
  const rest = lapses.filter((lapse) => !sure.includes(lapse) && lapse.outcome === 'none');
  // A list that no writer evicts may be meant to lag behind new records.
  const [worst] = rest.filter(({ write }) => write.action !== 'creates').sort(worstFirst);
  return [
    ...sure.map((lapse) => found(lapse, faultOf(lapse))),
    ...(worst ? [found(worst, worst.effect === 'shown' ? 'nothingEvicts' : 'mayBeStale')] : []),
  ];
}

/**
 * A write is at fault itself when no caller evicts. Where callers differ, or choose what it changes, as those of a
 * repository's `update` do, each is judged with its own arguments.
 */
function lapsesOf(application: Application, fill: Fill, root: Placed, start: Way, writes: Placed[]): Lapse[] {
  let paths = 0;

  function judge(way: Way, below: Invocation[]): Lapse[] {
    const { site, outcome, callers } = way;
    const path = [...below, site];
    if (outcome === 'evicts' || outcome === 'unknown' || ++paths > MAX_PATHS) return [];
    const write = below.length === 0 ? root : writeAlong(application, root.node, path);
    if (!write || application.isScript(site.getSourceFile()) || isOfNewRecord(application, write, site, writes))
      return [];
    const effect = effectOn(fill.copies, write);
    const above = waysFrom(way).slice(1);
    const isLeftToNobody = above.every((each) => each.outcome === 'none');
    const byCaller = (): Lapse[] => callers.flatMap((caller) => judge(caller, path));
    if (outcome !== 'none') return effect && isLeftToNobody ? [{ site, write, outcome, effect }] : [];
    if (!isLeftToNobody || (write.fields === 'all' && effect !== 'shown' && callers.length > 0)) return byCaller();
    if (!effect || (callers.length > 0 && byCaller().length === 0)) return [];
    // The list of an owner that has just been made is in no cache yet.
    const isOwned = write.action === 'creates' && fill.copies.some(({ foundBy }) => foundBy.length > 0);
    const mayBeFirst = isOwned && [...path, ...above.map((each) => each.site)].some(takesNewRecord);
    return mayBeFirst ? [] : [{ site, write, outcome, effect }];
  }

  return judge(start, []);
}

/** A write with the arguments of the calls that lead to it, innermost first. Nothing when they keep it from running. */
function writeAlong(application: Application, write: ts.CallExpression, path: Invocation[]): RecordCall | undefined {
  const { evaluator, resolver } = application;
  let frame = TOP;
  let caller: Invocation | undefined;
  for (const site of path.toReversed()) {
    const work = workOf(site);
    const call = caller && ts.isCallExpression(caller) ? caller : undefined;
    const isEntered = call && !ts.isSourceFile(work) && !listCalledBy(call, 'repeat');
    frame = isEntered ? enterCall(evaluator, work, call, frame) : TOP;
    const guards = isEntered ? guardsOf(site, { crossFunctions: true }) : [];
    if (guards.some(({ condition, holds }) => evaluator.holds(condition, frame) === !holds)) return undefined;
    caller = site;
  }
  return recordCallAt({ resolver, evaluator: evaluator.within(frame) }, write);
}

/** A record that the same work has made is in no cache yet, and a list has been told of it there. */
function isOfNewRecord({ resolver }: Application, write: RecordCall, site: Invocation, writes: Placed[]): boolean {
  const made = writes.filter(({ action, model }) => action === 'creates' && isSameModel(model, write.model));
  const creates = (call: ts.CallExpression): boolean =>
    made.some(({ node }) => node === call) ||
    calleesOf(resolver, call).some((fn) => made.some(({ node }) => contains(fn, node)));
  if (write.action === 'creates' || made.length === 0) return false;
  return callsIn(workOf(site)).some(
    (call) => call !== site && call.end <= site.end && !areExclusive(call, site) && creates(call),
  );
}

function faultOf({ outcome, write }: Lapse): StaleWrite['fault'] {
  if (outcome !== 'none') return outcome;
  return write.action === 'creates' ? 'missesNewRecord' : 'othersEvict';
}

function takesNewRecord(site: Invocation): boolean {
  return hasSource(site.arguments ?? [], (node) => ts.isCallExpression(node) && NAMES_CREATION.test(calledName(node)));
}

/** By text, so that the names of files play no part. */
function worstFirst(a: Lapse, b: Lapse): number {
  return (
    compareText(b.effect, a.effect) ||
    compareText(a.write.action, b.write.action) ||
    compareText(a.site.getText(), b.site.getText())
  );
}
