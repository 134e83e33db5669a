import { ts } from 'ts-morph';
import { callableAround } from '../../flow/functions';
import { stepForward } from '../../flow/step-forward';
import { pastFallbacks, type Trail } from '../../flow/trail';
import type { Operation } from '../../model/operation';
import { isBinary } from '../../flow/arithmetic';
import { returnedExpressions, unwrap } from '../../syntax/nodes';
import { replyTrail } from './reply-trail';

/** One of the calls by which a command is reached, with where its result goes. */
interface Level {
  call: ts.CallExpression;
  trail: Trail;
  /** The expressions that are that result, or its promise. */
  places: Set<ts.Node>;
}

/** From the call that names the command, or that asks a cache library, out to the one in this file. */
export function replyLevels(operation: Operation): Level[] {
  const { node, via, cache, batch } = operation;
  // A library's last hop is where its cache is made.
  const hops = (cache ? via.slice(0, -1) : via).map((hop) => hop.node);
  const calls = [node, ...hops].filter(ts.isCallExpression).reverse();
  return calls.map((call, level) => {
    const queuedOn = level === 0 ? batch : undefined;
    const trail = replyTrail({ ...operation, node: call, batch: queuedOn });
    return { call, trail, places: new Set([...trail.reads.map(unwrap), ...(queuedOn ? [] : [call])]) };
  });
}

/** Where the result of an operation's call in this file goes. */
export function resultTrail(operation: Operation): Trail {
  return replyTrail(operation.via.length > 0 ? { ...operation, batch: undefined } : operation);
}

/** Whether every wrapper does nothing with the reply but return it, and otherwise gives only an empty list or object. */
export function isReplyUntouched(operation: Operation): boolean {
  const { origin, sentAs = origin, batch, via, inWrapper } = operation;
  if (sentAs !== 'direct' && sentAs !== 'alias') return false;
  if (via.length === 0) return true;
  // A factory's call gives the function that will send the command, and runs no wrapper yet.
  return !batch && inWrapper !== undefined && replyLevels(operation).slice(0, -1).every(isOnlyReturned);
}

function isOnlyReturned({ call, trail, places }: Level): boolean {
  const isEmpty = (node: ts.Expression): boolean => /^(?:\[\s*\]|\{\s*\})$/.test(unwrap(node).getText());
  const isReply = (written: ts.Expression): boolean => {
    const node = unwrap(written);
    return isBinary(node, '??', '||') ? isReply(node.left) && isEmpty(node.right) : places.has(node);
  };
  const fn = callableAround(call);
  const results = fn ? returnedExpressions(fn).filter((result) => !isEmpty(result)) : [];
  return (
    !ts.isOptionalChain(call) &&
    results.length > 0 &&
    results.every(isReply) &&
    pastFallbacks(trail).reads.every((read) => stepForward(read).kind === 'returned')
  );
}
