import { ts } from 'ts-morph';
import { functionBehind } from '../../flow/origins';
import { perAnalysis, type SourceContext } from '../../model/context';
import { type Piece, readInlineKey } from '../../patterns/keys/inline-keys';
import { holderOf } from '../../patterns/vocabulary/words';
import { primitivesOfType } from '../../resolve/declared-types';
import {
  addTo,
  contains,
  declaredName,
  type FunctionNode,
  hasModifier,
  isAssignment,
  isFunction,
  returnedExpressions,
  unwrap,
} from '../../syntax/nodes';
import { declarationOf, localsOf, lookUp } from '../../syntax/scopes';
import type { Accepted } from './builder-types';
import { isInitialisedAt, rootDeclarationOf } from './initialised';

/** A function that the file can already call, and that gives one key shape from its parameters. */
export interface Builder {
  calleeCode: string;
  /** For each variable part of the key, the index of the parameter that fills it. */
  order: number[];
  /** What each parameter takes. Nothing for a type that is not understood. */
  accepts: (Accepted | undefined)[];
  pieces: Piece[];
  /** A subclass may give this member another body. */
  isOverridable: boolean;
  /** Set for a builder that is declared or imported at the top of this file. */
  declaration?: ts.Node;
  isUsableAt(place: ts.Node): boolean;
}

/** The builders in scope, by the shape that they make: top-level functions, imports, and whatever already makes a key. */
export const buildersByShape = perAnalysis((context): Map<string, Builder[]> => {
  const builders = new Map<string, Builder[]>();
  const add = (callee: ts.Expression, isUsableAt: Builder['isUsableAt'], declaration?: ts.Node): void => {
    const fn = functionBehind(context.usage, callee);
    const read = fn && readBuilder(context, fn);
    if (read) addTo(builders, read.shape, { ...read, calleeCode: callee.getText(), isUsableAt, declaration });
  };

  for (const [name, [declaration]] of localsOf(context.file)) {
    const identifier = declaration && (declaration as ts.NamedDeclaration).name;
    if (!identifier || !ts.isIdentifier(identifier) || ts.isTypeOnlyImportDeclaration(declaration)) continue;
    // Following every import would parse a great many files for nothing.
    if (ts.findAncestor(declaration, ts.isImportDeclaration) && !/key/i.test(name)) continue;
    add(identifier, (place) => isInScope(declaration, place), declaration);
  }
  const callees = context.operations
    .flatMap((call) => call.keys.map((key) => context.usage.evaluator.definition(key.node)))
    .filter((node): node is ts.CallExpression => ts.isCallExpression(node) && node.getSourceFile() === context.file)
    .map((call) => call.expression);
  for (const callee of new Map(callees.map((node) => [node.getText(), node])).values()) {
    add(callee, (place) => isCallableAt(callee, place));
  }
  return builders;
});

/** The top-level functions and imports that are builders by name as well, unlike one that makes a message or a URL. */
export const ownBuilders = perAnalysis((context) =>
  [...buildersByShape(context).values()]
    .flat()
    .flatMap(({ calleeCode, pieces, declaration }) =>
      declaration && /key/i.test(calleeCode) ? [{ pieces, declaration }] : [],
    ),
);

function readBuilder(
  context: SourceContext,
  fn: FunctionNode,
): (Pick<Builder, 'order' | 'accepts' | 'pieces' | 'isOverridable'> & { shape: string }) | undefined {
  if (!fn.body || fn.asteriskToken || hasModifier(fn, ts.SyntaxKind.AsyncKeyword)) return undefined;
  const [result] = ts.isBlock(fn.body) && fn.body.statements.length !== 1 ? [] : returnedExpressions(fn);
  const inline = result && readInlineKey(context, unwrap(result));
  // A default would make another key for an undefined part.
  if (!inline || fn.parameters.some((parameter) => parameter.dotDotDotToken ?? parameter.initializer)) return undefined;
  const order = inline.holes.map((hole) =>
    fn.parameters.findIndex((parameter) => ts.isIdentifier(hole) && declarationOf(hole) === parameter),
  );
  if (order.includes(-1) || new Set(order).size !== order.length || order.length !== fn.parameters.length)
    return undefined;
  const accepts = fn.parameters.map(({ type }) => {
    const isAnything = !type || type.kind === ts.SyntaxKind.AnyKeyword || type.kind === ts.SyntaxKind.UnknownKeyword;
    if (isAnything) return 'any';
    // A literal type such as 'a' | 'b' does not take every string.
    const parts = ts.isUnionTypeNode(type) ? type.types : [type];
    const primitives = parts
      .filter(ts.isToken)
      .flatMap((part) => primitivesOfType(context.usage.resolver, part as ts.TypeNode) ?? []);
    // In another file the name of a type may mean something else.
    return fn.getSourceFile() === context.file && !fn.typeParameters ? parts.map((part) => part.getText()) : primitives;
  });
  return { shape: inline.shape, order, accepts, pieces: inline.pieces, isOverridable: isOverridable(fn) };
}

function isOverridable(fn: ts.Node): boolean {
  const member = holderOf(fn);
  if (!ts.isClassElement(member)) return isAssignment(member);
  return !hasModifier(member, ts.SyntaxKind.PrivateKeyword) && !(member.name && ts.isPrivateIdentifier(member.name));
}

function isInScope(declaration: ts.Node, place: ts.Node): boolean {
  return (
    isInitialisedAt(declaration, place) &&
    !contains(declaration, place) &&
    lookUp(declaredName(declaration) ?? '', place)[0] === declaration
  );
}

function isCallableAt(callee: ts.Expression, place: ts.Node): boolean {
  let root = callee;
  while (ts.isPropertyAccessExpression(root)) root = root.expression;
  if (root.kind !== ts.SyntaxKind.ThisKeyword) {
    const declaration = rootDeclarationOf(root);
    return declaration !== undefined && isInScope(declaration, place);
  }
  const [there, here] = [callee, place].map((node) =>
    ts.findAncestor(node, (owner) => isFunction(owner) && !ts.isArrowFunction(owner)),
  );
  const isStatic = (member: ts.Node): boolean => hasModifier(member, ts.SyntaxKind.StaticKeyword);
  return (
    !!there &&
    !!here &&
    ts.isClassLike(here.parent) &&
    here.parent === there.parent &&
    isStatic(here) === isStatic(there)
  );
}
