import { ts } from 'ts-morph';
import { callableAround, functionName, mentionsOf } from '../flow/functions';
import { perAnalysis, type SourceContext } from '../model/context';
import type { Operation } from '../model/operation';
import { shapeId } from '../model/sameness';
import type { FunctionNode } from '../syntax/nodes';
import { callersOf } from './callers';
import { groupBy } from './lookups';

/** Whether a call is all that a method of a general wrapper does, and nothing calls that method. */
export function isInUnusedWrapperMethod(context: SourceContext, call: Operation): boolean {
  const fn = callableAround(call.node);
  if (!fn || !context.workspace || !wrapperMethods(context).has(fn)) return false;
  return mentionsOf(fn).every((mention) => mention === call.node.expression) && callersOf(context, fn).length === 0;
}

/** The named functions that send one command on any key that they are given, where another stands beside them. */
const wrapperMethods = perAnalysis(({ usage }): Set<FunctionNode> => {
  const byFunction = groupBy(usage.calls, ({ node }) => [callableAround(node) ?? []].flat());
  const passesOn = ([only, ...others]: Operation[]): boolean =>
    !!only && others.length === 0 && only.keys.every(({ parts }) => shapeId(parts) === undefined) && !hasPattern(only);
  const methods = [...byFunction].flatMap(([fn, calls]) => (passesOn(calls) && functionName(fn) ? [fn] : []));
  const byOwner = groupBy(methods, (fn) => [ts.findAncestor(fn.parent, isOwner)]);
  const hasKey = (fn: FunctionNode): boolean => byFunction.get(fn)?.[0]?.key !== undefined;
  return new Set([...byOwner.values()].filter((own) => own.length > 1 && own.some(hasKey)).flat());
});

function hasPattern({ command, args }: Operation): boolean {
  return command === 'KEYS' && args[0]?.value.kind === 'string' && shapeId(args[0].value.parts) !== undefined;
}

function isOwner(node: ts.Node): boolean {
  return ts.isClassLike(node) || ts.isObjectLiteralExpression(node) || ts.isSourceFile(node);
}
