import type { ts } from 'ts-morph';
import { commandsWhere, factsOf, takesPairs } from '../../commands/table';
import { certainTurns, loopsAround, loopVariable } from '../../flow/loops';
import type { Operation } from '../../model/operation';
import type { SourceContext } from '../../model/context';
import { partsOf } from '../../resolve/value';
import { contains } from '../../syntax/nodes';
import { isReassigned } from '../../syntax/references';
import { variableOf } from '../../syntax/variables';
import { leastElements } from '../lists/lists';
import type { Stored } from './stored-values';

const SHRINKS = commandsWhere(({ action }) => action === 'take' || action === 'remove');

/** How many elements one argument adds to a collection, at the least. */
export function elementsIn(context: SourceContext, { command }: Operation, { node, holds }: Stored): number {
  if (holds === 'value') return 1;
  const isObject = context.usage.evaluator.evaluate(node).kind === 'object';
  if (isObject) return holds === 'fields' ? leastElements(context, node) : 1;
  // A flat list gives a hash or a sorted set one element for every two.
  return Math.floor(leastElements(context, node) / (takesPairs(command) ? 2 : 1));
}

/** How often `for (let i = 0; i < 5000; i++)` adds to one key for certain. */
export function pushesInLoop({ usage, index }: SourceContext, call: Operation): number {
  const loop = loopsAround(call.node)[0]?.node;
  const [counter, { key }] = [loop && loopVariable(loop), call];
  if (!key || !loop || !counter) return 0;
  const isSameKey = key.parts.every((part) => typeof part === 'string' || isFixedDuring(loop, part));
  const isNewElement = factsOf(call.command).type === 'list' || isNamedBy(call, counter);
  const isCertain = isSameKey && isNewElement && index.onShape(key, SHRINKS).length === 0;
  return isCertain ? (certainTurns(usage, loop, call.node) ?? 0) : 0;
}

function isFixedDuring(loop: ts.Node, part: ts.Expression): boolean {
  const declaration = variableOf(part);
  return declaration !== undefined && !contains(loop, declaration) && !isReassigned(declaration);
}

/** Whether a set's member or a hash's field has the counter in its text, which makes each one new. */
function isNamedBy({ command, args }: Operation, counter: ts.VariableDeclaration): boolean {
  const member = args[command === 'ZADD' ? 2 : 1];
  const parts = member ? partsOf(member.value) : [];
  return parts.some((part) => typeof part !== 'string' && part.getText() === counter.name.getText());
}
