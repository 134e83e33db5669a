import { ts } from 'ts-morph';
import { countEndedBy } from '../../flow/guards';
import type { Span } from '../../syntax/span';
import { inTextOrder, type TextEdit } from './edit';

/** Where one edit stands in the text before it is made, and in the text after. */
export interface Change {
  before: Span;
  after: Span;
}

export function changesOf(edits: readonly TextEdit[]): Change[] {
  let shift = 0;
  return inTextOrder(edits).map(({ start, end, text }) => {
    const after = { start: start + shift, end: start + shift + text.length };
    shift = after.end - end;
    return { before: { start, end }, after };
  });
}

/** The statements or class members that a span touches, in the innermost list that holds all of it. */
export function statementsIn(file: ts.SourceFile, span: Span): ts.Node[] {
  let list: readonly ts.Node[] = file.statements;
  for (let node: ts.Node | undefined = file; node; node = childAround(node, span)) {
    const own = listOf(node);
    if (own && own.pos <= span.start) list = own;
  }
  const touched: ts.Node[] = [];
  for (let at = countEndedBy(list, span.start), next = list[at]; next && next.getStart() < span.end; next = list[++at])
    touched.push(next);
  return touched;
}

function listOf(node: ts.Node): ts.NodeArray<ts.Node> | undefined {
  return ts.isClassLike(node) ? node.members : (node as Partial<ts.Block>).statements;
}

function childAround(node: ts.Node, { start, end }: Span): ts.Node | undefined {
  const holds = (child: ts.Node | undefined): ts.Node | undefined => {
    // A block's last character is its brace, which is not inside it.
    const limit = child && child.end - (ts.isBlock(child) || ts.isClassLike(child) ? 1 : 0);
    return limit !== undefined && end <= limit && child && child.getStart() <= start ? child : undefined;
  };
  return ts.forEachChild(node, holds, (children) => holds(children[countEndedBy(children, end - 1)]));
}
