import { ts } from 'ts-morph';
import { calledName, declaredName, enclosingScope, findOwn, isFunction, isInvocation, perNode } from './nodes';

/**
 * A name for a declaration or a call that holds no position, so that an edit elsewhere leaves it as it is:
 * its file, then a line for each function round it and one for itself.
 */
export type Slot = string;

export function slotOf(node: ts.Node): Slot {
  if (ts.isSourceFile(node)) return node.fileName;
  const scope = enclosingScope(node);
  return `${slotOf(scope)}\n${labelsIn(scope).byNode.get(node)}`;
}

export function fileOfSlot(slot: Slot): string {
  return slot.split('\n', 1)[0] ?? '';
}

/** Nothing when the tree has lost it. */
export function nodeAt(tree: ts.SourceFile, slot: Slot): ts.Node | undefined {
  let node: ts.Node | undefined = tree;
  for (const label of slot.split('\n').slice(1)) node = node && labelsIn(node).byLabel.get(label);
  return node;
}

const labelsIn = perNode((scope: ts.Node) => {
  const [byNode, byLabel, counts] = [new Map<ts.Node, string>(), new Map<string, ts.Node>(), new Map<string, number>()];
  for (const node of findOwn(scope, (each): each is ts.Node => each !== scope && hasSlot(each))) {
    const name = isInvocation(node) ? `${calledName(node)}()` : (declaredName(node) ?? declaredName(node.parent) ?? '');
    const count = counts.get(name) ?? 0;
    counts.set(name, count + 1);
    const label = `${name.replaceAll('\n', ' ')} ${count}`;
    byNode.set(node, label);
    byLabel.set(label, node);
  }
  return { byNode, byLabel };
});

export function hasSlot(node: ts.Node): boolean {
  return (
    isInvocation(node) ||
    isFunction(node) ||
    ts.isParameter(node) ||
    ts.isObjectLiteralExpression(node) ||
    ts.isClassLike(node) ||
    ts.isInterfaceDeclaration(node) ||
    ts.isTypeLiteralNode(node)
  );
}
