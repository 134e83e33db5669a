import { ts } from 'ts-morph';
import { isFunction, methodCall, perNode, walk, wrapped } from '../syntax/nodes';
import { assignmentTo, isConstant, referencesTo } from '../syntax/references';
import { declarationOf } from '../syntax/scopes';
import { chained } from './step-forward';

/**
 * Every node in the file that may contribute to the value of some expressions: their own parts, and what their
 * variables were given by declaration, assignment, `push`, a loop or a callback. It enters no named function.
 * So `sourcesOf(argument).has(call.node)` asks whether an argument is made from a call's reply.
 */
export function sourcesOf(expressions: ts.Node | ts.Node[]): Set<ts.Node> {
  const sources = new Set<ts.Node>();
  const pending = [expressions].flat();
  for (let root = pending.pop(); root; root = pending.pop()) {
    walk(root, (node) => {
      if (sources.has(node)) return 'skip';
      sources.add(node);
      const isMemberName = ts.isPropertyAccessExpression(node.parent) && node.parent.name === node;
      const declaration = ts.isIdentifier(node) && !isMemberName ? declarationOf(node) : undefined;
      if (declaration && !sources.has(declaration)) {
        sources.add(declaration);
        pending.push(...valuesGivenTo(declaration));
      }
      return undefined;
    });
  }
  return sources;
}

const valuesGivenTo = perNode((declaration: ts.Node): ts.Node[] => {
  const root = ts.isBindingElement(declaration) ? ts.walkUpBindingElementsAndPatterns(declaration) : declaration;
  if (!ts.isVariableDeclaration(root) && !ts.isParameter(root)) return [];
  const later = referencesTo(declaration).flatMap((use) => [
    ...(isConstant(declaration) ? [] : [assignmentTo(use)?.right ?? []].flat()),
    ...(chained(wrapped(use), 'push', 'unshift', 'add')?.arguments ?? []),
  ]);
  const initializer = root.initializer && !isFunction(root.initializer) ? root.initializer : undefined;
  return [initializer, supplierOf(root), ...later].filter((node) => node !== undefined);
});

/** What a loop iterates over, or the receiver of the method that a callback is passed to. */
function supplierOf(declaration: ts.VariableDeclaration | ts.ParameterDeclaration): ts.Node | undefined {
  const owner = declaration.parent.parent;
  if (ts.isParameter(declaration)) return methodCall(owner)?.receiver;
  return ts.isForOfStatement(owner) || ts.isForInStatement(owner) ? owner.expression : undefined;
}
