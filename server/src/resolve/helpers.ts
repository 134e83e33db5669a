import { ts } from 'ts-morph';
import {
  declaredName,
  type FunctionNode,
  isFunction,
  isOwnField,
  isAccess,
  methodCall,
  positionOf,
  unwrap,
  wrapped,
} from '../syntax/nodes';
import { referencesTo } from '../syntax/references';
import { calleesOf, hasBody } from './callees';
import { contractOf, implementationsOf } from './implementations';
import type { Resolver } from './resolved';

/** The one function that a call runs, also behind an interface or on an object that a constructor is handed. */
export function helperOf(resolver: Resolver, call: ts.CallExpression): FunctionNode | undefined {
  const callees = calleesOf(resolver, call);
  const [helper, ...others] = callees.some(hasBody) ? callees.filter(hasBody) : fromAfar(resolver, call, callees);
  return others.length === 0 ? helper : undefined;
}

function fromAfar({ far }: Resolver, call: ts.CallExpression, signatures: ts.SignatureDeclaration[]): FunctionNode[] {
  const outside = far?.outside;
  if (!far || !outside) return [];
  if (signatures.length > 0) {
    const bodies = signatures.flatMap((signature) => {
      const files = outside.filesImplementing(declaredName(contractOf(signature)) ?? '');
      return files.length === 1 ? implementationsOf(far.near, signature, files) : [];
    });
    return [...new Set(bodies)];
  }
  const { name = '', receiver } = methodCall(call) ?? {};
  const field = receiver && unwrap(receiver);
  // Only a field is worth following to its callers, and not for a method that texts and lists have.
  const isInjected =
    field && isAccess(field) && isOwnField(field) && !(name in String.prototype || name in Array.prototype);
  return isInjected ? [...new Set(calleesOf(far, call).filter(hasBody))] : [];
}

/** Where a callback gets a parameter from: the call that is given it, that call's function, and its one use there. */
export function handedTo(
  resolver: Resolver,
  parameter: ts.ParameterDeclaration,
): { call: ts.CallExpression; taker: FunctionNode; argument: ts.Expression } | undefined {
  const { parent: fn } = parameter;
  const callback = isFunction(fn) && ts.isExpression(fn) && !parameter.dotDotDotToken ? wrapped(fn) : undefined;
  const call = callback?.parent;
  if (!callback || !call || !ts.isCallExpression(call) || !call.arguments.includes(callback)) return undefined;
  const [taker, ...others] = calleesOf(resolver, call).filter(hasBody);
  const taken = taker?.parameters.find((each) => positionOf(each) === call.arguments.indexOf(callback));
  const [use, ...otherUses] = taken && others.length === 0 ? referencesTo(taken) : [];
  if (!taker || !use || otherUses.length > 0 || !ts.isCallExpression(use.parent) || use.parent.expression !== use)
    return undefined;
  const given = use.parent.arguments;
  const argument = given.some(ts.isSpreadElement) ? undefined : given[positionOf(parameter)];
  return argument && { call, taker, argument };
}
