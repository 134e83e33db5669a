import { ts } from 'ts-morph';
import { isPassThrough } from '../flow/forwarding';
import type { Operation } from './operation';

/** Whether a wrapper's call is as good as the client's own: every function on the way is a pure pass-through. */
export function isPassedThrough({ sentAs, inWrapper, batch, via }: Operation): boolean {
  // A factory's call runs no wrapper yet.
  if ((sentAs !== 'direct' && sentAs !== 'alias') || !inWrapper || batch) return false;
  return via.every(({ node }) => ts.isCallExpression(node) && isPassThrough(node));
}
