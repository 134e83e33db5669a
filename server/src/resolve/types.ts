import { ts } from 'ts-morph';
import { isJavaScript } from '../syntax/nodes';
import { isIn, lookUp } from '../syntax/scopes';
import { followAlias, importModule } from './exports';
import {
  areFromOnePackage,
  awaited,
  type Bindings,
  bindTypeArguments,
  boundValue,
  type Container,
  elementOf,
  isKnown,
  type Resolved,
  memberOf,
  OTHER,
  promiseOf,
  type Resolver,
  takeStep,
  type Target,
} from './resolved';

type TypeName = ts.EntityName | ts.Expression;

const SAME_AS_ARGUMENT = new Set(['NonNullable', 'Partial', 'Required', 'Readonly', 'Exclude', 'Extract']);
const LISTS = new Set(['Array', 'ReadonlyArray', 'Set', 'ReadonlySet', 'Iterable']);
const MAPS = new Set(['Map', 'ReadonlyMap', 'WeakMap']);
const PRIMITIVES = new Set([ts.SyntaxKind.StringKeyword, ts.SyntaxKind.NumberKeyword, ts.SyntaxKind.BooleanKeyword]);

/** What a value of this type may be. Empty for `any`, `unknown` and `null`, which say nothing. */
export function typeOf(resolver: Resolver, node: ts.TypeNode, bindings?: Bindings): Resolved[] {
  const of = (inner: ts.TypeNode): Resolved[] => resolver.typeOf(inner, bindings);
  if (ts.isTypeReferenceNode(node)) return namedType(resolver, node.typeName, node.typeArguments, bindings);
  if (ts.isExpressionWithTypeArguments(node)) return namedType(resolver, node.expression, node.typeArguments, bindings);
  if (ts.isUnionTypeNode(node) || ts.isIntersectionTypeNode(node)) return node.types.flatMap(of);
  if (ts.isConditionalTypeNode(node)) return eitherBranch(of(node.trueType), of(node.falseType));
  if (ts.isTypeLiteralNode(node) || ts.isJSDocTypeLiteral(node)) return [{ kind: 'instance', node, bindings }];
  if (ts.isFunctionTypeNode(node) || ts.isJSDocFunctionType(node)) return [{ kind: 'function', node, bindings }];
  if (ts.isArrayTypeNode(node)) return [{ kind: 'list', content: () => of(node.elementType) }];
  if (ts.isTupleTypeNode(node)) {
    return [{ kind: 'list', content: (index) => node.elements.filter((_, at) => (index ?? at) === at).flatMap(of) }];
  }
  if (ts.isMappedTypeNode(node)) return [{ kind: 'record', content: () => (node.type ? of(node.type) : []) }];
  if (ts.isTypeQueryNode(node)) return resolver.valueOfTargets(nameTargets(resolver, node.exprName, 'value', bindings));
  if (ts.isIndexedAccessTypeNode(node)) {
    const index = ts.isLiteralTypeNode(node.indexType) ? node.indexType.literal : undefined;
    if (!index || !ts.isLiteralExpression(index)) return elementOf(of(node.objectType));
    return memberOf(resolver, of(node.objectType), index.text);
  }
  if (ts.isImportTypeNode(node)) return importedType(resolver, node, bindings);
  if (ts.isThisTypeNode(node)) {
    const owner = ts.findAncestor(node, ts.isClassLike);
    return owner ? [{ kind: 'instance', node: owner, bindings }] : [];
  }
  if (isTransparent(node)) return of(node.type);
  return PRIMITIVES.has(node.kind) ? OTHER : [];
}

/** Conditions are not evaluated, so a conditional type is known only when each branch names a package's type. */
function eitherBranch(...branches: Resolved[][]): Resolved[] {
  return areFromOnePackage(branches) ? branches.flat() : [];
}

/** The type written on a declaration, in TypeScript or in JSDoc. */
export function annotationOf(declaration: ts.Node): ts.TypeNode | undefined {
  if (ts.isJSDocPropertyLikeTag(declaration) || ts.isJSDocTypedefTag(declaration)) return declaration.typeExpression;
  const { type } = declaration as ts.VariableDeclaration;
  if (type || !isJavaScript(declaration.getSourceFile())) return type;
  if (ts.isGetAccessor(declaration)) return ts.getJSDocReturnType(declaration) ?? ts.getJSDocType(declaration);
  return ts.isFunctionLike(declaration) ? ts.getJSDocReturnType(declaration) : ts.getJSDocType(declaration);
}

/** The declared type of a parameter of these functions. */
export function parameterOf(resolver: Resolver, signatures: Resolved[], index: number): Resolved[] {
  return signatures.flatMap((signature) => {
    if (signature.kind === 'external') return [takeStep(signature, { kind: 'parameter', index })];
    const parameter = signature.kind === 'function' ? signature.node.parameters[index] : undefined;
    const type = parameter && annotationOf(parameter);
    return type && signature.kind === 'function' ? resolver.typeOf(type, signature.bindings) : [];
  });
}

function isTransparent(node: ts.TypeNode): node is ts.TypeNode & { type: ts.TypeNode } {
  if (ts.isTypeOperatorNode(node)) return node.operator === ts.SyntaxKind.ReadonlyKeyword;
  return (
    ts.isParenthesizedTypeNode(node) ||
    ts.isNamedTupleMember(node) ||
    ts.isJSDocTypeExpression(node) ||
    ts.isJSDocNullableType(node) ||
    ts.isJSDocNonNullableType(node) ||
    ts.isJSDocOptionalType(node)
  );
}

function namedType(
  resolver: Resolver,
  name: TypeName,
  args: readonly ts.TypeNode[] | undefined,
  bindings?: Bindings,
): Resolved[] {
  const targets = nameTargets(resolver, name, 'type', bindings);
  if (targets.length > 0 || !ts.isIdentifier(name)) return typeOfTargets(resolver, targets, args, bindings);
  // JSDoc may name a class that `require` put in a variable.
  if (isJavaScript(name.getSourceFile()) && lookUp(name.text, name).length > 0) {
    return typeOfTargets(resolver, resolver.valueOf(name), args, bindings);
  }
  const argument = (index: number): Resolved[] => (args?.[index] ? resolver.typeOf(args[index], bindings) : []);
  if (/^Promise(?:Like)?$/.test(name.text)) return promiseOf(resolver, name, bindings, () => argument(0));
  return builtInType(resolver, name.text, argument);
}

function builtInType(resolver: Resolver, name: string, argument: (index: number) => Resolved[]): Resolved[] {
  const container = (kind: Container['kind'], index: number): Resolved[] => [{ kind, content: () => argument(index) }];
  if (SAME_AS_ARGUMENT.has(name)) return argument(0);
  if (LISTS.has(name)) return container('list', 0);
  if (MAPS.has(name)) return container('map', 1);
  switch (name) {
    case 'Pick':
    case 'Omit':
      return argument(0).map((whole) => (whole.kind === 'external' ? takeStep(whole, { kind: 'subset' }) : whole));
    case 'Record':
      return container('record', 1);
    case 'Awaited':
      return awaited(argument(0));
    case 'ReturnType':
      return argument(0).flatMap((callee) => resolver.resultOf(callee));
    case 'Parameters':
      return [
        { kind: 'list', content: (index) => (index === undefined ? [] : parameterOf(resolver, argument(0), index)) },
      ];
    case 'InstanceType':
      return typeOfTargets(resolver, argument(0), undefined);
    case 'Object':
    case 'const':
      return [];
    default:
      return OTHER;
  }
}

function typeOfTargets(
  resolver: Resolver,
  targets: Target[],
  args: readonly ts.TypeNode[] | undefined,
  atUse?: Bindings,
): Resolved[] {
  return targets.flatMap((target): Resolved[] => {
    if (target.kind === 'external') return [takeStep(target, { kind: 'instance' })];
    if (target.kind !== 'declaration' && target.kind !== 'static') return [];
    const { node } = target;
    if (ts.isTypeParameterDeclaration(node)) {
      const bound = boundValue(node, atUse) ?? [];
      const fallback = node.constraint ?? node.default;
      return isKnown(bound) || !fallback ? bound : resolver.typeOf(fallback, atUse);
    }
    const bindings = bindTypeArguments(resolver, node, args, atUse);
    if (ts.isClassLike(node) || ts.isInterfaceDeclaration(node)) return [{ kind: 'instance', node, bindings }];
    const aliased = isIn('type', node) ? annotationOf(node) : undefined;
    return aliased ? resolver.typeOf(aliased, bindings) : [];
  });
}

function importedType(resolver: Resolver, node: ts.ImportTypeNode, bindings?: Bindings): Resolved[] {
  if (!ts.isLiteralTypeNode(node.argument) || !ts.isStringLiteral(node.argument.literal)) return [];
  let targets: Target[] = importModule(resolver, node.argument.literal.text, node);
  for (const name of node.qualifier?.getText().split('.') ?? []) targets = qualified(resolver, targets, name);
  return node.isTypeOf
    ? resolver.valueOfTargets(targets)
    : typeOfTargets(resolver, targets, node.typeArguments, bindings);
}

function nameTargets(resolver: Resolver, name: TypeName, space: 'type' | 'value', bindings?: Bindings): Target[] {
  if (ts.isIdentifier(name)) {
    if (space === 'value') return resolver.valueOf(name, bindings);
    return lookUp(name.text, name, space).flatMap((declaration) => followAlias(resolver, declaration));
  }
  if (ts.isQualifiedName(name))
    return qualified(resolver, nameTargets(resolver, name.left, 'value', bindings), name.right.text);
  if (!ts.isPropertyAccessExpression(name)) return [];
  return qualified(resolver, nameTargets(resolver, name.expression, 'value', bindings), name.name.text);
}

function qualified(resolver: Resolver, owners: Target[], name: string): Target[] {
  return resolver.valueOfTargets(owners).flatMap((owner) => resolver.memberTargets(owner, name));
}
