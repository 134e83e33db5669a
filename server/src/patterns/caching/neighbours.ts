import { ts } from 'ts-morph';
import { countEndedBy } from '../../flow/guards';
import type { Operation } from '../../model/operation';
import { REACH } from '../../model/call-index';
import { enclosingFunction, enclosingScope, findAll, perNode } from '../../syntax/nodes';

/** The functions round a node, innermost first. For top-level code, the file. */
export function scopesAround(node: ts.Node): ts.Node[] {
  const scopes: ts.Node[] = [];
  for (let fn = enclosingFunction(node); fn; fn = enclosingFunction(fn)) scopes.push(fn);
  return scopes.length > 0 ? scopes : [node.getSourceFile()];
}

/** The next few `return` statements after a call, in its function or the callbacks of that. */
export function returnsAfter({ node, name }: Operation): ts.ReturnStatement[] {
  const all = returnsIn(enclosingScope(node));
  const first = countEndedBy(all, name.end);
  return all.slice(first, first + REACH).filter(({ pos }) => pos >= name.end);
}

const returnsIn = perNode((scope: ts.Node) => findAll(scope, ts.isReturnStatement).sort((a, b) => a.end - b.end));
