import { ts } from 'ts-morph';
import { declaredName, findAll, isFunction, methodCall, returnedExpressions, unwrap } from '../../project/syntax';
import { declarationBehind, iteratedList, typeDeclaration } from '../../resolve/declaration-lookup';
import { fixedValue } from '../../resolve/definitions';
import type { Resolver } from '../../resolve/meaning';
import { isReassigned } from '../../resolve/references';
import { declarationOf } from '../../resolve/scopes';
import { structureOf } from '../../resolve/structures';
import { annotationOf } from '../../resolve/types';

/** Types that let in a missing value, a Buffer or a Date, whose JSON is not what the client would have sent. */
const LOOSE_TYPE = /^(?:null|undefined|object|any)$/;

/**
 * Whether JSON.stringify can only mend a value that has the structure of an object: it is always there, and nothing
 * in it is seen to make JSON.stringify throw. `fields` names the members to be converted, when it is not the whole.
 */
export function isSurelySerialisable(resolver: Resolver, node: ts.Expression, fields: string[] = []): boolean {
  const parts = madeOf(resolver, node);
  if (!parts || !isPresentObject(resolver, node)) return false;
  const members = parts.flatMap((part) => findAll(part, isMember));
  return members.every((member) => !fields.includes(declaredName(member) ?? '') || holdsObject(resolver, member));
}

function isMember(node: ts.Node): node is ts.Node {
  return ts.isPropertySignature(node) || ts.isPropertyDeclaration(node) || ts.isObjectLiteralElement(node);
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
    const [callback] = node.arguments;
    if (methodCall(node)?.name === 'map' && callback && isFunction(callback))
      return ts.isExpression(callback.body ?? callback) && returnedExpressions(callback).every(holds);
    const [callee] = resolver.valueOf(node.expression);
    const type = callee?.kind === 'function' ? annotationOf(callee.node) : undefined;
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

/** The code and the types that a value is made from. Nothing when they show a BigInt, an instance or a cycle. */
function madeOf(resolver: Resolver, value: ts.Expression): ts.Node[] | undefined {
  const done = new Set<ts.Node>();
  const open = new Set<ts.Node>();
  const isPlain = (node: ts.Node): boolean => {
    if (done.has(node)) return true;
    if (open.has(node) || ts.isClassLike(node) || findAll(node, isBigInt).length > 0) return false;
    open.add(node);
    if (!findAll(node, ts.isIdentifier).every((name) => sourcesOfName(resolver, name).every(isPlain))) return false;
    done.add(node);
    return true;
  };
  return isPlain(value) ? [...done] : undefined;
}

function isBigInt(node: ts.Node): node is ts.Node {
  const isConversion = ts.isIdentifier(node) && node.text === 'BigInt';
  return isConversion || ts.isBigIntLiteral(node) || node.kind === ts.SyntaxKind.BigIntKeyword;
}

function sourcesOfName(resolver: Resolver, name: ts.Identifier): ts.Node[] {
  const { parent } = name;
  if (ts.isTypeReferenceNode(parent) || ts.isExpressionWithTypeArguments(parent) || ts.isNewExpression(parent))
    return [typeDeclaration(resolver, name) ?? []].flat();
  const isMemberName = ts.isPropertyAccessExpression(parent) && parent.name === name;
  if (!isMemberName && (parent as ts.NamedDeclaration).name === name && !ts.isShorthandPropertyAssignment(parent))
    return [];
  const declaration = isMemberName ? declarationBehind(resolver, parent) : declarationOf(name);
  return [
    (declaration && (annotationOf(declaration) ?? iteratedList(declaration) ?? fixedValue(declaration))) ?? [],
  ].flat();
}
