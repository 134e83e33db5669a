import { ts } from 'ts-morph';
import type { ScatteredKeys } from '../../messages';
import type { Operation } from '../../model/operation';
import type { SourceContext } from '../../model/context';
import { boundName } from '../../resolve/declarations';
import { describeParts, partsOf } from '../../resolve/value';
import { unwrap } from '../../syntax/nodes';
import { isReassigned } from '../../syntax/references';
import { variableOf } from '../../syntax/variables';
import { routingOf } from './slots';

/** The keys that a call takes straight from KEYS or SCAN, when the pattern keeps them to no one slot. */
export function foundKeys(context: SourceContext, call: Operation): ScatteredKeys | undefined {
  const search = call.key && call.client.keyPrefix.length === 0 ? searchBehind(context, call.key.node) : undefined;
  const pattern = search?.command === 'KEYS' ? search.args[0] : search?.options.get('MATCH')?.argument;
  if (!pattern) return undefined;
  const parts = partsOf(pattern.value);
  const routing = routingOf(context, pattern.node, parts);
  return routing?.hashed.text.includes('*') ? { pattern: describeParts(parts) } : undefined;
}

/** The KEYS whose reply a list is, or the SCAN whose page it is. */
function searchBehind({ usage, index }: SourceContext, list: ts.Expression): Operation | undefined {
  const sentBy = (reply: ts.Expression | undefined, command: string): Operation | undefined => {
    const call = reply && ts.isAwaitExpression(reply) ? index.at(unwrap(reply.expression)) : undefined;
    return call?.command === command ? call : undefined;
  };
  const node = usage.evaluator.definition(list);
  const element = variableOf(node, ts.isBindingElement);
  if (!element || isReassigned(element)) return sentBy(node, 'KEYS');
  const pattern = element.parent;
  const isPage = ts.isArrayBindingPattern(pattern) ? pattern.elements[1] === element : boundName(element) === 'keys';
  return isPage ? sentBy(pattern.parent.initializer, 'SCAN') : undefined;
}
