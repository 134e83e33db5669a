import { ts } from 'ts-morph';
import { statementOf } from '../../flow/guards';
import { pastRunners } from '../../flow/runners';
import { chainOf } from '../../flow/step-forward';
import { joinTrails, memberTrail, pastFallbacks, settledTrail, type Trail } from '../../flow/trail';
import type { Operation } from '../../model/operation';
import { contains, methodCall, perNode, unwrap } from '../../syntax/nodes';
import { isConstant, referencesTo } from '../../syntax/references';
import { variableOf } from '../../syntax/variables';

const OPENS_BATCH = /^(?:multi|pipeline|batch)$/i;

/** The call whose result is a command's reply: its own, or that of a helper that only runs it. */
export function replyCall({ node, args: [first] }: Operation): ts.CallExpression {
  return first ? pastRunners(first.evaluator.resolver, node) : node;
}

/** Where a command's reply goes, also by way of its batch. */
export function replyTrail(call: Operation): Trail {
  const { batch } = call;
  if (!batch) return settledTrail(replyCall(call)) ?? joinTrails([]);
  const [run] = batch.runs;
  const index = run && placesInBatch(run).get(call.node);
  const replies = run && index !== undefined ? settledTrail(run) : undefined;
  if (!replies) return joinTrails([]);
  const reply = memberTrail(pastFallbacks(replies), (name) => name === String(index));
  return call.client.dialect.batchReplies === 'pairs' ? memberTrail(reply, (name) => name === '1') : reply;
}

/** Each command's place among the replies, as far as it is certain. */
const placesInBatch = perNode((run: ts.CallExpression): Map<ts.Node, number> => {
  const links = linksBefore(run);
  const start = links.findLastIndex(({ name }) => OPENS_BATCH.test(name));
  const commands = links[start]?.call.arguments.length === 0 ? links.slice(start + 1) : [];
  return new Map(commands.map(({ call }, index) => [call, index]));
});

/** The calls that lead to `exec()`, in order: in its own chain, and in the statements that fill a constant's batch. */
function linksBefore(run: ts.CallExpression): ReturnType<typeof chainOf> {
  const own = chainOf(run).reverse();
  const variable = variableOf(rootOfChain(run), ts.isVariableDeclaration);
  const block = variable && statementOf(variable)?.parent;
  const links = variable?.initializer && isConstant(variable) ? chainOf(variable.initializer).reverse() : [];
  if (!variable || links.length === 0 || own.some(({ name }) => OPENS_BATCH.test(name))) return own.slice(0, -1);
  for (const use of referencesTo(variable)) {
    if (contains(run, use)) return [...links, ...own.slice(0, -1)];
    const statement = statementOf(use);
    const chain =
      statement && statement.parent === block && ts.isExpressionStatement(statement) && statement.expression;
    // A branch, a loop or a helper may queue any number of commands.
    if (!chain || rootOfChain(chain) !== use) break;
    links.push(...chainOf(chain).reverse());
  }
  return links;
}

function rootOfChain(node: ts.Expression): ts.Expression {
  const first = chainOf(node).at(-1)?.call;
  return unwrap((first && methodCall(first)?.receiver) ?? node);
}
