import { COLLECTION_WRITES, COUNTER_WRITES, EXPIRES, STRING_WRITES } from '../../commands/table';
import type { Key, Operation } from '../../model/operation';
import { REACH } from '../../model/call-index';
import { perAnalysis, type SourceContext } from '../../model/context';
import { areAlternatives } from '../../model/order';
import { keyId, mayShareKeys } from '../../model/sameness';
import { operationsByActivity } from '../activities';
import { groupBy } from '../lookups';

/** The nearest calls on the same key in the same piece of work, in source order. */
interface KeyHistory {
  earlier: Operation[];
  later: Operation[];
}

export function historyOf(context: SourceContext, call: Operation, key: Key): KeyHistory {
  const { earlier = [], later = [] } = historiesIn(context).get(call)?.get(keyId(key)) ?? {};
  const isNear = (other: Operation): boolean => mayShareKeys(call.client, other.client);
  return { earlier: earlier.filter(isNear), later: later.filter(isNear) };
}

/** The EXPIRE that may run after a write. */
export function followingExpire(context: SourceContext, write: Operation, key: Key): Operation | undefined {
  return historyOf(context, write, key).later.find(
    (other) => EXPIRES.has(other.command) && !areAlternatives(write, other),
  );
}

export function createsKey({ command }: Operation): boolean {
  return STRING_WRITES.has(command) || COUNTER_WRITES.has(command) || COLLECTION_WRITES.has(command);
}

const historiesIn = perAnalysis((context) => {
  const histories = new Map(context.operations.map((call) => [call, new Map<string, KeyHistory>()]));
  for (const calls of operationsByActivity(context).values()) {
    for (const [id, group] of groupBy(calls, ({ keys }) => new Set(keys.map(keyId)))) {
      // However many writes come first, the EXPIRE that ends them stays in sight.
      let nextExpire: Operation | undefined;
      for (const [position, call] of [...group.entries()].reverse()) {
        const earlier = group.slice(Math.max(0, position - REACH), position);
        const later = group.slice(position + 1, position + 1 + REACH);
        if (nextExpire && !later.includes(nextExpire)) later.push(nextExpire);
        histories.get(call)?.set(id, { earlier, later });
        if (EXPIRES.has(call.command)) nextExpire = call;
      }
    }
  }
  return histories;
});

/** A call among its nearest on a key, in source order. */
export function callsAround(context: SourceContext, call: Operation, key: Key): Operation[] {
  const { earlier, later } = historyOf(context, call, key);
  return [...earlier, call, ...later];
}
