import { ts } from 'ts-morph';
import { LIST_METHODS } from '../syntax/list-methods';
import { declaredName, methodCall, wrapped } from '../syntax/nodes';
import { passedToCallback } from './callers';
import { awaited, type Bindings, elementOf, isKnown, type Resolved, memberOf, type Resolver } from './resolved';
import { annotationOf, parameterOf } from './types';

/** A parameter with no annotation takes its type from the place where its function is written. */
export function contextualParameter(
  resolver: Resolver,
  parameter: ts.ParameterDeclaration,
  bindings?: Bindings,
): Resolved[] {
  const fn = parameter.parent;
  const index = fn.parameters.indexOf(parameter);
  if (ts.isMethodDeclaration(fn)) return parameterOf(resolver, expectedMember(resolver, fn, bindings), index);
  if (!ts.isArrowFunction(fn) && !ts.isFunctionExpression(fn)) return [];

  const { parent } = wrapped(fn);
  const method = methodCall(parent);
  if (method && index === 0 && (parent as ts.CallExpression).arguments[0] === wrapped(fn)) {
    const receivers = (): Resolved[] => resolver.valueOf(method.receiver, bindings);
    if (method.name === 'then') return awaited(receivers());
    const [, start] = (parent as ts.CallExpression).arguments;
    if (method.name === 'reduce' && start) return resolver.valueOf(start, bindings);
    if (LIST_METHODS.visit.includes(method.name)) {
      return receivers().flatMap((receiver) => (receiver.kind === 'map' ? receiver.content() : elementOf([receiver])));
    }
  }
  const declared = parameterOf(resolver, expectedAt(resolver, fn, bindings), index);
  return isKnown(declared) ? declared : passedToCallback(resolver, wrapped(fn), index);
}

/** The type that an expression's surroundings ask of it. A package's function stands for its own callback. */
function expectedAt(resolver: Resolver, node: ts.Expression, bindings?: Bindings): Resolved[] {
  const { parent } = node;
  if (ts.isAssertionExpression(parent) || ts.isSatisfiesExpression(parent))
    return resolver.typeOf(parent.type, bindings);
  if (ts.isParenthesizedExpression(parent)) return expectedAt(resolver, parent, bindings);
  if (ts.isPropertyAssignment(parent)) return expectedMember(resolver, parent, bindings);
  if (ts.isVariableDeclaration(parent) || ts.isPropertyDeclaration(parent)) {
    const type = annotationOf(parent);
    return type ? resolver.typeOf(type, bindings) : [];
  }
  if (!ts.isCallExpression(parent) || parent.expression === node) return [];
  const position = parent.arguments.indexOf(node);
  return resolver
    .valueOf(parent.expression, bindings)
    .flatMap((callee) => (callee.kind === 'external' ? [callee] : parameterOf(resolver, [callee], position)));
}

function expectedMember(
  resolver: Resolver,
  member: ts.PropertyAssignment | ts.MethodDeclaration,
  bindings?: Bindings,
): Resolved[] {
  const name = declaredName(member);
  if (name === undefined || !ts.isObjectLiteralExpression(member.parent)) return [];
  const owners = expectedAt(resolver, member.parent, bindings).filter(({ kind }) => kind !== 'external');
  return memberOf(resolver, owners, name);
}
