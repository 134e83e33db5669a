import { ts } from 'ts-morph';
import { destinationOf } from '../flow/destinations';
import { countEndedBy } from '../flow/guards';
import type { RedisCall } from '../model/call';
import { callTaking } from '../patterns/caching/value-origins';
import { calleeName, enclosingScope, methodCall, perNode } from '../syntax/nodes';
import { isReplaceable } from './safety';

/** Whether a call is replaceable, and spells out each of its arguments, so that a fix can pick among them. */
export function isPlainMethod(call: RedisCall): boolean {
  const isSpeltOut = !call.hasUnknownOptions && !call.node.arguments.some(ts.isSpreadElement);
  return isReplaceable(call) && call.form === 'method' && isSpeltOut;
}

/** Whether nobody looks at a call's reply, also when it goes to `Promise.all` or comes from a `finally` callback. */
export function isIgnored(call: ts.CallExpression): boolean {
  const { isDiscarded, isReturned, expression } = destinationOf(call);
  const gathering = gatheringOf(expression);
  if (!gathering) return isDiscarded || (isReturned && isFinallyCallback(enclosingScope(call)));
  const pattern = destinationOf(gathering.call).binding;
  if (!pattern || !ts.isArrayBindingPattern(pattern)) return isIgnored(gathering.call);
  // After a spread or before a rest, places in the list and in the pattern do not match.
  return !hasSpread(pattern) && !hasSpread(expression.parent) && !receiverInList(call);
}

/** The name that gets a call's reply in `const [a, b] = await Promise.all([...])`. */
export function receiverInList(call: ts.CallExpression): ts.BindingName | undefined {
  const gathering = gatheringOf(destinationOf(call).expression);
  const pattern = gathering && destinationOf(gathering.call).binding;
  const element = pattern && ts.isArrayBindingPattern(pattern) ? pattern.elements[gathering.index] : undefined;
  return element && ts.isBindingElement(element) ? element.name : undefined;
}

/** The `Promise.all` that an expression is listed in, and its place there. */
function gatheringOf(expression: ts.Expression): { call: ts.CallExpression; index: number } | undefined {
  const list = expression.parent;
  if (!ts.isArrayLiteralExpression(list) || !ts.isCallExpression(list.parent)) return undefined;
  const index = countEndedBy(list.elements, expression.pos);
  return calleeName(list.parent).startsWith('Promise.all') ? { call: list.parent, index } : undefined;
}

const hasSpread = perNode(
  (list: ts.Node): boolean =>
    ts.forEachChild(list, (item) => ts.isSpreadElement(item) || (ts.isBindingElement(item) && !!item.dotDotDotToken)) ??
    false,
);

export function isFinallyCallback(fn: ts.Node): boolean {
  const call = callTaking(fn);
  return call !== undefined && methodCall(call)?.name === 'finally';
}
