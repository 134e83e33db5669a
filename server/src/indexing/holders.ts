import { ts } from 'ts-morph';
import { isExportsObject } from '../resolve/exports';
import { memberAround } from '../resolve/this-owners';
import {
  accessedName,
  declaredName,
  enclosingFunction,
  hasModifier,
  isAccess,
  isAssignment,
  isOwnField,
  unwrap,
} from '../syntax/nodes';
import type { Assignment } from '../syntax/references';
import { variableOf } from '../syntax/variables';

/** What comes to hold a value: a variable, a function that returns it, a member, an export. */
export type Holder =
  | { kind: 'declaration'; node: ts.Node }
  /** `owner` is the class, the literal or the type that has it, or the expression that it is assigned on. */
  | { kind: 'member'; name: string; owner: ts.Node; isPrivate?: boolean }
  | { kind: 'export'; name: string };

/** Whether a parent may have the value, or the type, of this child. */
export function passesOn(parent: ts.Node, child: ts.Node): boolean {
  if (ts.isConditionalExpression(parent)) return child !== parent.condition;
  if (ts.isBinaryExpression(parent))
    return /^(?:\|\||\?\?|&&|,)$/.test(ts.tokenToString(parent.operatorToken.kind) ?? '');
  if (ts.isFunctionLike(parent)) return ts.isTypeNode(parent) && child === parent.type;
  return (
    ts.isTypeNode(parent) ||
    ts.isQualifiedName(parent) ||
    ts.isAwaitExpression(parent) ||
    ts.isArrayLiteralExpression(parent) ||
    ts.isSpreadElement(parent) ||
    ts.isSpreadAssignment(parent) ||
    ts.isSpreadAssignment(child) ||
    (ts.isExpression(parent) && unwrap(parent) !== parent)
  );
}

/** What holds the value of a node, or has it as its type. */
export function holdersOf(node: ts.Node): Holder[] {
  const { parent } = node;
  if (ts.isExportSpecifier(parent)) return [{ kind: 'export', name: parent.name.text }];
  if (ts.isExportAssignment(parent)) return [{ kind: 'export', name: 'default' }];
  if (isAssignment(parent)) return node === parent.right ? assignedBy(parent) : [];
  if (ts.isTypeParameterDeclaration(parent)) return [{ kind: 'declaration', node: parent }];
  if (ts.isForOfStatement(parent) && node === parent.expression && ts.isVariableDeclarationList(parent.initializer))
    return parent.initializer.declarations.map((each) => ({ kind: 'declaration', node: each }));
  if (ts.isHeritageClause(parent)) return [{ kind: 'declaration', node: parent.parent }];
  const fn = ts.isReturnStatement(parent) ? enclosingFunction(parent) : undefined;
  const { initializer, type, body } = parent as { initializer?: ts.Node; type?: ts.Node; body?: ts.Node };
  const isHeld = fn || [initializer, type, body].includes(node) || ts.isShorthandPropertyAssignment(parent);
  return isHeld ? [{ kind: 'declaration', node: fn ?? parent }] : [];
}

/** The other ways in which a declaration's value is reached: as a member, or as an export. */
export function namesOf(declaration: ts.Node): Holder[] {
  const name = declaredName(declaration);
  const flags = ts.getCombinedModifierFlags(declaration as ts.Declaration);
  if (flags & ts.ModifierFlags.Export) {
    const namespace = ts.findAncestor(declaration.parent, ts.isModuleDeclaration);
    if (namespace && name !== undefined) return [{ kind: 'member', name, owner: namespace }];
    return [{ kind: 'export', name: flags & ts.ModifierFlags.Default ? 'default' : (name ?? '') }];
  }
  const isField = ts.isParameterPropertyDeclaration(declaration, declaration.parent);
  const isMember =
    ts.isClassElement(declaration) || ts.isObjectLiteralElement(declaration) || ts.isTypeElement(declaration);
  if (name === undefined || (!isField && !isMember)) return [];
  const owner = isField ? declaration.parent.parent : declaration.parent;
  if (isAssignment(owner.parent) && isExportsObject(owner.parent.left)) return [{ kind: 'export', name }];
  return [{ kind: 'member', name, owner, isPrivate: isPrivateMember(declaration) }];
}

function assignedBy(assignment: Assignment): Holder[] {
  const target = unwrap(assignment.left);
  const outer = holdersOf(assignment);
  if (isExportsObject(target)) return [{ kind: 'export', name: 'default' }, ...outer];
  const variable = variableOf(target);
  if (variable) return [{ kind: 'declaration', node: variable }, ...outer];
  if (!isAccess(target)) return outer;
  const [name, object] = [accessedName(target), unwrap(target.expression)];
  if (name === undefined) return [...holdersBehind(object), ...outer];
  if (isOwnExports(object)) return [{ kind: 'export', name }, ...outer];
  const owner = isOwnField(target) ? memberAround(target)?.owner : undefined;
  const field = owner && ts.isClassLike(owner) ? owner.members.find((each) => declaredName(each) === name) : undefined;
  const isPrivate = field !== undefined && isPrivateMember(field);
  return [{ kind: 'member', name, owner: owner && !isAssignment(owner) ? owner : object, isPrivate }, ...outer];
}

function isPrivateMember(member: ts.Node): boolean {
  return !!declaredName(member)?.startsWith('#') || hasModifier(member, ts.SyntaxKind.PrivateKeyword);
}

/** What holds the object that an expression names. */
export function holdersBehind(object: ts.Expression): Holder[] {
  const named = isAccess(object) && accessedName(object) === 'prototype' ? object.expression : object;
  const node = variableOf(named);
  if (node) return [{ kind: 'declaration', node }];
  const name = isAccess(named) ? accessedName(named) : undefined;
  return name !== undefined && isAccess(named) ? [{ kind: 'member', name, owner: named.expression }] : [];
}

/** `module.exports`, or a variable that holds it. */
function isOwnExports(object: ts.Expression): boolean {
  const value = variableOf(object, ts.isVariableDeclaration)?.initializer;
  const held = value && unwrap(value);
  return isExportsObject(object) || (held !== undefined && isExportsObject(isAssignment(held) ? held.left : held));
}
