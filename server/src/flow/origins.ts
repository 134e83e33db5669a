import { ts } from 'ts-morph';
import type { Analysis } from '../resolve/analysis';
import { type FunctionNode, isFunction, methodCall, perNode, returnedExpressions, wrapped } from '../syntax/nodes';
import { referencesTo } from '../syntax/references';
import { declarationOf } from '../syntax/scopes';
import { chained } from './step-forward';

/** The expressions that a value may be the result of: through names, `await`, `?:` and the user's own functions. */
export function originsOf(analysis: Analysis, expression: ts.Expression): ts.Expression[] {
  const seen = new Set([analysis.evaluator.definition(expression)]);
  const origins: ts.Expression[] = [];
  for (const node of seen) {
    const alternatives = alternativesOf(analysis, node);
    if (alternatives.length === 0) origins.push(node);
    for (const alternative of alternatives) seen.add(analysis.evaluator.definition(alternative));
  }
  return origins;
}

function alternativesOf(analysis: Analysis, node: ts.Expression): ts.Expression[] {
  if (ts.isAwaitExpression(node)) return [node.expression];
  if (ts.isConditionalExpression(node)) return [node.whenTrue, node.whenFalse];
  const callee = ts.isCallExpression(node) ? functionBehind(analysis, node.expression) : undefined;
  return callee ? returnedExpressions(callee) : [];
}

/** The one function of the user's that an expression is. */
export function functionBehind({ resolver }: Analysis, expression: ts.Expression): FunctionNode | undefined {
  const [only, ...others] = resolver.valueOf(expression);
  return only?.kind === 'function' && others.length === 0 && isFunction(only.node) ? only.node : undefined;
}

export interface ListItem {
  node: ts.Expression;
  /** The callback of `map`, when that is what gives the item. */
  mapper?: FunctionNode;
}

/** The expressions that fill a list: its literal elements, the results of `map`, and what is pushed onto it. */
export function itemsOf(analysis: Analysis, list: ts.Expression): ListItem[] {
  const node = analysis.evaluator.definition(list);
  const seen = new Set<ts.Node>();
  const expand = (item: ListItem): ListItem[] =>
    ts.isSpreadElement(item.node) ? visit(analysis.evaluator.definition(item.node.expression)) : [item];
  const visit = (inner: ts.Expression): ListItem[] => {
    if (seen.has(inner)) return [];
    seen.add(inner);
    return ts.isArrayLiteralExpression(inner)
      ? [...inner.elements, ...pushedOnto(inner)].flatMap((element) => expand({ node: element }))
      : mappedItems(analysis, inner);
  };
  return visit(node);
}

function mappedItems(analysis: Analysis, node: ts.Expression): ListItem[] {
  const method = methodCall(node)?.name;
  const callback = method === 'map' || method === 'flatMap' ? (node as ts.CallExpression).arguments[0] : undefined;
  const mapper = callback && functionBehind(analysis, callback);
  return (mapper ? returnedExpressions(mapper) : [])
    .flatMap((result) => (method === 'flatMap' && ts.isArrayLiteralExpression(result) ? result.elements : [result]))
    .map((result) => ({ node: result, mapper }));
}

const pushedOnto = perNode((literal: ts.ArrayLiteralExpression): ts.Expression[] => {
  const { parent } = wrapped(literal);
  const declaration = ts.isVariableDeclaration(parent) && ts.isIdentifier(parent.name) && declarationOf(parent.name);
  return declaration ? referencesTo(declaration).flatMap((use) => chained(use, 'push')?.arguments ?? []) : [];
});

/** The one expression that a value comes from, through constants and `await`. */
export function originOf(analysis: Analysis, expression: ts.Expression): ts.Expression {
  const origin = analysis.evaluator.definition(expression);
  return ts.isAwaitExpression(origin) ? analysis.evaluator.definition(origin.expression) : origin;
}
