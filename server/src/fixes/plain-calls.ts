import { ts } from 'ts-morph';
import type { RedisCall } from '../model/call';
import { isReplaceable } from './safety';

/** Whether a call is replaceable, and spells out each of its arguments, so that a fix can pick among them. */
export function isPlainMethod(call: RedisCall): boolean {
  const isSpeltOut = !call.hasUnknownOptions && !call.node.arguments.some(ts.isSpreadElement);
  return isReplaceable(call) && call.form === 'method' && isSpeltOut;
}
