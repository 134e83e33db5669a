import { ts } from 'ts-morph';
import { functionName } from '../../flow/functions';
import { functionBehind } from '../../flow/origins';
import type { Creation } from '../../model/clients';
import type { RedisUsage } from '../../model/usage';
import { enclosingFunction, type FunctionNode } from '../../syntax/nodes';
import { usesOfClient } from './client-uses';

/** The user's own function that a call runs, when there is only one and it is not wrapped in another. */
export function calledFunction(usage: RedisUsage, call: ts.CallExpression): FunctionNode | undefined {
  const fn = functionBehind(usage, call.expression);
  return fn && functionName(fn) !== undefined ? fn : undefined;
}

/** Whether a call runs a factory that makes this client anew each time. */
export function makesAnew(usage: RedisUsage, call: ts.CallExpression, creation: Creation): boolean {
  const factory = calledFunction(usage, call);
  if (!factory || factory !== enclosingFunction(creation.node)) return false;
  // Behind a constant there may be `once(factory)`, whose type is the factory's own.
  if (ts.isCallExpression(usage.evaluator.definition(call.expression))) return false;
  const { isReturned, isExported, stores, passes } = usesOfClient(creation.node);
  return isReturned && !isExported && stores.length === 0 && passes.length === 0;
}
