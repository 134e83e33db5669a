import { ts } from 'ts-morph';
import type { Destination } from '../../flow/destinations';
import type { Operation } from '../../model/operation';
import { mayTouch } from '../safety';
import { useHelper } from './declarations';
import { insertAt, type TextEdit } from './edit';
import { inTwoSteps } from './reply-steps';

/** The writes whose reply is a number on every client. */
const GIVES_NUMBER = /^(?:(?:H?INCR|DECR)(?:BY)?|HSET|SADD|[LR]PUSH)$/;

/**
 * Turns `await client.write(...)` into a MULTI of that write and `queuedCode`, such as `.expire(key, 60)`.
 * The code keeps its value, and still throws when a command fails. It is never safe: EXEC ends a caller's WATCH.
 */
export function inTransaction(call: Operation, reply: Destination, queuedCode: string): TextEdit[] | undefined {
  const { client, node, receiver } = call;
  if (!mayTouch(call, 'command') || call.batch || ts.isOptionalChain(node)) return undefined;
  const isAwaitedDirectly = reply.isAwaited && reply.expression === node.parent;
  if (!isAwaitedDirectly || !(reply.isDiscarded || GIVES_NUMBER.test(call.command))) return undefined;

  const { open } = client.dialect.batchMethods('multi');
  const run = runningTransaction(call);
  const ending = queuedCode + run.code;
  const steps = reply.isDiscarded
    ? [insertAt(node.end, ending)]
    : inTwoSteps(reply, { noun: 'replies', ending, convert: (name) => `Number(${name}[0])` });
  return steps && [...steps, insertAt(receiver.end, `.${open}()`), ...run.edits];
}

/** The code that sends a MULTI and throws when one of its commands fails. */
export function runningTransaction({ client: { dialect }, node }: Operation): { code: string; edits: TextEdit[] } {
  const helper = dialect.batchReplies === 'pairs' ? useHelper(node, 'repliesOrThrow', repliesHelper) : undefined;
  const code = `.${dialect.batchMethods('multi').run}()${helper ? `.then(${helper.name})` : ''}`;
  return { code, edits: helper?.edits ?? [] };
}

function repliesHelper(name: string): string {
  return `function ${name}(results: [Error | null, unknown][] | null): unknown[] {
  if (!results) throw new Error('The Redis transaction was aborted');
  return results.map(([error, reply]) => {
    if (error) throw error;
    return reply;
  });
}`;
}
