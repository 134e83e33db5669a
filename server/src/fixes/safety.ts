import { ts } from 'ts-morph';
import { destinationOf } from '../flow/destinations';
import type { Batch, Operation } from '../model/operation';
import type { Creation } from '../model/clients';
import { methodCall } from '../syntax/nodes';

// Whether a fix may touch a call. What is certain about a value is asked in `flow/certainty.ts`.

export type Change =
  /** Any edit but Add TTL. The linter asks this of every fix. */
  | 'text'
  /** Calls another method with the same arguments, or queues one beside it. */
  | 'method'
  /** Puts a helper from the client's own file in its place. */
  | 'call'
  /** Puts other commands in its place. */
  | 'command'
  /** The same, picking among its arguments. */
  | 'each argument';

export function mayTouch(call: Operation, change: Change): boolean {
  const { client, form, node } = call;
  const { returnsPromises, hasUsualCommands = false, sendsRawAsIs } = client.dialect;
  if (change === 'text') return returnsPromises;
  if (client.isRestricted) return false;
  if (change === 'method') return form === 'method' && hasUsualCommands;
  if (!returnsPromises || call.hasExtraArguments) return false;
  if (change === 'call') {
    const isPlainRaw = (!sendsRawAsIs || node.arguments.length === 1) && methodCall(node)?.name !== 'callBuffer';
    return form === 'method' || (form === 'raw' && isPlainRaw);
  }
  const isSpeltOut = !call.hasUnknownOptions && !node.arguments.some(ts.isSpreadElement);
  return mayTouch(call, 'method') && (change === 'command' || isSpeltOut);
}

/** A client that takes only callbacks gets no fixes, unless that is the legacy mode of one that does not. */
export function mayTouchCreation({ dialect, connection }: Creation): boolean {
  return dialect.returnsPromises || connection.opens === 'on connect';
}

/** Whether commands can be added to a batch, or changed, without disturbing what is read from it. */
export function areRepliesUnread({ runs }: Batch): boolean {
  return runs.length > 0 && runs.every((run) => run.arguments.length === 0 && destinationOf(run).isDiscarded);
}
