import { ts } from 'ts-morph';
import { callableAround, functionName, mentionsOf } from '../flow/functions';
import { perAnalysis, type SourceContext } from '../model/context';
import type { Operation } from '../model/operation';
import { shapeId } from '../model/sameness';
import type { StringPart } from '../resolve/value';
import { declaredName, type FunctionNode } from '../syntax/nodes';
import { variableOf } from '../syntax/variables';
import { callersOf } from './callers';
import { groupBy } from './lookups';
import { NAMES_A_PATTERN } from './vocabulary/data-names';

/** Whether a call is all that a method of a general wrapper does, and nothing in use calls that method. */
export function isInUnusedWrapperMethod(context: SourceContext, call: Operation): boolean {
  const fn = callableAround(call.node);
  if (!fn || !context.workspace || !wrapperMethods(context).has(fn)) return false;
  const owner = ownerOf(fn);
  const unused = new Set([fn]);
  for (const each of unused) {
    const mentions = mentionsOf(each).filter((mention) => mention !== call.node.expression);
    for (const use of [...mentions, ...callersOf(context, each)]) {
      // Only the wrapper's own methods may call it. Other code that nothing calls yet stays loud.
      const caller = callableAround(use);
      if (!caller || ts.isSourceFile(owner) || ownerOf(caller) !== owner || !isPlainMethod(caller)) return false;
      unused.add(caller);
    }
  }
  return true;
}

/** One that only passes a call on. A framework may call a method that has a decorator. */
function isPlainMethod(fn: FunctionNode): boolean {
  return ts.isMethodDeclaration(fn) && !ts.getDecorators(fn) && fn.body?.statements.length === 1;
}

function ownerOf(fn: FunctionNode): ts.Node {
  return ts.findAncestor(fn.parent, isOwner) ?? fn.getSourceFile();
}

/** The named functions that send one command on any key that they are given, where another stands beside them. */
const wrapperMethods = perAnalysis(({ usage }): Set<FunctionNode> => {
  const byFunction = groupBy(usage.calls, ({ node }) => [callableAround(node) ?? []].flat());
  const passesOn = ([only, ...others]: Operation[]): boolean =>
    !!only && others.length === 0 && only.keys.every(({ parts }) => isAnyKey(parts)) && !hasPattern(only);
  const methods = [...byFunction].flatMap(([fn, calls]) => (passesOn(calls) && functionName(fn) ? [fn] : []));
  const byOwner = groupBy(methods, (fn) => [ownerOf(fn)]);
  const hasKey = (fn: FunctionNode): boolean => byFunction.get(fn)?.[0]?.key !== undefined;
  return new Set([...byOwner.values()].filter((own) => own.length > 1 && own.some(hasKey)).flat());
});

function hasPattern({ command, args }: Operation): boolean {
  return command === 'KEYS' && args[0]?.value.kind === 'string' && !isAnyKey(args[0].value.parts);
}

/** A caller's whole key, perhaps behind the wrapper's prefix. */
function isAnyKey(parts: StringPart[]): boolean {
  const last = parts.at(-1);
  const parameter = typeof last === 'object' ? variableOf(last, ts.isParameter) : undefined;
  const name = (parameter && declaredName(parameter)) ?? '';
  return shapeId(parts) === undefined || name === 'key' || NAMES_A_PATTERN.test(name);
}

function isOwner(node: ts.Node): boolean {
  return ts.isClassLike(node) || ts.isObjectLiteralExpression(node) || ts.isSourceFile(node);
}
