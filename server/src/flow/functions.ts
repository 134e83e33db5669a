import { ts } from 'ts-morph';
import {
  accessedName,
  declaredName,
  enclosingFunction,
  type FunctionNode,
  hasModifier,
  isAccess,
  isAssignment,
  isInvocation,
  perNode,
  wrapped,
} from '../syntax/nodes';
import { accessesNamed, referencesTo } from '../syntax/references';
import { isExported } from '../syntax/variables';

/** The declaration or the assignment that gives a function its name. A callback has none. */
function namingNode(fn: FunctionNode): ts.Node | undefined {
  if (!ts.isExpression(fn)) return fn;
  const { parent } = wrapped(fn);
  const isNamed =
    ts.isVariableDeclaration(parent) || ts.isPropertyDeclaration(parent) || ts.isPropertyAssignment(parent);
  return isNamed || isAssignment(parent) || ts.isExportAssignment(parent) ? parent : undefined;
}

/** The name that a function goes by: its own, or that of the variable or the member that holds it. */
export function functionName(fn: FunctionNode): string | undefined {
  const node = namingNode(fn);
  if (!node) return undefined;
  if (ts.isConstructorDeclaration(node)) return 'constructor';
  if (isAssignment(node)) return isAccess(node.left) ? accessedName(node.left) : node.left.getText();
  return declaredName(node) ?? 'default';
}

/** The places in a function's own file that call it or pass it on. */
export const mentionsOf = perNode((fn: FunctionNode): ts.Expression[] => {
  const node = namingNode(fn);
  if (!node) return [];
  if (ts.isVariableDeclaration(node) || ts.isFunctionDeclaration(node)) return referencesTo(node);
  return accessesNamed(fn.getSourceFile(), functionName(fn) ?? '').filter((access) => access.parent !== node);
});

/** Whether `mentionsOf` finds every use of a function. */
export function isPrivateFunction(fn: FunctionNode): boolean {
  const node = namingNode(fn);
  if (!node) return false;
  if (ts.isClassElement(node))
    return hasModifier(node, ts.SyntaxKind.PrivateKeyword) || (functionName(fn) ?? '').startsWith('#');
  const isLocal = ts.isVariableDeclaration(node) || ts.isFunctionDeclaration(node);
  return isLocal && !isExported(node);
}

/** The function whose call runs a node. A callback runs as part of the function that passes it. */
export function callableAround(node: ts.Node): FunctionNode | undefined {
  const fn = enclosingFunction(node);
  return fn && ts.isExpression(fn) && isInvocation(wrapped(fn).parent) ? callableAround(fn) : fn;
}
