import { ts } from 'ts-morph';
import { isInvocation, positionOf } from '../syntax/nodes';
import { referencesTo } from '../syntax/references';
import { isExported } from '../syntax/variables';
import { calleesOf } from './callees';
import { agreed, GAP, type Meaning, type Resolver } from './meaning';

/** More callers than this would cost much, and tell nothing new. */
const MAX_CALLERS = 200;

const answers = new WeakMap<Resolver, Map<ts.Node, Meaning[]>>();

/** What the callers of a function pass for one of its parameters. */
export function passedByCallers(resolver: Resolver, parameter: ts.ParameterDeclaration): Meaning[] {
  if (parameter.dotDotDotToken || !resolver.outside.isHanded(parameter.parent, positionOf(parameter))) return GAP;
  // Functions that hand a value round in a ring would be asked about again on every way into the ring.
  const known = answers.get(resolver) ?? new Map<ts.Node, Meaning[]>();
  answers.set(resolver, known);
  const meanings = known.get(parameter) ?? resolver.shared(parameter, 'passed', (each) => askCallers(each, parameter));
  known.set(parameter, meanings);
  return meanings;
}

function askCallers(resolver: Resolver, parameter: ts.ParameterDeclaration): Meaning[] {
  const position = positionOf(parameter);
  const passed: ts.Expression[] = [];
  for (const call of resolver.outside.possibleCalls(parameter.parent)) {
    const argument = call.arguments?.[position];
    if (argument && calleesOf(resolver, call).includes(parameter.parent)) passed.push(argument);
    if (passed.length === MAX_CALLERS) break;
  }
  const meanings = passed.flatMap((argument) => resolver.valueOf(argument));
  const isAll = passed.length < MAX_CALLERS && isOnlyCalledHere(parameter.parent);
  return agreed(resolver, isAll ? meanings : [...meanings, ...GAP]);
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
export function passedToCallback(resolver: Resolver, callback: ts.Expression, index: number): Meaning[] {
  const { parent: call } = callback;
  if (!ts.isCallExpression(call) || !call.arguments.includes(callback)) return [];
  return calleesOf(resolver, call).flatMap((taker) => {
    const parameter = taker.parameters[call.arguments.indexOf(callback)];
    const calls = (parameter ? referencesTo(parameter) : []).flatMap(({ parent }, at, uses) =>
      ts.isCallExpression(parent) && parent.expression === uses[at] ? [parent] : [],
    );
    const meanings = calls.flatMap((each) => (each.arguments[index] ? resolver.valueOf(each.arguments[index]) : []));
    const isHandedOn = parameter !== undefined && calls.length < referencesTo(parameter).length;
    return agreed(resolver, isHandedOn ? [...meanings, ...GAP] : meanings);
  });
}
