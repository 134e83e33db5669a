import { ts } from 'ts-morph';
import { declarationBehind, iteratedList, typeDeclaration } from '../../resolve/declaration-lookup';
import { primitivesOf, primitivesOfType } from '../../resolve/declared-types';
import { fixedValue } from '../../resolve/definitions';
import type { Resolver } from '../../resolve/meaning';
import { structureOf } from '../../resolve/structures';
import { annotationOf } from '../../resolve/types';
import { declaredName, unwrap } from '../../syntax/nodes';
import { isReassigned } from '../../syntax/references';

/** Types that let in a missing value, a Buffer or a Date, whose JSON is not what the client would have sent. */
const LOOSE_TYPE = /^(?:null|undefined|object|any)$/;
const PLAIN_BUILT_IN = /^(?:Date|(?:Readonly)?Array|Record|Promise|Readonly|Required|Partial|Pick|Omit)$/;

/**
 * Whether JSON.stringify can only mend a value that has the structure of an object: it is always there, and nothing
 * in it can make JSON.stringify throw. `fields` names the members to be converted, when it is not the whole.
 */
export function isSurelySerialisable(resolver: Resolver, node: ts.Expression, fields: string[] = []): boolean {
  const parts = madeOf(resolver, node);
  if (!parts || !isPresentObject(resolver, node)) return false;
  const members = parts.filter(isMember);
  return members.every((member) => !fields.includes(declaredName(member) ?? '') || holdsObject(resolver, member));
}

function isMember(node: ts.Node): boolean {
  return ts.isPropertySignature(node) || ts.isObjectLiteralElement(node);
}

/** A cast is only a claim, so what stands inside it decides. */
function isPresentObject(resolver: Resolver, written: ts.Expression): boolean {
  const node = unwrap(written);
  const holds = (inner: ts.Expression): boolean => isPresentObject(resolver, inner);
  if (ts.isObjectLiteralExpression(node)) return true;
  if (ts.isArrayLiteralExpression(node)) return node.elements.every(holds);
  if (ts.isSpreadElement(node) || ts.isAwaitExpression(node)) return holds(node.expression);
  if (ts.isConditionalExpression(node)) return holds(node.whenTrue) && holds(node.whenFalse);
  if (ts.isOptionalChain(node) || ts.isElementAccessExpression(node)) return false;
  if (ts.isCallExpression(node)) {
    const type = resultType(resolver, node);
    return type !== undefined && isObjectType(resolver, type);
  }
  if (ts.isPropertyAccessExpression(node)) {
    const owner = structureOf(resolver, node.expression);
    if (owner?.kind === 'object' && owner.fields.get(node.name.text)?.isOptional !== false) return false;
  }
  const declaration = declarationBehind(resolver, node);
  return declaration !== undefined && holdsObject(resolver, declaration);
}

function holdsObject(resolver: Resolver, declaration: ts.Node): boolean {
  const [holds = false] = resolver.guard(declaration, undefined, () => {
    if ((declaration as ts.ParameterDeclaration).questionToken) return [];
    const type = annotationOf(declaration);
    if (type) return [isObjectType(resolver, type)];
    if (isReassigned(declaration) || ts.isBindingElement(declaration)) return [];
    const value = iteratedList(declaration) ?? fixedValue(declaration);
    return [value !== undefined && isPresentObject(resolver, value)];
  });
  return holds;
}

function isObjectType(resolver: Resolver, type: ts.Node): boolean {
  if (ts.isTypeLiteralNode(type)) return true;
  if (LOOSE_TYPE.test(type.getText()) || ts.isJSDocNullableType(type) || ts.isJSDocOptionalType(type)) return false;
  const named = ts.isIdentifier(type) ? typeDeclaration(resolver, type) : undefined;
  if (named && ts.isTypeParameterDeclaration(named)) return false;
  if (named && ts.isTypeAliasDeclaration(named)) return holdsObject(resolver, named);
  return !ts.forEachChild(type, (child) => !isObjectType(resolver, child));
}

/** The code and the types that a value is made from. Nothing when a BigInt, an instance or a cycle may be among them. */
function madeOf(resolver: Resolver, value: ts.Expression): ts.Node[] | undefined {
  const done = new Set<ts.Node>();
  const open = new Set<ts.Node>();
  const isPlain = (node: ts.Node): boolean => {
    if (done.has(node)) return true;
    if (open.has(node)) return false;
    open.add(node);
    if (!partsOf(resolver, node)?.every(isPlain)) return false;
    done.add(node);
    return true;
  };
  return isPlain(value) ? [...done] : undefined;
}

/** What decides the JSON of an expression, a declaration or a type. Nothing when the source does not show it. */
function partsOf(resolver: Resolver, node: ts.Node): readonly ts.Node[] | undefined {
  if (ts.isObjectLiteralExpression(node)) return node.properties;
  if (ts.isArrayLiteralExpression(node)) return node.elements;
  if (ts.isTypeLiteralNode(node)) return node.members;
  if (ts.isInterfaceDeclaration(node))
    return [...node.members, ...(node.heritageClauses ?? []).flatMap(({ types }) => types)];
  if (ts.isTypeNode(node)) return partsOfType(resolver, node);
  if (ts.isSpreadAssignment(node) || ts.isSpreadElement(node) || ts.isAwaitExpression(node)) return [node.expression];
  if (ts.isExpression(node)) return partsOfExpression(resolver, unwrap(node));
  const source = annotationOf(node) ?? (isReassigned(node) ? undefined : (iteratedList(node) ?? fixedValue(node)));
  return source && [source];
}

function partsOfExpression(resolver: Resolver, node: ts.Expression): readonly ts.Node[] | undefined {
  if (primitivesOf(resolver, node) || /^(?:true|false|null|undefined|new Date\(\))$/.test(node.getText())) return [];
  if (ts.isObjectLiteralExpression(node) || ts.isArrayLiteralExpression(node) || ts.isAwaitExpression(node))
    return partsOf(resolver, node);
  if (ts.isConditionalExpression(node)) return [node.whenTrue, node.whenFalse];
  const source = ts.isCallExpression(node) ? resultType(resolver, node) : declarationBehind(resolver, node);
  return source && [source];
}

function partsOfType(resolver: Resolver, type: ts.TypeNode): readonly ts.Node[] | undefined {
  if (primitivesOfType(resolver, type)) return [];
  if (ts.isUnionTypeNode(type) || ts.isIntersectionTypeNode(type)) return type.types;
  if (ts.isArrayTypeNode(type)) return [type.elementType];
  if (ts.isParenthesizedTypeNode(type) || ts.isTypeOperatorNode(type) || ts.isJSDocTypeExpression(type))
    return [type.type];
  if (!ts.isTypeReferenceNode(type) && !ts.isExpressionWithTypeArguments(type)) return undefined;
  const name = ts.isTypeReferenceNode(type) ? type.typeName : type.expression;
  const declaration = ts.isIdentifier(name) ? typeDeclaration(resolver, name) : undefined;
  if (declaration) return [declaration];
  return PLAIN_BUILT_IN.test(name.getText()) ? (type.typeArguments ?? []) : undefined;
}

function resultType(resolver: Resolver, call: ts.CallExpression): ts.TypeNode | undefined {
  const [callee, ...others] = resolver.valueOf(call.expression);
  return callee?.kind === 'function' && others.length === 0 ? annotationOf(callee.node) : undefined;
}
