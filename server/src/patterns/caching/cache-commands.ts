import { ts } from 'ts-morph';
import { equalityOf } from '../../flow/comparisons';
import { destinationOf } from '../../flow/destinations';
import { guardsOf } from '../../flow/guards';
import { presenceOf } from '../../flow/presence';
import type { Operation } from '../../model/operation';
import { unwrap } from '../../syntax/nodes';

export const VALUE_READS = new Set(['GET', 'GETEX']);
export const VALUE_WRITES = new Set(['SET', 'SETEX', 'PSETEX']);

/** Whether a call does nothing where its key, its field or its expiry exists. */
export function hasNx({ command, options }: Operation): boolean {
  return command.endsWith('NX') || options.has('NX');
}

/** Whether a call writes its key only if it is missing. */
export function isClaim({ command, options }: Operation): boolean {
  return command === 'SETNX' || (command === 'SET' && options.has('NX'));
}

/** Whether the tests on the way to a place show that a SET NX succeeded, or that it was refused. */
export function isClaimedAt(taking: Operation, place: ts.Node): boolean | undefined {
  const { uses } = destinationOf(taking.node);
  const isReply = (node: ts.Expression): boolean => uses.some((use) => unwrap(use) === unwrap(node));
  const outcomes = guardsOf(place, { from: taking.node.pos }).flatMap((guard) => {
    const { condition, holds } = guard;
    if (ts.isBinaryExpression(condition) && isReply(condition.left) && /^(?:.OK.|1)$/.test(condition.right.getText()))
      return equalityOf(condition) === holds;
    const presence = presenceOf(guard);
    // With GET, the reply is the previous holder, so nothing means success.
    return presence && isReply(presence.subject) ? presence.isPresent !== taking.options.has('GET') : [];
  });
  return outcomes.length > 0 ? outcomes.every(Boolean) : undefined;
}
