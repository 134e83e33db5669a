import { ts } from 'ts-morph';
import type { Dialect } from '../clients/dialect';
import type { Evaluator } from '../resolve/evaluator';
import { accessedName, isAccess, isFunction, methodCall, perNode, unwrap } from '../syntax/nodes';
import { referencesTo } from '../syntax/references';
import { variableOf } from '../syntax/variables';

/** Whether a command's last argument is plainly a function. */
export function isCallback(evaluator: Evaluator, argument: ts.Expression, dialect: Dialect): boolean {
  const node = unwrap(argument);
  if (isFunction(node) || methodCall(node)?.name === 'bind') return true;
  const declaration = variableOf(node);
  if (declaration && holdsFunction(declaration)) return true;
  // Where callbacks are the only way to a reply, it pays to look into other files, and the usual names can be trusted.
  if (dialect.returnsPromises) return false;
  if (isAccess(node) && accessedName(node) === 'print') return true;
  const isUntyped = declaration && ts.isParameter(declaration) && !declaration.type;
  return (isUntyped && isNamedAsCallback(node)) || evaluator.evaluate(node).kind === 'function';
}

export function isNamedAsCallback(node: ts.Expression): boolean {
  return /^(?:cb|callback|done|next|fn)$/.test(node.getText());
}

const holdsFunction = perNode((declaration: ts.Node): boolean => {
  if (ts.isFunctionDeclaration(declaration)) return true;
  if (!ts.isParameter(declaration) && !ts.isVariableDeclaration(declaration)) return false;
  const { type, initializer } = declaration;
  if (type) return ts.isFunctionTypeNode(type) || /^(?:Function|[\w.]*Callback(?:<.*>)?)$/.test(type.getText());
  if (initializer) return isFunction(unwrap(initializer));
  return referencesTo(declaration).some((use) => ts.isCallExpression(use.parent) && use.parent.expression === use);
});
