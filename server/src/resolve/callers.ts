import { ts } from 'ts-morph';
import { isInvocation, positionOf } from '../syntax/nodes';
import { referencesTo } from '../syntax/references';
import { isExported } from '../syntax/variables';
import { calleesOf } from './callees';
import { agreed, GAP, isKnown, memberOf, type Resolved, type Resolver } from './resolved';
import { isStandIn, narrowed } from './stand-ins';
import { annotationOf } from './types';

/** What the callers of a function pass for one of its parameters, unless its type says what it is. */
export function passedByCallers(resolver: Resolver, parameter: ts.ParameterDeclaration): Resolved[] {
  const annotation = resolver.outside && annotationOf(parameter);
  const type = annotation ? resolver.typeOf(annotation) : [];
  if (!isKnown(type)) return passedFor(resolver, parameter);
  return (isStandIn(resolver, type) && narrowed(resolver, passedFor(resolver, parameter))) || GAP;
}

/** A member of an object of options, with what callers put there when a hand-written type hides what is sought. */
export function narrowedOption(
  resolver: Resolver,
  declared: Resolved[],
  name: string,
  holder: () => ts.Node | undefined,
): Resolved[] {
  const parameter = resolver.outside && isStandIn(resolver, declared) ? holder() : undefined;
  if (!parameter || !ts.isParameter(parameter)) return declared;
  return narrowed(resolver, memberOf(resolver, passedFor(resolver, parameter), name)) ?? declared;
}

function passedFor(resolver: Resolver, parameter: ts.ParameterDeclaration): Resolved[] {
  if (!resolver.outside || parameter.dotDotDotToken) return GAP;
  // The parameter's own node has the answer with its default and its later values.
  return resolver.shared((each) => each.remembered(parameter.name, undefined, () => askCallers(each, parameter)));
}

function askCallers(resolver: Resolver, parameter: ts.ParameterDeclaration): Resolved[] {
  const position = positionOf(parameter);
  const passed = (resolver.outside?.callsOf(parameter.parent) ?? []).flatMap((call) => {
    const argument = call.arguments?.[position];
    return argument ? resolver.valueOf(argument) : [];
  });
  return agreed(resolver, isOnlyCalledHere(parameter.parent) ? passed : [...passed, ...GAP]);
}

/** Whether each use of a function, or of a constructor's class, is a plain call in its own file. */
function isOnlyCalledHere(fn: ts.SignatureDeclaration): boolean {
  const named = ts.isFunctionDeclaration(fn) ? fn : fn.parent;
  const isNamed =
    named === fn ||
    ts.isVariableDeclaration(named) ||
    (ts.isConstructorDeclaration(fn) && ts.isClassDeclaration(named));
  const isCall = (use: ts.Node): boolean =>
    isInvocation(use.parent) && use.parent.expression === use && !use.parent.arguments?.some(ts.isSpreadElement);
  return isNamed && !isExported(named) && referencesTo(named).every(isCall);
}

/** What a function that is handed a callback passes to it: `redis` in `const withClient = (use) => use(redis)`. */
export function passedToCallback(resolver: Resolver, callback: ts.Expression, index: number): Resolved[] {
  const { parent: call } = callback;
  if (!ts.isCallExpression(call) || !call.arguments.includes(callback)) return [];
  return calleesOf(resolver, call).flatMap((taker) => {
    const parameter = taker.parameters[call.arguments.indexOf(callback)];
    const calls = (parameter ? referencesTo(parameter) : []).flatMap(({ parent }, at, uses) =>
      ts.isCallExpression(parent) && parent.expression === uses[at] ? [parent] : [],
    );
    const resolved = calls.flatMap((each) => (each.arguments[index] ? resolver.valueOf(each.arguments[index]) : []));
    const isHandedOn = parameter !== undefined && calls.length < referencesTo(parameter).length;
    return agreed(resolver, isHandedOn ? [...resolved, ...GAP] : resolved);
  });
}
