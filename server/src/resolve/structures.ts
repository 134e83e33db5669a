import { ts } from 'ts-morph';
import { LIST_METHODS } from '../syntax/list-methods';
import {
  accessedName,
  calleeName,
  declaredName,
  hasModifier,
  isAccess,
  isFunction,
  methodCall,
  perNode,
  returnedExpressions,
  wrapped,
} from '../syntax/nodes';
import { accessesNamed, isReassigned, isWrite, referencesTo } from '../syntax/references';
import { declarationOf, lookUp } from '../syntax/scopes';
import { boundMember, declarationBehind, iteratedList, typeDeclaration } from './declaration-lookup';
import { fixedValue, mutatedProperties } from './definitions';
import type { Resolver } from './resolved';
import { ANY_NAME } from './members';
import { annotationOf } from './types';

/** A value that is certainly no primitive, and has no text form of its own as a Date or a Buffer has. */
export type Structure =
  | { kind: 'object'; fields: Map<string, Field>; hasFixedNames?: boolean }
  | { kind: 'list'; element: () => Structure | undefined }
  /** A Map or a Set. */
  | { kind: 'collection' };

export interface Field {
  structure: () => Structure | undefined;
  isOptional: boolean;
}

const COLLECTIONS = /^(?:Readonly)?(?:Map|Set)$/;
const SOME_OBJECT: Structure = { kind: 'object', fields: new Map() };

/** Unlike the resolver, this gives nothing as soon as one alternative is unknown. `null` is left aside. */
export function structureOf(resolver: Resolver, node: ts.Expression): Structure | undefined {
  return resolver.guard(node, undefined, () => [ofExpression(resolver, node)])[0];
}

function ofExpression(resolver: Resolver, node: ts.Expression): Structure | undefined {
  const of = (inner: ts.Expression): Structure | undefined => structureOf(resolver, inner);
  if (ts.isAssertionExpression(node)) return of(node.expression) ?? structureOfType(resolver, node.type);
  if (ts.isParenthesizedExpression(node) || ts.isNonNullExpression(node) || ts.isSatisfiesExpression(node)) {
    return of(node.expression);
  }
  if (ts.isConditionalExpression(node)) return common([of(node.whenTrue), of(node.whenFalse)]);
  if (ts.isBinaryExpression(node)) {
    return /^(?:\?\?|\|\|)$/.test(node.operatorToken.getText()) ? common([of(node.left), of(node.right)]) : undefined;
  }
  if (ts.isObjectLiteralExpression(node)) return ofMembers(resolver, node.properties);
  if (ts.isArrayLiteralExpression(node)) {
    const item = (each: ts.Expression): Structure | undefined =>
      ts.isSpreadElement(each) ? elementStructure(of(each.expression)) : of(each);
    return { kind: 'list', element: () => common(node.elements.map(item)) };
  }
  if (ts.isNewExpression(node)) return ofName(resolver, node.expression, node.typeArguments);
  if (ts.isAwaitExpression(node)) {
    return ts.isCallExpression(node.expression) ? ofCall(resolver, node.expression, true) : undefined;
  }
  if (ts.isCallExpression(node)) return ofCall(resolver, node, false);
  if (!isAccess(node)) return ofDeclaration(resolver, declarationBehind(resolver, node));

  const element =
    ts.isElementAccessExpression(node) && !ts.isStringLiteralLike(node.argumentExpression)
      ? elementStructure(of(node.expression))
      : undefined;
  if (element) return element;
  const declaration = declarationBehind(resolver, node);
  const isWritten = (): boolean => accessesNamed(node.getSourceFile(), accessedName(node) ?? '').some(isWrite);
  return declaration && !annotationOf(declaration) && isWritten() ? undefined : ofDeclaration(resolver, declaration);
}

function ofCall(resolver: Resolver, call: ts.CallExpression, isAwaited: boolean): Structure | undefined {
  if (calleeName(call) === 'Object.fromEntries') return SOME_OBJECT;
  const method = methodCall(call);
  if (method && LIST_METHODS.copy.includes(method.name)) {
    const list = structureOf(resolver, method.receiver);
    if (list?.kind === 'list') return list;
  }
  const [callback] = call.arguments;
  if (method?.name === 'map' && callback && isFunction(callback)) {
    return { kind: 'list', element: () => resultOf(resolver, callback, false) };
  }
  const [callee, ...others] = resolver.valueOf(call.expression);
  return callee?.kind === 'function' && others.length === 0 ? resultOf(resolver, callee.node, isAwaited) : undefined;
}

function resultOf(resolver: Resolver, fn: ts.SignatureDeclaration, isAwaited: boolean): Structure | undefined {
  const type = annotationOf(fn);
  if (type) {
    const isPromise = ts.isTypeReferenceNode(type) && type.typeName.getText() === 'Promise';
    return structureOfType(resolver, isPromise && isAwaited ? type.typeArguments?.[0] : type);
  }
  if (!isFunction(fn) || fn.asteriskToken) return undefined;
  if (!isAwaited && hasModifier(fn, ts.SyntaxKind.AsyncKeyword)) return undefined;
  return common(returnedExpressions(fn).map((result) => structureOf(resolver, result)));
}

function ofDeclaration(resolver: Resolver, declaration: ts.Node | undefined): Structure | undefined {
  if (!declaration || (ts.isFunctionLike(declaration) && !ts.isIndexSignatureDeclaration(declaration)))
    return undefined;
  return resolver.guard(declaration, undefined, () => {
    const declared = structureOfType(resolver, annotationOf(declaration));
    if (declared) return [withoutChanged(declaration, declared)];
    if (isReassigned(declaration)) return [];
    if (ts.isBindingElement(declaration)) {
      const isRest = declaration.dotDotDotToken && ts.isObjectBindingPattern(declaration.parent);
      return [isRest ? SOME_OBJECT : ofDeclaration(resolver, boundMember(resolver, declaration))];
    }
    const list =
      ts.isVariableDeclaration(declaration) || ts.isParameter(declaration) ? iteratedList(declaration) : undefined;
    if (list) return [elementStructure(structureOf(resolver, list))];
    const value = fixedValue(declaration);
    if (!value) return [];
    // Parsed JSON whose properties are changed is no string.
    const isParsed = ts.isVariableDeclaration(declaration) && calleeName(value) === 'JSON.parse';
    if (isParsed) return [...mutatedProperties(declaration)].some((name) => name !== '*') ? [SOME_OBJECT] : [];
    return [withoutChanged(declaration, structureOf(resolver, value))];
  })[0];
}

/** Leaves out the fields that the file overwrites or deletes. */
function withoutChanged(declaration: ts.Node, whole: Structure | undefined): Structure | undefined {
  if (whole?.kind !== 'object' || (!ts.isVariableDeclaration(declaration) && !ts.isParameter(declaration)))
    return whole;
  const changed = changedFields(declaration);
  if (changed.has('toString')) return undefined;
  const kept = [...whole.fields].filter(([name]) => !changed.has(name) && !changed.has(undefined));
  return { kind: 'object', fields: new Map(kept) };
}

/** `undefined` stands for a computed name. */
const changedFields = perNode(
  (declaration: ts.Node): Set<string | undefined> =>
    new Set(
      referencesTo(declaration).flatMap((use) => {
        const { parent } = wrapped(use);
        return isAccess(parent) && parent.expression === wrapped(use) && isWrite(parent) ? [accessedName(parent)] : [];
      }),
    ),
);

export function structureOfType(resolver: Resolver, type: ts.TypeNode | undefined): Structure | undefined {
  if (!type) return undefined;
  const of = (inner: ts.TypeNode): Structure | undefined => structureOfType(resolver, inner);
  if (type.kind === ts.SyntaxKind.ObjectKeyword) return SOME_OBJECT;
  if (ts.isJSDocTypeExpression(type) || ts.isParenthesizedTypeNode(type)) return of(type.type);
  if (ts.isTypeOperatorNode(type)) return type.operator === ts.SyntaxKind.ReadonlyKeyword ? of(type.type) : undefined;
  if (ts.isArrayTypeNode(type)) return { kind: 'list', element: () => of(type.elementType) };
  if (ts.isUnionTypeNode(type))
    return common(type.types.filter((part) => !/^(?:null|undefined)$/.test(part.getText())).map(of));
  if (ts.isIntersectionTypeNode(type)) return merged(type.types.map(of));
  if (ts.isTypeLiteralNode(type)) return type.members.length > 0 ? ofMembers(resolver, type.members) : undefined;
  if (ts.isJSDocTypeLiteral(type)) return SOME_OBJECT;
  return ts.isTypeReferenceNode(type) ? ofName(resolver, type.typeName, type.typeArguments) : undefined;
}

function ofName(resolver: Resolver, name: ts.Node, args: readonly ts.TypeNode[] = []): Structure | undefined {
  if (!ts.isIdentifier(name)) return undefined;
  const isBuiltIn = lookUp(name.text, name, 'type').length === 0 && !declarationOf(name);
  if (isBuiltIn) return ofBuiltIn(resolver, name.text, args);
  const declaration = typeDeclaration(resolver, name);
  if (!declaration) return undefined;
  return resolver.guard(declaration, undefined, () => {
    if (ts.isTypeParameterDeclaration(declaration)) return [structureOfType(resolver, declaration.constraint)];
    if (!ts.isInterfaceDeclaration(declaration) && !ts.isClassLike(declaration)) {
      return [structureOfType(resolver, annotationOf(declaration))];
    }
    const bases = declaration.heritageClauses?.find(({ token }) => token === ts.SyntaxKind.ExtendsKeyword)?.types ?? [];
    if (bases.length + declaration.members.length === 0) return [];
    const inherited = bases.map((base) => ofName(resolver, base.expression, base.typeArguments));
    return [merged([...inherited, ofMembers(resolver, declaration.members)])];
  })[0];
}

function ofBuiltIn(resolver: Resolver, name: string, [first, second]: readonly ts.TypeNode[]): Structure | undefined {
  if (COLLECTIONS.test(name)) return { kind: 'collection' };
  if (/^(?:Readonly)?Array$/.test(name)) return { kind: 'list', element: () => structureOfType(resolver, first) };
  if (name === 'Record') {
    return {
      kind: 'object',
      fields: new Map([[ANY_NAME, { structure: () => structureOfType(resolver, second), isOptional: true }]]),
      hasFixedNames: /^(?:keyof |['"])/.test(first?.getText() ?? ''),
    };
  }
  if (!/^(?:Readonly|Required|NonNullable|Partial|Pick|Omit)$/.test(name)) return undefined;
  const whole = structureOfType(resolver, first);
  if (whole?.kind !== 'object') return name === 'Readonly' ? whole : undefined;
  if (name === 'Pick' || name === 'Omit') return SOME_OBJECT;
  if (name !== 'Partial') return whole;
  return {
    kind: 'object',
    fields: new Map([...whole.fields].map(([key, field]) => [key, { ...field, isOptional: true }])),
  };
}

function ofMembers(resolver: Resolver, members: readonly ts.Node[]): Structure | undefined {
  const fields = new Map<string, Field>();
  for (const member of members) {
    if (/^(?:toString|\[Symbol\.toPrimitive\])$/.test((member as ts.NamedDeclaration).name?.getText() ?? ''))
      return undefined;
    if (ts.isSpreadAssignment(member)) {
      const spread = structureOf(resolver, member.expression);
      if (spread?.kind === 'object') for (const [name, field] of spread.fields) fields.set(name, field);
    }
    const name = ts.isIndexSignatureDeclaration(member) ? ANY_NAME : declaredName(member);
    if (name === undefined || name.startsWith('#') || hasModifier(member, ts.SyntaxKind.StaticKeyword)) continue;
    const isOptional = name === ANY_NAME || (member as ts.PropertySignature).questionToken !== undefined;
    fields.set(name, { structure: () => ofDeclaration(resolver, member), isOptional });
  }
  return { kind: 'object', fields };
}

export function elementStructure(list: Structure | undefined): Structure | undefined {
  return list?.kind === 'list' ? list.element() : undefined;
}

/** What holds for every one of some alternatives. */
function common([first, ...others]: (Structure | undefined)[]): Structure | undefined {
  if (!first || others.length === 0) return first;
  if (!others.every((other) => other?.kind === first.kind)) return undefined;
  if (first.kind === 'list') return { kind: 'list', element: () => common([first, ...others].map(elementStructure)) };
  return first.kind === 'object' ? SOME_OBJECT : first;
}

function merged(parts: (Structure | undefined)[]): Structure | undefined {
  if (!parts.every((part) => part?.kind === 'object')) return undefined;
  return { kind: 'object', fields: new Map(parts.flatMap((part) => [...part.fields])) };
}
