import { ts } from 'ts-morph';
import type { SourceContext } from '../model/context';
import type { FunctionNode } from '../syntax/nodes';

/** The calls of a function that the workspace shows. It parses other files, so it is for fixes and for faults that have been found. */
export function callersOf({ usage }: SourceContext, fn: FunctionNode): ts.CallExpression[] {
  return usage.links.outside?.callsOf(fn).filter(ts.isCallExpression) ?? [];
}
