import type { ts } from 'ts-morph';
import { chainOf } from '../../flow/step-forward';
import { joinTrails, memberTrail, pastFallbacks, settledTrail, type Trail } from '../../flow/trail';
import type { Operation } from '../../model/operation';
import { perNode } from '../../syntax/nodes';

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
  const links = chainOf(run).slice(1);
  const start = links.findIndex(({ name }) => /^(?:multi|pipeline|batch)$/i.test(name));
  const startsEmpty = links[start]?.call.arguments.length === 0;
  const commands = startsEmpty ? links.slice(0, start).reverse() : [];
  return new Map(commands.map(({ call }, index) => [call, index]));
});
