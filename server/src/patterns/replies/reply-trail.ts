import type { ts } from 'ts-morph';
import { joinTrails, memberTrail, pastFallbacks, settledTrail, type Trail } from '../../flow/trail';
import type { Operation } from '../../model/operation';
import { methodCall, perNode, unwrap } from '../../syntax/nodes';

/** Where a command's reply goes, also by way of its batch. */
export function replyTrail(call: Operation): Trail {
  const { batch } = call;
  if (!batch) return settledTrail(call.node) ?? joinTrails([]);
  const [run] = batch.runs;
  const index = run && placesInChain(run).get(call.node);
  const replies = run && index !== undefined ? settledTrail(run) : undefined;
  if (!replies) return joinTrails([]);
  const reply = memberTrail(pastFallbacks(replies), (name) => name === String(index));
  return call.client.dialect.batchReplies === 'pairs' ? memberTrail(reply, (name) => name === '1') : reply;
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
