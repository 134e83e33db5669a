import { ts } from 'ts-morph';
import { isPrivateFunction, mentionsOf } from '../flow/functions';
import { calleeName, contains, isAssignment, isFunction, isInvocation, methodCall, wrapped } from '../syntax/nodes';

/**
 * Where a call's failure ends up. A fix that removes or moves a failure also decides whether a `catch` runs.
 * `uncaught` is shown for every caller, and `leaves the file` for those that the file has.
 */
export type Failure = 'uncaught' | 'leaves the file' | 'may be caught';

export function failureOf(call: ts.Node): Failure {
  let leaves = false;
  const places = new Set([call]);
  for (const place of places) {
    let isPending = true;
    for (let node = place; !ts.isSourceFile(node); node = node.parent) {
      const { parent } = node;
      const isKept = isPending && (ts.isVariableDeclaration(parent) || isAssignment(parent));
      if (isKept || catches(parent, node)) return 'may be caught';
      if (ts.isAwaitExpression(parent)) isPending = false;
      if (!isFunction(parent)) continue;
      // A callback fails as a part of the call that it is given to.
      if (ts.isExpression(parent) && isInvocation(wrapped(parent).parent)) places.add(parent);
      else {
        leaves ||= !isPrivateFunction(parent);
        for (const mention of mentionsOf(parent)) places.add(mention);
        leaves ||= mentionsOf(parent).some((mention) => !ts.isCallExpression(mention.parent));
      }
      break;
    }
  }
  return leaves ? 'leaves the file' : 'uncaught';
}

function catches(outer: ts.Node, inner: ts.Node): boolean {
  if (ts.isTryStatement(outer)) return outer.tryBlock === inner && outer.catchClause !== undefined;
  if (!ts.isCallExpression(outer)) return false;
  if (!contains(outer.expression, inner)) return /^Promise\.(?:allSettled|any)$/.test(calleeName(outer));
  const name = methodCall(outer)?.name;
  return name === 'catch' || (name === 'then' && outer.arguments.length > 1);
}
