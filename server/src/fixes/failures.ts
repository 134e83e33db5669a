import { ts } from 'ts-morph';
import { isPrivateFunction, mentionsOf } from '../flow/functions';
import { isTested } from '../flow/guards';
import { type Client, clientOption } from '../model/clients';
import type { SourceContext } from '../model/context';
import { callersOf } from '../patterns/callers';
import {
  calleeName,
  contains,
  type FunctionNode,
  isAssignment,
  isFunction,
  isInvocation,
  methodCall,
  wrapped,
} from '../syntax/nodes';
import { referencesTo } from '../syntax/references';
import { namedParts } from '../syntax/scopes';

/**
 * Where a call's failure ends up. A fix that removes or moves a failure also decides whether a `catch` runs.
 * `uncaught` is shown for every caller, and `leaves the file` for those that the file has.
 */
export type Failure = 'uncaught' | 'leaves the file' | 'may be caught';

export function failureOf(call: ts.Node): Failure {
  const { catchers, leaves } = followFailure(call, () => []);
  return catchers.length > 0 ? 'may be caught' : leaves ? 'leaves the file' : 'uncaught';
}

/** Whether any caller in the workspace may catch a call's failure, and go on. */
export function mayBeCaught(context: SourceContext, call: ts.Node): boolean {
  // After `main().catch(...)` there is nothing to go on with.
  const isLast = (catcher: ts.Node): boolean => ts.isCallExpression(catcher) && ts.isSourceFile(catcher.parent.parent);
  return !followFailure(call, (fn) => callersOf(context, fn)).catchers.every(isLast);
}

/** Whether the client, or a caller in the workspace, acts on which error a command fails with. */
export function isErrorToldApart(context: SourceContext, node: ts.Node, client: Client): boolean {
  if (client.creations.some((creation) => clientOption(creation, 'reconnectOnError'))) return true;
  return followFailure(node, (fn) => callersOf(context, fn)).catchers.some((catcher) => {
    const handler = ts.isCallExpression(catcher) ? catcher.arguments.at(-1) : undefined;
    const error = ts.isTryStatement(catcher)
      ? catcher.catchClause?.variableDeclaration
      : handler && isFunction(handler) && handler.parameters[0];
    return !!error && !namedParts(error).flatMap(referencesTo).every(isOnlyPassedOn);
  });
}

/** Whether an error is only thrown again, or handed to a call such as a logger's. */
function isOnlyPassedOn(use: ts.Node): boolean {
  const end = ts.findAncestor(use, (node) => ts.isStatement(node) || (ts.isExpression(node) && isTested(node)));
  return !!end && (ts.isThrowStatement(end) || (ts.isExpressionStatement(end) && !isAssignment(end.expression)));
}

/** The `try` statements and the calls that may catch it, and the variables that keep its promise. */
function followFailure(
  call: ts.Node,
  callersElsewhere: (fn: FunctionNode) => ts.Node[],
): { catchers: ts.Node[]; leaves: boolean } {
  const catchers: ts.Node[] = [];
  let leaves = false;
  const places = new Set([call]);
  for (const place of places) {
    let isPending = true;
    for (let node = place; !ts.isSourceFile(node); node = node.parent) {
      const { parent } = node;
      const isKept = isPending && (ts.isVariableDeclaration(parent) || isAssignment(parent));
      if (isKept || catches(parent, node)) catchers.push(parent);
      if (ts.isAwaitExpression(parent)) isPending = false;
      if (!isFunction(parent)) continue;
      // A callback fails as a part of the call that it is given to.
      if (ts.isExpression(parent) && isInvocation(wrapped(parent).parent)) places.add(parent);
      else {
        leaves ||= !isPrivateFunction(parent);
        for (const mention of [...mentionsOf(parent), ...callersElsewhere(parent)]) places.add(mention);
        leaves ||= mentionsOf(parent).some((mention) => !ts.isCallExpression(mention.parent));
      }
      break;
    }
  }
  return { catchers, leaves };
}

function catches(outer: ts.Node, inner: ts.Node): boolean {
  if (ts.isTryStatement(outer)) return outer.tryBlock === inner && outer.catchClause !== undefined;
  if (!ts.isCallExpression(outer)) return false;
  if (!contains(outer.expression, inner)) return /^Promise\.(?:allSettled|any)$/.test(calleeName(outer));
  const name = methodCall(outer)?.name;
  return name === 'catch' || (name === 'then' && outer.arguments.length > 1);
}
