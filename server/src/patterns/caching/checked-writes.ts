import { ts } from 'ts-morph';
import { COUNTER_WRITES, factsOf } from '../../commands/table';
import { isBinary, operatorOf } from '../../flow/arithmetic';
import { equalityOf, ORDERINGS } from '../../flow/comparisons';
import { type Guard, guardsOf } from '../../flow/guards';
import { presenceOf } from '../../flow/presence';
import { comesFrom } from '../../flow/sources';
import type { SourceContext } from '../../model/context';
import type { Operation } from '../../model/operation';
import { areAlternatives, isBefore } from '../../model/order';
import { sameExpression } from '../../model/sameness';
import { findAll, unwrap } from '../../syntax/nodes';
import { callsAround } from '../keys/key-history';
import { replyTrail } from '../replies/reply-trail';

/** A write that is sent only when an earlier read of its key found nothing, or too little. */
export interface CheckedWrite {
  read: Operation;
  write: Operation;
  guard: Guard;
}

const LOOKS_AT: Record<string, RegExp> = {
  string: /^(?:GET|EXISTS)$/,
  hash: /^H(?:GET|EXISTS)$/,
  set: /^SISMEMBER$/,
};

export function checkBefore(context: SourceContext, write: Operation): CheckedWrite | undefined {
  const { type } = factsOf(write.command);
  if (!write.key) return undefined;
  const read = callsAround(context, write, write.key).findLast(
    (call) => LOOKS_AT[type]?.test(call.command) && !call.batch && call.node !== write.node && isBefore(call, write),
  );
  if (!read || areAlternatives(read, write) || (type !== 'string' && !haveOneField(read, write))) return undefined;
  const guards = guardsOf(write.node, { crossFunctions: true, from: read.name.pos });
  const isCounter = COUNTER_WRITES.has(write.command);
  const guard = guards.find((each) => (isCounter ? isUnderLimit(each, read) : isAbsent(each, read)));
  return guard && { read, write, guard };
}

function haveOneField({ args: [, one] }: Operation, { args: [, other] }: Operation): boolean {
  return one !== undefined && other !== undefined && sameExpression(one.node, other.node);
}

function isAbsent(guard: Guard, read: Operation): boolean {
  const { reads } = replyTrail(read);
  const isReply = (node: ts.Expression): boolean => reads.some((each) => unwrap(each) === unwrap(node));
  const presence = presenceOf(guard);
  if (presence) return !presence.isPresent && isReply(presence.subject);
  // `exists === 0`, `exists > 0`, `state === 'running'`
  const { condition, holds } = guard;
  if (!ts.isBinaryExpression(condition) || !isReply(condition.left)) return false;
  const other = condition.right.getText();
  const isEqual = operatorOf(condition) === '>' && other === '0' ? false : equalityOf(condition);
  if (isEqual === undefined || !/^(?:[01]|true|false|['"].*)$/.test(other)) return false;
  return /^(?:0|false)$/.test(other) === (isEqual === holds);
}

function isUnderLimit({ condition }: Guard, read: Operation): boolean {
  // `count && Number(count) >= most` is not split where it is false.
  const comparisons = findAll(condition, (node) => isBinary(node, ...ORDERINGS));
  return comparisons.some((node) => comesFrom(node, read.node));
}
