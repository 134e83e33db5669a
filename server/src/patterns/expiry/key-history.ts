import { ts } from 'ts-morph';
import { COLLECTION_WRITES, COUNTER_WRITES, EXPIRES, STRING_WRITES } from '../../commands/table';
import { areExclusive } from '../../flow/guards';
import type { Key, RedisCall } from '../../model/call';
import { REACH } from '../../model/call-index';
import { perAnalysis, type SourceContext } from '../../model/context';
import { keyId } from '../../model/sameness';
import { addTo, enclosingScope, methodCall } from '../../syntax/nodes';

const RUNS_CALLBACK = /^(?:then|catch|finally|forEach|map|flatMap|exec)$/;

/** The nearest calls on the same key in the same piece of work, in source order. */
export interface KeyHistory {
  earlier: RedisCall[];
  later: RedisCall[];
}

export function historyOf(context: SourceContext, call: RedisCall, key: Key): KeyHistory {
  return historiesIn(context).get(call)?.get(keyId(key)) ?? { earlier: [], later: [] };
}

/** The EXPIRE that may run after a write. */
export function followingExpire(context: SourceContext, write: RedisCall, key: Key): RedisCall | undefined {
  return historyOf(context, write, key).later.find(
    (other) => EXPIRES.has(other.command) && !areExclusive(write.node, other.node),
  );
}

export function isWrite({ command }: RedisCall): boolean {
  return STRING_WRITES.has(command) || COUNTER_WRITES.has(command) || COLLECTION_WRITES.has(command);
}

/** The function whose work a node is part of: the callbacks of promises, loops and commands carry on that work. */
export function workOf(context: SourceContext, node: ts.Node): ts.Node {
  let scope = enclosingScope(node);
  while (!ts.isSourceFile(scope) && isContinuation(context, scope.parent)) scope = enclosingScope(scope);
  return scope;
}

function isContinuation({ index }: SourceContext, taker: ts.Node): boolean {
  if (ts.isNewExpression(taker)) return taker.expression.getText() === 'Promise';
  return index.at(taker) !== undefined || RUNS_CALLBACK.test(methodCall(taker)?.name ?? '');
}

/** The calls of each piece of work, in source order. */
export const callsByWork = perAnalysis((context) => {
  const groups = new Map<ts.Node, RedisCall[]>();
  for (const call of context.calls) addTo(groups, workOf(context, call.node), call);
  return groups;
});

const historiesIn = perAnalysis((context) => {
  const histories = new Map(context.calls.map((call) => [call, new Map<string, KeyHistory>()]));
  for (const calls of callsByWork(context).values()) {
    const byKey = new Map<string, RedisCall[]>();
    for (const call of calls) for (const id of new Set(call.keys.map(keyId))) addTo(byKey, id, call);
    for (const [id, group] of byKey) {
      // However many writes come first, the EXPIRE that ends them stays in sight.
      let nextExpire: RedisCall | undefined;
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
