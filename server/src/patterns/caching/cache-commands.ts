import type { RedisCall } from '../../model/call';

export const VALUE_READS = new Set(['GET', 'GETEX']);
export const VALUE_WRITES = new Set(['SET', 'SETEX', 'PSETEX']);

/** Whether a call writes its key only if it is missing. */
export function isClaim({ command, options }: RedisCall): boolean {
  return command === 'SETNX' || (command === 'SET' && options.has('NX'));
}
