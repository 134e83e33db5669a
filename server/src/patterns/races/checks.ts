import { ts } from 'ts-morph';
import { readArgument } from '../../commands/arguments';
import { does, factsOf } from '../../commands/table';
import { comparisonOf, ORDERINGS } from '../../flow/comparisons';
import { callableAround } from '../../flow/functions';
import { type Guard, guardsBetween, guardsOf, isTested, statementsOf } from '../../flow/guards';
import { conditionOf, loopsAround } from '../../flow/loops';
import { originOf } from '../../flow/origins';
import { awaitedSourcesOf, hasSource } from '../../flow/sources';
import type { SourceContext } from '../../model/context';
import { keyOf } from '../../model/keys';
import type { Operation } from '../../model/operation';
import { areAlternatives, isBefore } from '../../model/order';
import { readsWholeCollection } from '../../model/whole-reads';
import { enterCall } from '../../resolve/enter-call';
import { TOP } from '../../resolve/frames';
import { contains, findOwn } from '../../syntax/nodes';
import { hasNx } from '../caching/cache-commands';
import { callersOf } from '../callers';
import { callsAround } from '../keys/key-history';
import { speltKeysOf } from '../keys/spelt-keys';
import { resultTrail } from '../replies/reply-levels';
import { namesClaim, namesCopy, namesLock, namesLockout } from '../vocabulary/data-names';
import { functionNameAt, labelOf } from '../vocabulary/words';
import type { Decision, Gap } from './race';
import { FOUND, type Supposed, supposing } from './supposed-replies';
import { valuesGivenTo } from './updates';

/** The writes that have a form which tells its caller whether it came first. */
const MARKS = /^(?:SET|P?SETEX|HSET|SADD)$/;

/** A write that is sent only when the read found nothing, or a count that leaves room for it. */
export function checkOf(context: SourceContext, gap: Gap): Decision | undefined {
  const { read, write } = gap;
  const guards = write.hasUnknownOptions ? [] : guardsOver(gap);
  if (guards.length === 0 || isSettledAtomically(context, gap)) return undefined;
  const stopsIfFound = supposing(read, FOUND);
  const bound = boundOf(gap);
  if (bound !== undefined) {
    const stopsAtBound = supposing(read, bound);
    const guard = guards.find((each) => stopsAtBound(each) && !stopsIfFound(each));
    if (guard) return { kind: 'limit', guard };
  }
  if (!MARKS.test(write.command)) return undefined;
  const stopsIfMissing = supposing(read, replyToMiss(read));
  const guard = guards.some(stopsIfMissing) ? undefined : guards.find(stopsIfFound);
  const kind = guard && purposeOf(context, gap, guard);
  return guard && kind && { kind, guard };
}

/** The guards of the write, and those by which a loop that waits on the read is left. */
function guardsOver({ read, write }: Gap): Guard[] {
  const from = read.name.pos;
  const [loop] = loopsAround(read.node).filter(({ node, items }) => !items && !contains(node, write.node));
  const condition = loop && conditionOf(loop.node);
  const breaks = loop ? findOwn(loop.node, ts.isBreakStatement) : [];
  return [
    ...guardsOf(write.node, { crossFunctions: true, from }),
    ...(condition && condition.kind !== ts.SyntaxKind.TrueKeyword ? [{ condition, holds: false }] : []),
    ...(breaks.length === 1 ? breaks.flatMap((exit) => guardsOf(exit, { from })) : []),
  ];
}

/** The read may only save work, ahead of an NX, a script or a test of the write's own reply. */
function isSettledAtomically(context: SourceContext, { read, write }: Gap): boolean {
  const decides = (use: ts.Expression): boolean =>
    write.command === 'SADD' && (isTested(use) || comparisonOf(use))
      ? true
      : does(write.command, 'increment', 'add') && ORDERINGS.includes(comparisonOf(use)?.operator ?? '');
  if (resultTrail(write).reads.some(decides)) return true;
  const isBetween = (call: Operation): boolean =>
    isBefore(read, call) && isBefore(call, write) && !areAlternatives(call, write);
  const others = write.keys.flatMap((key) => callsAround(context, write, key)).filter(isBetween);
  // NX also gives a counter its first value, which holds no limit.
  return others.some((call) => does(call.command, 'script') || (hasNx(call) && !does(write.command, 'increment')));
}

/** The end towards which the write moves the number that was read. */
function boundOf({ read, write }: Gap): number | undefined {
  if (does(write.command, 'add')) {
    const isSize = does(read.command, 'count') || readsWholeCollection(read);
    return isSize && read.command !== 'EXISTS' ? Infinity : undefined;
  }
  if (!does(write.command, 'increment') || !/^(?:GET|GETEX|HGET)$/.test(read.command)) return undefined;
  const isNegative = write.args.slice(1).some(({ node }) => node.getText().startsWith('-'));
  return write.command.startsWith('DECR') === isNegative ? Infinity : -Infinity;
}

function replyToMiss({ command }: Operation): Supposed {
  if (command.endsWith('TTL')) return -2;
  return does(command, 'get') && !factsOf(command).reply ? null : 0;
}

function purposeOf(context: SourceContext, { read, write }: Gap, guard: Guard): 'lock' | 'claim' | undefined {
  // Only a test of one value or member stands for NX.
  if (!write.key || !/^(?:GET|EXISTS|P?TTL|HGET|HEXISTS|SISMEMBER)$/.test(read.command)) return undefined;
  const label = speltKeysOf(context, write).map(labelOf).join(' ');
  const name = functionNameAt(write.node);
  // An account that is locked out is no mutex, and two callers may both lock it.
  const isLock = (words: string): boolean => namesLock(words) && !namesLockout(`${words} ${name}`);
  if (isLock(`${label} ${name}`)) return 'lock';
  if (namesCopy(label)) return undefined;
  // A value that is also used, and not only looked for, is data with a default.
  const isOnlyLookedFor = resultTrail(read).reads.every((each) => isTested(each) || comparisonOf(each));
  if (isOnlyLookedFor && labelsFromCallers(context, write).some(isLock)) return 'lock';
  const isMark = valuesGivenTo(context, write).some((value) =>
    /^['"`]?(?:1|true|yes)['"`]?$/.test(originOf(context.usage, value).getText()),
  );
  const isClaim = namesClaim(label) || namesClaim(name) || refuses(guard) || (isMark && !notesOutcome({ read, write }));
  return isOnlyLookedFor && isClaim ? 'claim' : undefined;
}

/** Whether the code throws at a second comer. */
function refuses({ condition }: Guard): boolean {
  const test = ts.findAncestor(condition, ts.isIfStatement);
  return !!test && [test.thenStatement, ...statementsOf(test.thenStatement)].some(ts.isThrowStatement);
}

/** What the callers of a general function, such as `acquire(name)`, call the key that it writes. */
function labelsFromCallers(context: SourceContext, { key, node }: Operation): string[] {
  const { evaluator } = context.usage;
  const fn = callableAround(node);
  const isGiven = key?.parts.some((part) => typeof part !== 'string' && hasSource(part, ts.isParameter));
  if (!key || !fn || !isGiven) return [];
  return callersOf(context, fn).map((call) =>
    labelOf(keyOf(key.client, readArgument(evaluator.within(enterCall(evaluator, fn, call, TOP)), key.node))),
  );
}

/** A mark that also depends on what later work finds, such as "there are no rows", is a cached answer. */
function notesOutcome({ read, write }: Gap): boolean {
  const conditions = guardsBetween(read.node, write.node).map(({ condition }) => condition);
  return awaitedSourcesOf(conditions).some((work) => work.pos >= read.node.end);
}
