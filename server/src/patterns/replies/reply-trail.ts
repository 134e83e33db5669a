import { ts } from 'ts-morph';
import { chained, destinationOf } from '../../flow/destinations';
import {
  elementTrail,
  joinTrails,
  memberTrail,
  parameterTrail,
  passedTo,
  pastFallbacks,
  type Trail,
  trailOf,
} from '../../flow/trail';
import type { RedisCall } from '../../model/call';
import { methodCall, perNode, unwrap } from '../../syntax/nodes';

/** Where a command's reply goes, also by way of its batch. */
export function replyTrail(call: RedisCall): Trail {
  const { batch } = call;
  if (!batch) return settledTrail(call.node) ?? joinTrails([]);
  const [run] = batch.runs;
  const index = run && placesInChain(run).get(call.node);
  const replies = run && index !== undefined ? settledTrail(run) : undefined;
  if (!replies) return joinTrails([]);
  const reply = memberTrail(pastFallbacks(replies), (name) => name === String(index));
  return call.client.dialect.batchReplies === 'pairs' ? memberTrail(reply, (name) => name === '1') : reply;
}

/**
 * Where the result of a call goes: through `await`, `then`, `Promise.all` or a Node-style callback.
 * Nothing when its promise is handed on.
 */
export function settledTrail(call: ts.CallExpression): Trail | undefined {
  const viaCallback = parameterTrail(call.arguments.at(-1), 1);
  if (viaCallback) return viaCallback;
  const { expression, isAwaited, isDiscarded } = destinationOf(call);
  if (isDiscarded) return joinTrails([]);
  if (isAwaited) return trailOf(expression);
  const trails = trailOf(expression).reads.map(settle);
  return trails.every((trail) => trail !== undefined) ? joinTrails(trails) : undefined;
}

function settle(promise: ts.Expression): Trail | undefined {
  const { parent } = promise;
  if (ts.isAwaitExpression(parent)) return trailOf(parent);
  if (ts.isArrayLiteralExpression(parent)) {
    const index = parent.elements.indexOf(promise);
    const all = parent.elements.slice(0, index).some(ts.isSpreadElement) ? undefined : settledTogether(parent);
    return all && memberTrail(all, (name) => name === String(index));
  }
  if (ts.isArrowFunction(parent)) {
    const all = methodCall(parent.parent)?.name === 'map' && settledTogether(parent.parent as ts.CallExpression);
    return all ? elementTrail(all) : undefined;
  }
  return parameterTrail(chained(promise, 'then')?.arguments[0], 0);
}

/** The results of `Promise.all(promises)`, unless they are handed on whole. */
function settledTogether(promises: ts.Expression): Trail | undefined {
  const all = passedTo(promises, /^Promise\.all$/);
  const trail = all && settledTrail(all);
  const isTakenApart = ({ parent }: ts.Node): boolean =>
    ts.isElementAccessExpression(parent) || ts.isPropertyAccessExpression(parent) || ts.isForOfStatement(parent);
  return trail && (trail.reads.length === 0 || trail.reads.some(isTakenApart)) ? trail : undefined;
}

/** Each command's place among the replies. It is certain only when the batch is one chain from start to `exec()`. */
const placesInChain = perNode((run: ts.CallExpression): Map<ts.Node, number> => {
  const links: ts.Node[] = [];
  for (let method = methodCall(run); method; method = methodCall(unwrap(method.receiver))) {
    const link = unwrap(method.receiver);
    if (/^(?:multi|pipeline|batch)$/i.test(methodCall(link)?.name ?? '')) {
      const hasOwnCommands = (link as ts.CallExpression).arguments.length > 0;
      return new Map(hasOwnCommands ? [] : links.reverse().map((each, index) => [each, index]));
    }
    links.push(link);
  }
  return new Map();
});
