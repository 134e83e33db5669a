import { EXPIRES } from '../../commands/table';
import { type Guard, guardsBetween } from '../../flow/guards';
import { hasResultOf, sourcesOf } from '../../flow/sources';
import { perAnalysis, type SourceContext } from '../../model/context';
import type { Key, Operation } from '../../model/operation';
import { areAlternatives, isBefore, partingOf } from '../../model/order';
import { sameKey } from '../../model/sameness';
import { groupBy } from '../lookups';
import { callsAround, historyOf } from './key-history';

/** What gives a TTL after a write: in its own piece of work, to its fields, or on the batch that it is queued on. */
export function laterExpires(context: SourceContext, write: Operation, key: Key): Operation[] {
  const { later } = historyOf(context, write, key);
  const own = [
    ...later.filter((other) => EXPIRES.has(other.command) && !areAlternatives(write, other)),
    ...later.filter(({ fieldExpiry }) => fieldExpiry),
  ];
  if (own.length > 0 || !write.batch?.start) return own;
  const isOnKey = (other: Operation): boolean =>
    isBefore(write, other) && other.keys.some((each) => sameKey(each, key));
  return batchExpires(context).get(write.batch)?.filter(isOnKey) ?? [];
}

const batchExpires = perAnalysis(({ operations }) =>
  groupBy(operations, ({ batch, command }) => (batch && EXPIRES.has(command) ? [batch] : [])),
);

/** Whether one of them takes effect whenever the write makes the key. */
export function surelyExpires(context: SourceContext, write: Operation, key: Key, expires: Operation[]): boolean {
  // XX and GT do nothing to a key that has no TTL.
  const effective = expires.filter(({ options }) => !options.has('XX') && !options.has('GT'));
  const isSure = (expire: Operation): boolean => {
    const [one, other] = partingOf(write, expire) ?? [];
    const guards = one && other ? guardsBetween(one.node, other.node) : [];
    const isMet = ({ condition, holds }: Guard): boolean =>
      (expire.inWrapper ?? context.usage.evaluator).holds(condition) === holds ||
      testsKey(context, write, key, condition);
    return guards.every(isMet) || effective.some((each) => areAlternatives(expire, each));
  };
  return effective.some(isSure);
}

/** `count === 1` and `ttl < 0` ask whether the key is new. */
function testsKey(context: SourceContext, write: Operation, key: Key, condition: Guard['condition']): boolean {
  const sources = sourcesOf(condition);
  return callsAround(context, write, key).some(
    ({ node, via, batch }) =>
      [node, ...(batch?.runs ?? [])].some((call) => hasResultOf(sources, call)) ||
      via.some((hop) => sources.has(hop.node)),
  );
}
