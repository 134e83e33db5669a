import type { RedisCall } from '../model/call';
import { methodCall } from '../syntax/nodes';

// Whether a fix may touch a call. What is certain about a value is asked in `flow/certainty.ts`.

/** Whether a call is a plain command on a full client, so that a fix may put another command in its place. */
export function isReplaceable(call: RedisCall): boolean {
  const { client, node } = call;
  if (call.hasExtraArguments || client.isRestricted || !client.dialect.returnsPromises) return false;
  if (call.form !== 'raw') return call.form === 'method';
  // Beside the array of a raw command stand its options or its routing.
  const isPlain = client.dialect.family === 'ioredis' || node.arguments.length === 1;
  return isPlain && methodCall(node)?.name !== 'callBuffer';
}
