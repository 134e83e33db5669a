import { ts } from 'ts-morph';
import { type FunctionNode, type Invocation, isFunction } from '../syntax/nodes';
import type { Declared, Resolver } from './resolved';
import { basesOf } from './members';

const MAX_BASES = 8;

/** The functions that a call or a construction runs. */
export function calleesOf(resolver: Resolver, call: Invocation): ts.SignatureDeclaration[] {
  const isConstruction = ts.isNewExpression(call) || call.expression.kind === ts.SyntaxKind.SuperKeyword;
  return resolver.valueOf(call.expression).flatMap((callee): ts.SignatureDeclaration[] => {
    if (callee.kind === 'function') return [callee.node];
    const isClass = isConstruction && (callee.kind === 'static' || callee.kind === 'instance');
    return isClass ? constructorOf(resolver, callee) : [];
  });
}

function constructorOf(resolver: Resolver, made: Declared, depth = 0): ts.ConstructorDeclaration[] {
  if (!ts.isClassLike(made.node) || depth > MAX_BASES) return [];
  const own = made.node.members.filter(ts.isConstructorDeclaration).filter(({ body }) => body);
  if (own.length > 0) return own;
  return basesOf(resolver, made).flatMap((base) =>
    base.kind === 'static' || base.kind === 'instance' ? constructorOf(resolver, base, depth + 1) : [],
  );
}

export function hasBody(fn: ts.Node): fn is FunctionNode {
  return isFunction(fn) && fn.body !== undefined;
}
