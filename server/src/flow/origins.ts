import { ts } from 'ts-morph';
import type { Analysis } from '../resolve/analysis';
import { fixedValue } from '../resolve/definitions';
import { only } from '../resolve/resolved';
import { type FunctionNode, isFunction, returnedExpressions, unwrap } from '../syntax/nodes';
import { variableOf } from '../syntax/variables';
import { isBinary } from './arithmetic';
import { convertedValue } from './conversions';
import { createFold } from './fold';
import { Walk } from './walk';

/** One way in which an expression hands on the value of others. Empty where it does not apply. */
export type Way = (node: ts.Expression, analysis: Analysis) => readonly ts.Expression[];

/** The ways that questions about a value choose from. */
export const THROUGH = {
  await: (node) => (ts.isAwaitExpression(node) ? [node.expression] : []),
  branches: (node) => (ts.isConditionalExpression(node) ? [node.whenTrue, node.whenFalse] : []),
  fallbacks: (node) => (isBinary(node, '??', '||') ? [node.left, node.right] : []),
  and: (node) => (isBinary(node, '&&') ? [node.right] : []),
  conversions: (node) => [convertedValue(node) ?? []].flat(),
  /** What a name or a member holds for good. */
  names(node, { evaluator }) {
    const declaration = evaluator.declarationOf(node);
    return [(declaration && fixedValue(declaration)) ?? []].flat();
  },
  /** What a parameter, or a part of a pattern, holds when it is given nothing. */
  defaults(node) {
    const declaration = variableOf(node);
    const hasDefault = declaration && (ts.isParameter(declaration) || ts.isBindingElement(declaration));
    return hasDefault && declaration.initializer ? [declaration.initializer] : [];
  },
  /** What a function of the user's returns. */
  calls(node, analysis) {
    const callee = ts.isCallExpression(node) ? functionBehind(analysis, node.expression) : undefined;
    return callee ? returnedExpressions(callee) : [];
  },
} satisfies Record<string, Way>;

export const CHOICES: Way[] = [THROUGH.branches, THROUGH.fallbacks];
export const RESULTS: Way[] = [THROUGH.names, THROUGH.await, THROUGH.branches, THROUGH.calls];

/** Where a value comes from directly, by the first of the ways that applies. */
export function stepBack(analysis: Analysis, node: ts.Expression, ways: Way[]): readonly ts.Expression[] {
  for (const way of ways) {
    const sources = way(node, analysis);
    if (sources.length > 0) return sources;
  }
  return [];
}

/** The expressions at which the steps back from a value end. */
export function originsOf(analysis: Analysis, expression: ts.Expression, ways = RESULTS): ts.Expression[] {
  const walk = new Walk<ts.Expression>();
  const origins: ts.Expression[] = [];
  walk.reach([unwrap(expression)]);
  walk.each((node) => {
    const sources = stepBack(analysis, node, ways);
    if (sources.length === 0) origins.push(node);
    walk.reach(sources.map(unwrap));
  });
  return origins;
}

/** The one expression that a value comes from, through constants and `await`. */
export function originOf(analysis: Analysis, expression: ts.Expression): ts.Expression {
  return originsOf(analysis, expression, [THROUGH.names, THROUGH.await])[0] ?? expression;
}

/** What a choice may give: both branches of `?:`, and the right side of `&&`. Anything else is its own one alternative. */
export function alternativesOf(analysis: Analysis, expression: ts.Expression): ts.Expression[] {
  return originsOf(analysis, expression, [THROUGH.branches, THROUGH.and]);
}

/**
 * Makes a question whose answer for an expression follows from the answers one step `behind` it.
 * Each expression is answered once. A cycle gives `unknown`.
 */
export function foldBack<T>(
  analysis: Analysis,
  unknown: T,
  answer: (node: ts.Expression, behind: (...ways: Way[]) => T[]) => T,
): (node: ts.Expression) => T {
  const once = createFold(unknown);
  return function fold(written): T {
    const node = unwrap(written);
    return once(node, () => answer(node, (...ways) => stepBack(analysis, node, ways).map(fold)));
  };
}

/** The one function of the user's that an expression is. */
export function functionBehind({ resolver }: Analysis, expression: ts.Expression): FunctionNode | undefined {
  const fn = only(resolver.valueOf(expression));
  return fn?.kind === 'function' && isFunction(fn.node) ? fn.node : undefined;
}
