import { ts } from 'ts-morph';
import type { SourceContext } from '../model/context';
import { calleesOf } from '../resolve/callees';
import type { FunctionNode } from '../syntax/nodes';

/** The calls of a function that the workspace shows. It parses other files, so it is for fixes. */
export function callersOf({ usage: { resolver } }: SourceContext, fn: FunctionNode): ts.CallExpression[] {
  return [...resolver.outside.possibleCalls(fn)]
    .filter(ts.isCallExpression)
    .filter((call) => calleesOf(resolver, call).includes(fn));
}
