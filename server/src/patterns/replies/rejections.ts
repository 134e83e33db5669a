import { ts } from 'ts-morph';
import { callableAround } from '../../flow/functions';
import { callTaking, chained, passedTo, stepForward } from '../../flow/step-forward';
import type { SourceContext } from '../../model/context';
import { must } from '../../resolve/resolved';
import { listCalledBy } from '../../syntax/list-methods';
import { calledName, calleeName, enclosingFunction, isFunction, unwrap, wrapped } from '../../syntax/nodes';

/** Those that call a function and take no notice of its promise. */
const DROPS_RESULT = /^(?:forEach|set(?:Timeout|Interval|Immediate)|nextTick|on|once|addListener)$/;
/** The modules of `setTimeout` and `promisify`. */
const ONLY_WAITS = /^(?:node:)?(?:timers|util)\b/;

/** A promise with the `then` and `finally` calls that pass its rejection on. Nothing when one handles it. */
function stillRejecting(call: ts.CallExpression): ts.Expression | undefined {
  const promise = wrapped(call);
  const next = chained(promise, 'then', 'finally');
  if (next) return next.arguments.length > 1 ? undefined : stillRejecting(next);
  const step = stepForward(promise);
  if (step.kind === 'accessed') return undefined;
  const isMapped = step.kind === 'returned' && step.node && listCalledBy(step.node.parent, 'map');
  const list = step.kind === 'listed' ? step.node : isMapped ? (step.node?.parent as ts.Expression) : undefined;
  const all = list && passedTo(list, /^Promise\.all$/);
  return all ? stillRejecting(all) : promise;
}

/** The promise that nothing holds, when a call's rejection is left unhandled. */
export function floatingPromise(call: ts.CallExpression): ts.Expression | undefined {
  const promise = stillRejecting(call);
  return promise && isDropped(promise) ? promise : undefined;
}

/** Whether nothing gets an expression's value. */
export function isDropped(place: ts.Expression): boolean {
  const step = stepForward(place);
  if (step.kind === 'chosen') return isDropped(wrapped(step.node));
  if (step.kind !== 'returned') return step.kind === 'dropped';
  const taker = step.node && callTaking(step.node);
  if (!taker) return false;
  // The `forEach` of a stream or of a promise library is awaited, and waits in its turn.
  const name = calledName(taker);
  const isList = name === 'map' || name === 'forEach';
  return isList ? isDropped(wrapped(taker)) : DROPS_RESULT.test(name);
}

/** Whether the function round a call rejects when the call does. */
export function passesRejectionOn(call: ts.CallExpression): boolean {
  const promise = stillRejecting(call);
  const fn = promise && enclosingFunction(promise);
  if (!promise || !fn || fn !== callableAround(call) || fn.asteriskToken) return false;
  const { kind } = stepForward(promise);
  return kind === 'returned' || (kind === 'awaited' && catchAround(promise) === undefined);
}

/** The `catch` clause, in the same function, that gets what a node throws. */
export function catchAround(node: ts.Node): ts.CatchClause | undefined {
  const block = ts.findAncestor(node, (each) => {
    if (isFunction(each) || ts.isSourceFile(each)) return 'quit';
    return ts.isTryStatement(each.parent) && each.parent.tryBlock === each && each.parent.catchClause !== undefined;
  });
  return (block?.parent as ts.TryStatement | undefined)?.catchClause;
}

/** Whether an `await` is of work that fails in the normal course of things: a command, a request or a package's call. */
export function mayReject({ index, usage }: SourceContext, { expression }: ts.AwaitExpression): boolean {
  const call = unwrap(expression);
  if (!ts.isCallExpression(call) || /^(?:catch|then)$/.test(calledName(call))) return false;
  // A wrapper may catch the error.
  if (index.at(call)?.origin === 'direct' || calleeName(call) === 'fetch') return true;
  const callees = usage.resolver.valueOf(call.expression);
  return must(callees, (callee) => callee.kind === 'external' && !ONLY_WAITS.test(callee.specifier));
}
