import { ts } from 'ts-morph';
import type { Analysis } from '../resolve/analysis';
import { type FunctionNode, methodCall, perNode, returnedExpressions, wrapped } from '../syntax/nodes';
import { referencesToName } from '../syntax/variables';
import { createFold } from './fold';
import { functionBehind } from './origins';
import { chained } from './step-forward';

export interface ListItem {
  node: ts.Expression;
  /** The callback of `map`, when that is what gives the item. */
  mapper?: FunctionNode;
}

/** The expressions that fill a list: its literal elements, the results of `map`, and what is pushed onto it. */
export function itemsOf(analysis: Analysis, list: ts.Expression): ListItem[] {
  const node = analysis.evaluator.definition(list);
  const known = knownItems.get(analysis) ?? new Map<ts.Node, ListItem[]>();
  if (!known.has(node)) knownItems.set(analysis, known.set(node, readItems(analysis, node)));
  return known.get(node) ?? [];
}

const knownItems = new WeakMap<Analysis, Map<ts.Node, ListItem[]>>();

function readItems(analysis: Analysis, node: ts.Expression): ListItem[] {
  const once = createFold<ListItem[]>([]);
  const expand = (element: ts.Expression): ListItem[] =>
    ts.isSpreadElement(element) ? visit(analysis.evaluator.definition(element.expression)) : [{ node: element }];
  const visit = (list: ts.Expression): ListItem[] =>
    once(list, () =>
      ts.isArrayLiteralExpression(list)
        ? [...new Set([...list.elements, ...pushedOnto(list)].flatMap(expand))]
        : mappedItems(analysis, list),
    );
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
  const uses = ts.isVariableDeclaration(parent) ? referencesToName(parent.name) : [];
  return uses.flatMap((use) => chained(use, 'push')?.arguments ?? []);
});
