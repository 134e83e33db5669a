import type { ts } from 'ts-morph';
import type { Reply } from '../flow/replies';
import type { RedisCall } from '../redis/call';
import { useHelper } from './declarations';
import { insertAt, type TextEdit } from './edit';

/** The writes whose reply is a number on every client. */
const GIVES_NUMBER = /^(?:(?:H?INCR|DECR)(?:BY)?|HSET|SADD|[LR]PUSH)$/;

/**
 * Turns `await client.write(...)` into a MULTI of that write and `queuedCode`, such as `.expire(key, 60)`.
 * The expression keeps its value, and still throws when a command fails.
 */
export function inTransaction(call: RedisCall, reply: Reply, queuedCode: string): TextEdit[] | undefined {
  const { client, node, receiver } = call;
  const isPlain = call.form === 'method' && !call.batch && !call.hasExtraArguments && !client.isRestricted;
  if (!isPlain || !client.dialect.returnsPromises || node.expression.getText().includes('?.')) return undefined;
  const isAwaitedDirectly = reply.isAwaited && reply.expression === node.parent;
  if (!isAwaitedDirectly || !(reply.isDiscarded || GIVES_NUMBER.test(call.command))) return undefined;

  const { open, run } = client.dialect.batchMethods('multi');
  const helper = client.dialect.batchReplies === 'pairs' ? useRepliesOrThrow(node) : undefined;
  const [before, after] = helper ? [`${helper.name}(`, ')'] : reply.isDiscarded ? ['', ''] : ['(', ')'];
  return [
    insertAt(reply.expression.getStart(), reply.isDiscarded ? before : `Number(${before}`),
    insertAt(receiver.end, `.${open}()`),
    insertAt(node.end, `${queuedCode}.${run}()${after}${reply.isDiscarded ? '' : '[0])'}`),
    ...(helper?.edits ?? []),
  ];
}

function useRepliesOrThrow(place: ts.Node): { name: string; edits: TextEdit[] } {
  return useHelper(
    place,
    'repliesOrThrow',
    (name) => `function ${name}(results: [Error | null, unknown][] | null): unknown[] {
  if (!results) throw new Error('The Redis transaction was aborted');
  return results.map(([error, reply]) => {
    if (error) throw error;
    return reply;
  });
}`,
  );
}
