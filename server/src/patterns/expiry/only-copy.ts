import { ts } from 'ts-morph';
import { COLLECTION_WRITES, COUNTER_WRITES, does, STRING_WRITES } from '../../commands/table';
import { awaitedSourcesOf, comesFrom, sourcesOf } from '../../flow/sources';
import type { Key, Operation } from '../../model/operation';
import { perAnalysis, type SourceContext } from '../../model/context';
import { keyId, shapeId } from '../../model/sameness';
import { textOf } from '../../resolve/value';
import { findAll, isInvocation } from '../../syntax/nodes';
import { hasNx, VALUE_READS } from '../caching/cache-commands';
import { cacheFills } from '../caching/fills';
import { groupBy } from '../lookups';
import { bodiesRunBy, invocationsIn } from '../loops/harmless-work';
import { storedBy } from '../values/stored-values';
import {
  namesCopy,
  namesCreation,
  namesLock,
  namesOriginal,
  namesRecord,
  namesTimedEntry,
} from '../vocabulary/data-names';
import { functionNameAt, labelOf, nameOf, wordsOf } from '../vocabulary/words';
import { namesInput, namesSchedule } from '../vocabulary/work-names';

const MARKER = /^(?:\d+|true|false|yes|no|Date\.now\(\)|new Date\(\))(?:\.to\w*String\(\))?$/;

/** Whether anything suggests that a key holds the only copy of its value. A name only ever makes this more careful. */
export function suggestsOnlyCopy(context: SourceContext, call: Operation): boolean {
  if (hasNx(call) || call.options.has('GET')) return true;
  return call.keys.some((key) => {
    const writes = [call, ...callsOn(context, key).filter(({ command }) => command === 'SET')].slice(0, 8);
    const values = (givenTo(call).length > 0 ? [call] : writes).flatMap(givenTo);
    const names = [labelOf(key), functionNameAt(call.node), ...values.flatMap(namesIn)].join(' ');
    if (namesOriginal(names) || isBuiltUp(context, call, key) || isIdentity(key, values)) return true;
    if (isKnownCopy(context, call, key)) return false;
    const isMarker = values.some((value) => MARKER.test(value.getText().replace(/^String\((.*)\)$|['"`]/g, '$1')));
    return isMarker || namesRecord(names) || namesCreation(names);
  });
}

/** Whether a lifetime that the code's author did not choose could lose something, so that only a person may set it. */
export function needsChosenTtl(context: SourceContext, call: Operation): boolean {
  const isAccumulated = COUNTER_WRITES.has(call.command) || COLLECTION_WRITES.has(call.command);
  const isInDoubt = (key: Key): boolean => {
    const names = [labelOf(key), ...givenTo(call).flatMap(namesIn)].join(' ');
    if (namesTimedEntry(names) || namesLock(`${labelOf(key)} ${functionNameAt(call.node)}`)) return true;
    // A key with no fixed text may be any of the application's keys.
    const needsEvidence =
      isAccumulated || shapeId(key.parts) === undefined || namesTimedEntry(functionNameAt(call.node));
    return (needsEvidence || cannotBeMadeAgain(context, call)) && !isKnownCopy(context, call, key);
  };
  return suggestsOnlyCopy(context, call) || call.keys.some(isInDoubt);
}

/** Whether a value comes from a request, from Redis itself or from a scheduled job, so that no reader could put it back. */
function cannotBeMadeAgain(context: SourceContext, call: Operation): boolean {
  const values = storedBy(call);
  const sources = [...sourcesOf(values)];
  const calls = sources.filter(ts.isCallExpression);
  const readsRedis = [...calls, ...bodiesRunBy(context, calls).flatMap(invocationsIn)].some((each) =>
    context.index.at(each),
  );
  const isLoad = (source: ts.Expression): boolean =>
    ts.isCallExpression(source) && !namesInput(source.expression.getText());
  const isFromRequest = sources.some((node) => ts.isIdentifier(node) && namesInput(node.text));
  return readsRedis || isScheduled(call) || (isFromRequest && !awaitedSourcesOf(values).some(isLoad));
}

/** What a job writes is missing from the moment that it lapses until the job's next run. */
function isScheduled({ node }: Operation): boolean {
  const schedules = (outer: ts.Node): boolean => isInvocation(outer) && namesSchedule(nameOf(outer.expression));
  return namesSchedule(functionNameAt(node)) || ts.findAncestor(node.parent, schedules) !== undefined;
}

function isKnownCopy(context: SourceContext, call: Operation, key: Key): boolean {
  const loads = cacheFills(context).get(call)?.loads;
  if (loads) return !loads.some((load) => ts.isCallExpression(load) && namesCreation(nameOf(load.expression)));
  return namesCopy(`${labelOf(key)} ${functionNameAt(call.node)}`);
}

/** The file counts on the key, adds to it, makes it permanent, or works its new value out from the old one. */
function isBuiltUp(context: SourceContext, call: Operation, key: Key): boolean {
  return callsOn(context, key).some(
    ({ command, node }) =>
      does(command, 'increment', 'edit', 'persist') ||
      ['WATCH', 'GETDEL', 'GETSET', 'SETNX'].includes(command) ||
      (VALUE_READS.has(command) && !cacheFills(context).has(call) && comesFrom(storedBy(call), node)),
  );
}

/** A key such as `ids:order` or `node:id`, or an entry that maps something to an id. */
function isIdentity(key: Key, values: ts.Expression[]): boolean {
  const words = wordsOf(textOf(key.value) ?? '');
  const last = [words.at(-1), ...values.map((value) => wordsOf(nameOf(value)).at(-1))];
  return wordsOf(labelOf(key)).includes('ids') || last.some((word) => /^(?:id|uuid|key)$/.test(word ?? ''));
}

/** The names in a value, and the text by which it looks something up, as in `params.get('access_token')`. */
function namesIn(value: ts.Expression): string[] {
  const isName = (node: ts.Node): node is ts.Identifier | ts.StringLiteral =>
    ts.isIdentifier(node) || (ts.isStringLiteral(node) && node !== value);
  return findAll(value, isName).map(({ text }) => text);
}

function callsOn(context: SourceContext, key: Key): Operation[] {
  return callsByKind(context).get(kindOf(key)) ?? [];
}

/** Equal for keys of one shape, or for one key that has no shape. */
export function kindOf(key: Key): string {
  return shapeId(key.parts) ?? keyId(key);
}

const callsByKind = perAnalysis(({ operations }) => groupBy(operations, ({ keys }) => keys.map(kindOf)));

/** The arguments whose names tell what a key holds: a string's value, and otherwise all that follows the key. */
function givenTo(call: Operation): ts.Expression[] {
  return STRING_WRITES.has(call.command) ? storedBy(call) : call.args.slice(1).map(({ node }) => node);
}
