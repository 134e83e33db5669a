import { ts } from 'ts-morph';
import { enclosingScope, isAssignment, isFunction, methodCall, perNode, wrapped } from '../syntax/nodes';
import { referencesToName } from '../syntax/variables';
import { callTaking, chained, passedTo, stepForward, targetOf } from './step-forward';

/** Where the result of a call goes. */
export interface Destination {
  /** The call with its `await`, casts, parentheses and `.catch(...)`. */
  expression: ts.Expression;
  isAwaited: boolean;
  /** Nobody can see the value: the expression is a statement of its own, or under `void`. */
  isDiscarded: boolean;
  isReturned: boolean;
  /** The variable, the pattern or the `.then` parameter that receives the settled value. */
  binding: ts.BindingName | undefined;
  /** Each place where the whole settled value is read: the uses of its variable, or else the awaited expression. */
  uses: ts.Expression[];
}

/** For a command in a batch, ask about the batch's `exec()` instead: the command's own call only gives the batch. */
export function destinationOf(call: ts.Expression): Destination {
  let promise = wrapped(call);
  for (let next; (next = chained(promise, 'catch', 'finally'));) promise = wrapped(next);
  const step = stepForward(promise);
  const isAwaited = step.kind === 'awaited';
  const expression = isAwaited ? wrapped(step.node) : promise;
  const { kind } = stepForward(expression);
  const target = isAwaited ? targetOf(expression) : thenParameter(expression);
  const binding = target && ts.isBindingName(target) ? target : undefined;
  return {
    expression,
    isAwaited,
    isDiscarded: kind === 'dropped',
    isReturned: kind === 'returned',
    binding,
    // Lazy, because a variable that is used again and again has many uses, and few callers want them.
    get uses() {
      return binding ? usesOf(binding) : isAwaited && kind !== 'dropped' ? [expression] : [];
    },
  };
}

/** The reads of a variable after the place where `name` gives it a value. A pattern has none. */
export function usesOf(name: ts.BindingName): ts.Identifier[] {
  const isRead = (use: ts.Identifier): boolean => !isAssignment(use.parent) || use.parent.left !== use;
  return referencesToName(name).filter((use) => use.pos >= name.end && isRead(use));
}

function thenParameter(expression: ts.Expression): ts.BindingName | undefined {
  const callback = chained(expression, 'then')?.arguments[0];
  return callback && isFunction(callback) ? callback.parameters[0]?.name : undefined;
}

/** Whether nobody looks at a call's result, also when it goes to `Promise.all` or comes from a `finally` callback. */
export function isIgnored(call: ts.CallExpression): boolean {
  const { isDiscarded, isReturned, expression } = destinationOf(call);
  const all = gatheringOf(expression)?.call;
  if (!all) return isDiscarded || (isReturned && isFinallyCallback(enclosingScope(call)));
  const pattern = destinationOf(all).binding;
  if (!pattern || !ts.isArrayBindingPattern(pattern)) return isIgnored(all);
  // After a spread or before a rest, places in the list and in the pattern do not match.
  return !hasSpread(pattern) && !hasSpread(expression.parent) && !receiverInList(call);
}

/** The name that gets a call's result in `const [a, b] = await Promise.all([...])`. */
export function receiverInList(call: ts.CallExpression): ts.BindingName | undefined {
  const gathering = gatheringOf(destinationOf(call).expression);
  const pattern = gathering && destinationOf(gathering.call).binding;
  const element = pattern && ts.isArrayBindingPattern(pattern) ? pattern.elements[gathering.index] : undefined;
  return element && ts.isBindingElement(element) ? element.name : undefined;
}

/** The `Promise.all` that an expression is listed in, and its place there. */
function gatheringOf(expression: ts.Expression): { call: ts.CallExpression; index: number } | undefined {
  const step = stepForward(expression);
  const call = step.kind === 'listed' ? passedTo(step.node, /^Promise\.all/) : undefined;
  return call && step.kind === 'listed' ? { call, index: step.index } : undefined;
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
