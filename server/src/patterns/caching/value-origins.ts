import { ts } from 'ts-morph';
import type { RedisCall } from '../../model/call';

export const VALUE_READS = new Set(['GET', 'GETEX']);
export const VALUE_WRITES = new Set(['SET', 'SETEX', 'PSETEX']);

/** Whether a call writes its key only if it is missing. */
export function isClaim({ command, options }: RedisCall): boolean {
  return command === 'SETNX' || (command === 'SET' && options.has('NX'));
}

/** The expressions that a write stores. */
export function storedBy({ command, args }: RedisCall): ts.Expression[] {
  const nodes = args.map(({ node }) => node);
  if (command.startsWith('H')) return nodes.slice(1);
  return /^(?:P?SETEX|JSON\.SET)$/.test(command) ? nodes.slice(2, 3) : nodes.slice(1, 2);
}
