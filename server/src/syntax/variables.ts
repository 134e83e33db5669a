import { ts } from 'ts-morph';
import { referencesTo } from './references';
import { declarationOf } from './scopes';

export type Variable = ts.VariableDeclaration | ts.ParameterDeclaration | ts.BindingElement;

export function isVariable(node: ts.Node): node is Variable {
  return ts.isVariableDeclaration(node) || ts.isParameter(node) || ts.isBindingElement(node);
}

/** The declaration of a plain name. Nothing for any other node, or for a declaration that is not of the given kind. */
export function variableOf<T extends ts.Node = ts.Node>(
  node: ts.Node | undefined,
  isOfKind?: (declaration: ts.Node) => declaration is T,
): T | undefined {
  const declaration = node && ts.isIdentifier(node) ? declarationOf(node) : undefined;
  return declaration && (!isOfKind || isOfKind(declaration)) ? (declaration as T) : undefined;
}

/** Every use of what a plain name refers to. None for any other node. */
export function referencesToName(name: ts.Node): ts.Identifier[] {
  const declaration = variableOf(name);
  return declaration ? referencesTo(declaration) : [];
}

/** For a part of a pattern, the variable or the parameter that declares the pattern. Otherwise the declaration itself. */
export function rootOf(declaration: ts.Node): ts.Node {
  return ts.isBindingElement(declaration) ? ts.walkUpBindingElementsAndPatterns(declaration) : declaration;
}

export function isExported(declaration: ts.Node): boolean {
  return (ts.getCombinedModifierFlags(declaration as ts.Declaration) & ts.ModifierFlags.Export) !== 0;
}

/** The `b` of `a.b`, which refers to no variable. */
export function isAccessedName(node: ts.Node): boolean {
  return ts.isPropertyAccessExpression(node.parent) && node.parent.name === node;
}

/** The expression that a name is: the whole of `a.b` for its `b`. */
export function useOf(name: ts.MemberName): ts.Expression {
  return isAccessedName(name) ? (name.parent as ts.PropertyAccessExpression) : name;
}
