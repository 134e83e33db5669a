import { ts } from 'ts-morph';
import { isPrivateFunction, mentionsOf } from '../flow/functions';
import { chained } from '../flow/step-forward';
import type { Operation } from '../model/operation';
import { clientOption } from '../model/clients';
import { perAnalysis, type SourceContext } from '../model/context';
import { callersOf } from '../patterns/callers';
import { invocationsIn, isHarmless, visiblyWrites, writesElsewhere } from '../patterns/loops/harmless-work';
import { listCalledBy } from '../syntax/list-methods';
import { calleeName, contains, enclosingScope, type Invocation, perNode, wrapped } from '../syntax/nodes';
import { mayTouch } from './safety';

// What must hold before one command may become several round trips.

const MAX_CALLERS = 3;

/** Whether a helper that reads replies between its commands can stand in for a call. */
export function canTakeSteps(context: SourceContext, call: Operation, change: 'call' | 'command' = 'command'): boolean {
  const mapsReplies = clientOption(call.client.creation, 'commandOptions', 'typeMapping') !== undefined;
  return mayTouch(call, change) && !call.batch && !mapsReplies && !opensRawTransaction(context);
}

/** After a MULTI that is sent by itself, each reply on the connection is `QUEUED`. */
const opensRawTransaction = perAnalysis(
  ({ operations, file }) =>
    operations.some(({ command, form }) => command === 'MULTI' && form === 'raw') ||
    /\.multi\(\s*\{\s*pipeline:\s*false/.test(file.text),
);

/** Whether the file or a caller may send a write, or close the client, before the reply has come. That would land between the steps. */
export function mayBeOvertaken(context: SourceContext, call: Operation): boolean {
  const overtakes = (node: ts.CallExpression, isLeftRunning: boolean, depth: number): boolean => {
    const scope = enclosingScope(node);
    const { promise, siblings } = outermostPromise(node);
    const isAwaited = !isLeftRunning && ts.isAwaitExpression(promise.parent);
    const isReturned = !isLeftRunning && (ts.isReturnStatement(promise.parent) || promise.parent === scope);
    const meanwhile = [
      ...siblings.flatMap(invocationsIn),
      ...(isAwaited ? [] : isReturned ? cleanUpAfter(promise, scope) : callsAfter(promise, scope)),
    ];
    const writes = node.getSourceFile() === context.file ? visiblyWrites : writesElsewhere;
    if (meanwhile.some((other) => (depth === 0 ? !isHarmless(context, other) : writes(context, other)))) return true;
    if (ts.isSourceFile(scope) || depth === MAX_CALLERS) return false;

    const staysRunning = !isAwaited && !isReturned;
    const { parent } = scope;
    // The callback of a `map` runs as a part of its caller.
    if (ts.isCallExpression(parent) && listCalledBy(parent, 'map')) return overtakes(parent, staysRunning, depth);
    const callers = new Set([
      ...mentionsOf(scope).map((mention) => mention.parent),
      ...(isPrivateFunction(scope) ? [] : callersOf(context, scope)),
    ]);
    return [...callers].some((caller) => ts.isCallExpression(caller) && overtakes(caller, staysRunning, depth + 1));
  };
  // Any caller's SELECT would move the later steps to another database.
  return context.workspace?.sends('SELECT') === true || overtakes(call.node, false, 0);
}

/** The promise that waits for a call, through `.then` and `Promise.all`, and what is started beside it after the call. */
function outermostPromise(call: ts.CallExpression): { promise: ts.Expression; siblings: ts.Node[] } {
  const siblings: ts.Node[] = [];
  for (let promise = wrapped(call); ;) {
    const { parent } = promise;
    let outer: ts.Expression | undefined = chained(promise, 'then', 'catch', 'finally');
    if (ts.isArrayLiteralExpression(parent)) {
      siblings.push(...parent.elements.filter(({ pos }) => pos >= call.end));
      outer = parent;
    } else if (ts.isSpreadElement(parent) || ts.isConditionalExpression(parent)) outer = parent;
    else if (ts.isCallExpression(parent) && /^Promise\.all(?:Settled)?$/.test(calleeName(parent))) outer = parent;
    if (!outer) return { promise, siblings };
    promise = wrapped(outer);
  }
}

const invocationsOf = perNode(invocationsIn);

/** In a loop, the calls above a place come after it too. */
function callsAfter(promise: ts.Expression, scope: ts.Node): Invocation[] {
  const loop = ts.findAncestor(promise, (node) => (node === scope ? 'quit' : ts.isIterationStatement(node, false)));
  const from = loop?.pos ?? promise.end;
  return invocationsOf(scope).filter(
    (other) => other.end > from && !contains(promise, other) && enclosingScope(other) === scope,
  );
}

/** A `finally` block does not wait for a promise that is returned. */
function cleanUpAfter(promise: ts.Expression, scope: ts.Node): Invocation[] {
  const blocks: ts.Block[] = [];
  for (let node: ts.Node = promise; node !== scope; node = node.parent) {
    if (ts.isTryStatement(node) && node.finallyBlock && !contains(node.finallyBlock, promise))
      blocks.push(node.finallyBlock);
  }
  return blocks.flatMap(invocationsIn);
}
