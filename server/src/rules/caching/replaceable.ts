import { ts } from 'ts-morph';
import { replyOf } from '../../flow/replies';
import { calleeName, enclosingScope, methodCall } from '../../project/syntax';
import type { RedisCall } from '../../redis/call';
import { callTaking } from './origins';

/** Whether a fix may put another command in a call's place. */
export function isReplaceable(call: RedisCall): boolean {
  const { client, node } = call;
  const isPlain = call.form === 'method' && !call.hasExtraArguments && !call.hasUnknownOptions;
  return isPlain && client.dialect.returnsPromises && !client.isRestricted && !node.arguments.some(ts.isSpreadElement);
}

/** Whether nobody looks at a call's reply, also when it goes to `Promise.all` or comes from a `finally` callback. */
export function isIgnored(call: ts.CallExpression): boolean {
  const { isDiscarded, isReturned, expression } = replyOf(call);
  const list = expression.parent;
  if (ts.isArrayLiteralExpression(list) && ts.isCallExpression(list.parent))
    return calleeName(list.parent).startsWith('Promise.all') && isIgnored(list.parent);
  return isDiscarded || (isReturned && isFinallyCallback(enclosingScope(call)));
}

export function isFinallyCallback(fn: ts.Node): boolean {
  const call = callTaking(fn);
  return call !== undefined && methodCall(call)?.name === 'finally';
}
