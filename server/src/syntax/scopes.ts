import { ts } from 'ts-morph';
import { declaredName, isFunction, nearestAncestor, perNode, walk } from './nodes';

export type Space = 'value' | 'type';
type Locals = Map<string, ts.Node[]>;

interface Scope {
  locals: Locals;
  outer: Scope | undefined;
}

/** The declarations that `name` refers to at `position`. Empty for a global. */
export function lookUp(name: string, position: ts.Node, space: Space = 'value'): ts.Node[] {
  const nearest = isScope(position) ? position : scopeAround(position);
  for (let scope = nearest && scopeOf(nearest); scope; scope = scope.outer) {
    const found = scope.locals.get(name)?.filter((node) => isIn(space, node));
    if (found?.length) return found;
  }
  return [];
}

const scopeAround = nearestAncestor((node): node is ts.Node => isScope(node));

const scopeOf: (node: ts.Node) => Scope = perNode((node) => {
  const outer = scopeAround(node);
  return { locals: localsOf(node), outer: outer && scopeOf(outer) };
});

/** The variable, parameter, function, class or import that an identifier refers to. */
export const declarationOf = perNode(
  (identifier: ts.Identifier): ts.Node | undefined => lookUp(identifier.text, identifier)[0],
);

export function isIn(space: Space, declaration: ts.Node): boolean {
  switch (declaration.kind) {
    case ts.SyntaxKind.InterfaceDeclaration:
    case ts.SyntaxKind.TypeAliasDeclaration:
    case ts.SyntaxKind.TypeParameter:
    case ts.SyntaxKind.JSDocTypedefTag:
      return space === 'type';
    case ts.SyntaxKind.VariableDeclaration:
    case ts.SyntaxKind.BindingElement:
    case ts.SyntaxKind.Parameter:
    case ts.SyntaxKind.FunctionDeclaration:
    case ts.SyntaxKind.FunctionExpression:
      return space === 'value';
    default:
      return true;
  }
}

const SCOPES = new Set([
  ts.SyntaxKind.Block,
  ts.SyntaxKind.SourceFile,
  ts.SyntaxKind.ModuleBlock,
  ts.SyntaxKind.CaseBlock,
  ts.SyntaxKind.CatchClause,
  ts.SyntaxKind.ClassDeclaration,
  ts.SyntaxKind.ClassExpression,
  ts.SyntaxKind.ForStatement,
  ts.SyntaxKind.ForInStatement,
  ts.SyntaxKind.ForOfStatement,
  ts.SyntaxKind.InterfaceDeclaration,
  ts.SyntaxKind.TypeAliasDeclaration,
]);

function isScope(node: ts.Node): boolean {
  return SCOPES.has(node.kind) || ts.isFunctionLike(node);
}

/** The names that one scope declares. */
export function localsOf(scope: ts.Node): Locals {
  const locals: Locals = new Map();
  for (const declaration of declarationsIn(scope).flatMap(namedParts)) {
    const name = declaredName(declaration);
    if (name === undefined) continue;
    const known = locals.get(name);
    if (!known) locals.set(name, [declaration]);
    else if (!known.includes(declaration)) known.push(declaration);
  }
  return locals;
}

function declarationsIn(scope: ts.Node): readonly ts.Node[] {
  const typeParameters = (scope as ts.InterfaceDeclaration).typeParameters ?? [];
  if (ts.isFunctionLike(scope)) {
    const body = isFunction(scope) ? scope.body : undefined;
    const ownName = ts.isFunctionExpression(scope) ? [scope] : [];
    return [...scope.parameters, ...typeParameters, ...(body ? hoistedVariables(body) : []), ...ownName];
  }
  if (ts.isSourceFile(scope)) return [...scope.statements, ...hoistedVariables(scope), ...jsDocDeclarations(scope)];
  if (ts.isBlock(scope) || ts.isModuleBlock(scope)) return scope.statements;
  if (ts.isCaseBlock(scope)) return scope.clauses.flatMap((clause) => [...clause.statements]);
  if (ts.isCatchClause(scope)) return scope.variableDeclaration ? [scope.variableDeclaration] : [];
  if (ts.isForStatement(scope) || ts.isForOfStatement(scope) || ts.isForInStatement(scope)) {
    return scope.initializer && ts.isVariableDeclarationList(scope.initializer) ? scope.initializer.declarations : [];
  }
  return ts.isClassExpression(scope) ? [scope, ...typeParameters] : typeParameters;
}

/** Takes a statement or a pattern apart into the nodes that each declare one name. */
export function namedParts(node: ts.Node): ts.Node[] {
  if (ts.isVariableStatement(node)) return node.declarationList.declarations.flatMap(namedParts);
  if (ts.isImportDeclaration(node) || ts.isJSDocImportTag(node)) {
    const bindings = node.importClause?.namedBindings;
    const named = bindings && ts.isNamedImports(bindings) ? bindings.elements : bindings ? [bindings] : [];
    return node.importClause ? [node.importClause, ...named] : [];
  }
  if (ts.isVariableDeclaration(node) || ts.isParameter(node) || ts.isBindingElement(node)) {
    return ts.isIdentifier(node.name) ? [node] : [...node.name.elements].flatMap(namedParts);
  }
  return [node];
}

function hoistedVariables(body: ts.Node): ts.Node[] {
  const found: ts.Node[] = [];
  walk(body, (node) => {
    if (ts.isVariableDeclarationList(node)) {
      if (!(node.flags & ts.NodeFlags.BlockScoped)) found.push(...node.declarations);
      return 'skip';
    }
    return holdsStatements(node) ? undefined : 'skip';
  });
  return found;
}

function holdsStatements(node: ts.Node): boolean {
  if (ts.isExpressionStatement(node) || ts.isReturnStatement(node)) return false;
  const isControlFlow = node.kind >= ts.SyntaxKind.FirstStatement && node.kind <= ts.SyntaxKind.LastStatement;
  const isClause = ts.isCaseBlock(node) || ts.isCaseOrDefaultClause(node) || ts.isCatchClause(node);
  return isControlFlow || isClause || ts.isBlock(node) || ts.isSourceFile(node);
}

function jsDocDeclarations(file: ts.SourceFile): ts.Node[] {
  return [...file.statements, file.endOfFileToken]
    .flatMap((node) => (node as { jsDoc?: ts.JSDoc[] }).jsDoc ?? [])
    .flatMap((comment) => [...(comment.tags ?? [])])
    .filter((tag) => ts.isJSDocTypedefTag(tag) || ts.isJSDocImportTag(tag));
}
