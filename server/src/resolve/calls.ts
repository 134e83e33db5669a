import { ts } from 'ts-morph';
import { calledName, calleeName, hasModifier, isFunction, methodCall, returnedExpressions } from '../syntax/nodes';
import { declarationOf } from '../syntax/scopes';
import { builtInCall, builtInConstruction, builtInMethod } from './built-ins';
import { importModule, requireModule } from './exports';
import {
  awaited,
  type Bindings,
  bindTypeArguments,
  elementOf,
  type ResolvedFunction,
  GAP,
  type Resolved,
  promiseOf,
  type Resolver,
  takeStep,
} from './resolved';
import { byTrust } from './stand-ins';
import { isConstructorFunction } from './this-owners';
import { annotationOf } from './types';

export function callValue(resolver: Resolver, call: ts.CallExpression, bindings?: Bindings): Resolved[] {
  const [first] = call.arguments;
  if (first && ts.isStringLiteralLike(first)) {
    if (calleeName(call) === 'require') return requireModule(resolver, first.text, call);
    if (call.expression.kind === ts.SyntaxKind.ImportKeyword)
      return promiseOf(resolver, call, bindings, () => importModule(resolver, first.text, call));
  }
  const method = methodCall(call);
  const builtIn =
    builtInCall(resolver, call, bindings) ??
    (method && builtInMethod(resolver, resolver.valueOf(method.receiver, bindings), method.name, call, bindings));
  if (builtIn) return builtIn;
  const callees = resolver.valueOf(call.expression, bindings);
  const isPackage = callees.some(({ kind }) => kind === 'external');
  if (isPackage && first && /^promisify(?:All)?$/.test(calledName(call))) return resolver.valueOf(first, bindings);
  const passed = isPackage ? passedThroughPackage(resolver, call, bindings) : [];
  return [...passed, ...callees.flatMap((callee) => resolver.resultOf(callee, call, bindings))];
}

/**
 * Packages are not read, but these names mean the same in all of them: `once(make)`, `remember(name, make)`,
 * and a container's `get<Redis>(token)` or `get(RedisService)`.
 */
function passedThroughPackage(resolver: Resolver, call: ts.CallExpression, bindings?: Bindings): Resolved[] {
  const name = calledName(call);
  const functionAt = (index: number): Resolved[] => {
    const make = call.arguments.length === index + 1 ? call.arguments[index] : undefined;
    return make ? resolver.valueOf(make, bindings).filter(({ kind }) => kind === 'function') : [];
  };
  if (/^(?:get|resolve|inject)$/.test(name)) return injected(resolver, call, bindings);
  if (name === 'remember') return functionAt(1).flatMap((make) => resolver.resultOf(make));
  return /^(?:once|memoize|cache)$/.test(name) ? functionAt(0) : [];
}

export function injected(resolver: Resolver, call: ts.CallExpression, bindings?: Bindings): Resolved[] {
  const [type, ...otherTypes] = call.typeArguments ?? [];
  if (type)
    return otherTypes.length === 0 ? resolver.typeOf(type, bindings).filter(({ kind }) => kind === 'external') : [];
  const [token] = call.arguments;
  if (!token || !ts.isIdentifier(token) || !/^[A-Z][a-z]/.test(token.text)) return [];
  return resolver.valueOf(token, bindings).flatMap((named): Resolved[] => {
    if (named.kind === 'static') return [{ kind: 'instance', node: named.node }];
    const isImport = named.kind === 'external' && (named.step?.kind ?? 'member') === 'member';
    return isImport ? [takeStep(named, { kind: 'instance' })] : [];
  });
}

export function constructedValue(resolver: Resolver, node: ts.NewExpression, bindings?: Bindings): Resolved[] {
  const { expression: callee } = node;
  if (ts.isIdentifier(callee) && !declarationOf(callee))
    return builtInConstruction(resolver, callee.text, node, bindings);
  return resolver.valueOf(callee, bindings).flatMap((made): Resolved[] => {
    // `new` on a factory gives what the factory returns.
    const isFactory = made.kind === 'external' && made.step?.kind === 'member' && /^create[A-Z]/.test(made.step.name);
    if (made.kind === 'external')
      return [takeStep(made, isFactory ? { kind: 'call', node } : { kind: 'instance', node })];
    if (made.kind === 'function' && isConstructorFunction(made.node)) return [{ kind: 'instance', node: made.node }];
    if (made.kind !== 'static') return GAP;
    const bound = bindTypeArguments(resolver, made.node, node.typeArguments, bindings);
    return [{ kind: 'instance', node: made.node, bindings: bound }];
  });
}

/** What calling `callee` gives. With no call, as for `ReturnType`, its parameters are left unbound. */
export function resultOf(
  resolver: Resolver,
  callee: Resolved,
  call?: ts.CallExpression,
  atCall?: Bindings,
): Resolved[] {
  if (callee.kind === 'external') return [takeStep(callee, { kind: 'call', node: call })];
  if (callee.kind !== 'function') return GAP;
  const { node } = callee;
  const bindings = call ? bindCall(resolver, callee, call, atCall) : callee.bindings;
  const type = annotationOf(node);
  const annotated = (): Resolved[] => (type ? resolver.typeOf(type, bindings) : []);
  const isAsync = hasModifier(node, ts.SyntaxKind.AsyncKeyword);
  // Following the results of all work to the callers of whatever it uses would read the whole application.
  const isWork = call?.arguments.some((each) => !ts.isLiteralExpression(each)) && (isAsync || resolver.isShared);
  const inside = isWork ? resolver.near : resolver;
  const returned = (): Resolved[] =>
    isFunction(node) && node.body && !node.asteriskToken
      ? returnedExpressions(node).flatMap((value) => inside.valueOf(value, bindings))
      : GAP;
  if (!isAsync) return byTrust(resolver, annotated, returned);
  return promiseOf(resolver, call ?? node, bindings, () => byTrust(resolver, () => awaited(annotated()), returned));
}

function bindCall(
  resolver: Resolver,
  callee: ResolvedFunction,
  call: ts.CallExpression,
  atCall?: Bindings,
): Bindings | undefined {
  const { node: owner } = callee;
  const bound =
    bindTypeArguments(resolver, owner, call.typeArguments, atCall)?.bound ?? new Map<ts.Node, () => Resolved[]>();
  for (const [index, parameter] of owner.parameters.entries()) {
    const argument = call.arguments[index];
    if (!argument || parameter.dotDotDotToken) continue;
    const passed = (): Resolved[] => resolver.valueOf(argument, atCall);
    bound.set(parameter, passed);
    for (const typeParameter of owner.typeParameters ?? []) {
      const inferred = parameter.type && infer(resolver, typeParameter.name.text, parameter.type, passed);
      if (inferred && !bound.has(typeParameter)) bound.set(typeParameter, inferred);
    }
  }
  return bound.size > 0 ? { owner, bound, outer: callee.bindings } : callee.bindings;
}

/** Finds the type parameter `name` in a parameter's type, and takes the same part of the argument. */
function infer(
  resolver: Resolver,
  name: string,
  type: ts.TypeNode,
  passed: () => Resolved[],
): (() => Resolved[]) | undefined {
  if (ts.isFunctionTypeNode(type)) {
    return infer(resolver, name, type.type, () => passed().flatMap((callee) => resolver.resultOf(callee)));
  }
  if (ts.isArrayTypeNode(type)) return infer(resolver, name, type.elementType, () => elementOf(passed()));
  if (ts.isUnionTypeNode(type)) return type.types.map((part) => infer(resolver, name, part, passed)).find(Boolean);
  if (!ts.isTypeReferenceNode(type) || !ts.isIdentifier(type.typeName)) return undefined;
  if (type.typeName.text === name) return passed;
  const [promised] = type.typeName.text === 'Promise' ? (type.typeArguments ?? []) : [];
  return promised && infer(resolver, name, promised, () => awaited(passed()));
}
