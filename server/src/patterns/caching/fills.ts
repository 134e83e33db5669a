import { ts } from 'ts-morph';
import { isBinary } from '../../flow/arithmetic';
import { areExclusive, guardsOf } from '../../flow/guards';
import { presenceOf } from '../../flow/presence';
import { awaitedSourcesOf, comesFrom } from '../../flow/sources';
import type { Key, Operation } from '../../model/operation';
import { perAnalysis, type SourceContext } from '../../model/context';
import { areAlternatives, isBefore } from '../../model/order';
import { contains, enclosingScope, isAccess } from '../../syntax/nodes';
import { callsAround } from '../keys/key-history';
import { storedBy } from '../values/stored-values';
import { nameOf } from '../vocabulary/words';
import { VALUE_READS, VALUE_WRITES } from './cache-commands';
import { returnsAfter } from './neighbours';

/** Cache-aside: read a key, and on a miss load the value from elsewhere and write it to that key. */
export interface CacheFill {
  key: Key;
  /** The last read before the write. */
  read: Operation;
  /** The asynchronous work after the read that gives the value. */
  loads: ts.Expression[];
  write: Operation;
}

const READS = new Set([...VALUE_READS, 'HGET', 'HGETALL', 'JSON.GET', 'EXISTS']);
export const ENTRY_WRITES = new Set([...VALUE_WRITES, 'SETNX', 'HSET', 'HMSET', 'JSON.SET']);

/** The file's cache fills, by their write. */
export const cacheFills = perAnalysis((context): Map<Operation, CacheFill> => {
  const fills = context.operations.flatMap((call) => (ENTRY_WRITES.has(call.command) && fillBy(context, call)) || []);
  return new Map(fills.map((fill) => [fill.write, fill]));
});

/** Whether a write fills a cache with some values, which a wrapper may change before it stores them. */
export function isFill(context: SourceContext, write: Operation, values: ts.Expression[]): boolean {
  return cacheFills(context).has(write) || (ENTRY_WRITES.has(write.command) && !!fillBy(context, write, values));
}

function fillBy(context: SourceContext, write: Operation, values = storedBy(write)): CacheFill | undefined {
  const { key } = write;
  if (!key) return undefined;
  const earlier = callsAround(context, write, key).filter((call) => READS.has(call.command) && isBefore(call, write));
  const read = earlier.findLast((call) => !areAlternatives(call, write));
  if (!read || read.batch) return undefined;
  const loads = awaitedSourcesOf(values).filter(
    (load) => load.getStart() >= read.name.end && contains(enclosingScope(read.node), load) && !context.index.at(load),
  );
  return loads.length > 0 && runsOnMiss(read, write, values) ? { key, read, loads, write } : undefined;
}

function runsOnMiss(read: Operation, write: Operation, values: ts.Expression[]): boolean {
  const isFound = isReplyFoundAt(read, write.node);
  if (isFound !== undefined) return !isFound;
  // A value that is built on the old one is an update.
  if (comesFrom(values, read.node)) return false;
  // No guard of the write shows a hit that returns from inside `try`, or behind a second condition.
  return returnsAfter(read)
    .filter((exit) => exit.end <= write.node.pos && areExclusive(exit, write.node))
    .some((exit) => isReplyFoundAt(read, exit) ?? comesFrom(exit, read.node));
}

/** Whether the first test of the reply on the way to a node shows that the read found something, or nothing. */
export function isReplyFoundAt(read: Operation, node: ts.Node): boolean | undefined {
  const isFallback = (each: ts.Node): boolean =>
    isBinary(each, '??') && contains(each.right, node) && comesFrom(each.left, read.node);
  if (ts.findAncestor(node, isFallback)) return false;
  const tests = guardsOf(node, { crossFunctions: true, from: read.name.pos })
    .flatMap((guard) => presenceOf(guard) ?? [])
    .filter(({ subject }) => !isAccess(subject) && !/^err/i.test(nameOf(subject)))
    .sort((a, b) => a.subject.pos - b.subject.pos);
  return tests.find(({ subject }) => comesFrom(subject, read.node))?.isPresent;
}
