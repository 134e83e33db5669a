import { ts } from 'ts-morph';
import { accessedName, isAccess, isAssignment } from '../syntax/nodes';
import { variableOf } from '../syntax/variables';

/**
 * The method, field or function whose `this` is in force at a node, and what has it:
 * a class, an object literal, or a function that is used as a constructor.
 */
export function memberAround(node: ts.Node): { member: ts.Node; owner: ts.Node } | undefined {
  const member = ts.findAncestor(
    node,
    (ancestor) => ts.isClassElement(ancestor) || (ts.isFunctionLike(ancestor) && !ts.isArrowFunction(ancestor)),
  );
  return member && { member, owner: ownerOf(member) };
}

export function isConstructorFunction(node: ts.Node): node is ts.FunctionDeclaration | ts.FunctionExpression {
  return ts.isFunctionDeclaration(node) || (ts.isFunctionExpression(node) && ts.isVariableDeclaration(node.parent));
}

function ownerOf(member: ts.Node): ts.Node {
  if (isConstructorFunction(member)) return member;
  const owner = ts.isPropertyAssignment(member.parent) ? member.parent.parent : member.parent;
  // `Store.prototype.read = function () {}`, or `Store.prototype = { read() {} }`.
  if (isAssignment(owner) && isAccess(owner.left)) return constructorBehind(owner.left.expression) ?? owner;
  const isAssignedLiteral = ts.isObjectLiteralExpression(owner) && isAssignment(owner.parent);
  return (isAssignedLiteral ? constructorBehind(owner.parent.left) : undefined) ?? owner;
}

function constructorBehind(prototype: ts.Expression): ts.Node | undefined {
  if (!isAccess(prototype) || accessedName(prototype) !== 'prototype') return undefined;
  const declaration = variableOf(prototype.expression);
  const made = declaration && ts.isVariableDeclaration(declaration) ? declaration.initializer : declaration;
  return made && (isConstructorFunction(made) || ts.isClassLike(made)) ? made : undefined;
}
