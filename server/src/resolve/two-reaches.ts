import { ts } from 'ts-morph';
import { isAccess, isInvocation, unwrap } from '../syntax/nodes';
import type { Resolver } from './resolved';

/**
 * Following a parameter to its callers may read much of a workspace. So only the expressions that may lead to Redis
 * go to `far`, which does that, and all others to its `near`, for which such a parameter is a gap.
 */
export function byReach(far: Resolver, isFar: (node: ts.Node) => boolean): Resolver {
  const { near } = far;
  return { ...near, far, valueOf: (node, bindings) => (isFar(node) ? far : near).valueOf(node, bindings) };
}

/** An expression, then what it is a member or a call of, down to the name that it starts with. */
export function* chainUnder(expression: ts.Expression): Generator<ts.Expression> {
  for (let node: ts.Expression | undefined = expression; node;) {
    yield node;
    const inner: ts.Expression = unwrap(node);
    if (inner !== node) node = inner;
    else node = isAccess(node) || isInvocation(node) || ts.isAwaitExpression(node) ? node.expression : undefined;
  }
}
