import { ts } from 'ts-morph';
import { accessedName, declaredName, hasModifier, isAccess, isAssignment, perNode } from '../syntax/nodes';
import { lookUp, namedParts } from '../syntax/scopes';
import { DEPTH } from '../workspace/memo';
import { resolveModule } from '../workspace/modules';
import { barrelMembers } from './barrels';
import { type External, isKnown, type Resolved, type Module, type Resolver, takeStep, type Target } from './resolved';

interface Exports {
  named: Map<string, ts.Node[]>;
  /** The specifiers of `export * from`. */
  stars: string[];
  /** The right sides of `module.exports =` and `export =`. */
  whole: ts.Expression[];
}

export function importModule(resolver: Resolver, specifier: string, from: ts.Node): (Module | External)[] {
  const importer = from.getSourceFile().fileName;
  const path = resolveModule(resolver.project, importer, specifier);
  const file = path === undefined ? undefined : resolver.project.tree(path, DEPTH.entered);
  if (file) return [{ kind: 'module', file, specifier, importer }];
  return [{ kind: 'external', specifier, importer }];
}

/** What `require(specifier)` gives. */
export function requireModule(resolver: Resolver, specifier: string, from: ts.Node): Resolved[] {
  return importModule(resolver, specifier, from).flatMap((module) => {
    const whole = module.kind === 'module' ? exportsOf(module.file).whole : [];
    // An object literal's members are found through the module, so only a client, class or function is added.
    const values = whole.filter((value) => !ts.isObjectLiteralExpression(value));
    return values.length > 0 ? values.flatMap((value) => resolver.valueOf(value)) : [module];
  });
}

export function exportedTargets(resolver: Resolver, module: Module, name: string): Target[] {
  const { file, specifier, importer } = module;
  if (resolver.isOpaque(specifier, name) || isGeneratedClient(file, name)) {
    return [takeStep({ kind: 'external', specifier, importer }, { kind: 'member', name })];
  }
  const { named, whole } = exportsOf(file);
  const own = named.get(name);
  if (own) return own.flatMap((node) => followAlias(resolver, node));
  if (name === 'default') return whole.length > 0 ? whole.flatMap((value) => resolver.valueOf(value)) : [module];
  const members = whole.flatMap((value) => resolver.valueOf(value));
  if (isKnown(members)) return members.flatMap((owner) => resolver.memberTargets(owner, name));
  return throughStars(resolver, file, name);
}

/** Prisma can write its client into the user's own folder. It is a package there as well. */
function isGeneratedClient(file: ts.SourceFile, name: string): boolean {
  return (
    name === 'PrismaClient' && /\bgetPrismaClient(?:Class)?\(|\bclass PrismaClient<\s*ClientOptions\b/.test(file.text)
  );
}

/** Follows an import or a re-export to what it names. Any other declaration is its own target. */
export function followAlias(resolver: Resolver, node: ts.Node): Target[] {
  const isDefaultName = ts.isExportAssignment(node) && ts.isIdentifier(node.expression);
  const isAlias =
    isDefaultName ||
    ts.isImportOrExportSpecifier(node) ||
    ts.isImportClause(node) ||
    ts.isNamespaceImport(node) ||
    ts.isNamespaceExport(node) ||
    ts.isImportEqualsDeclaration(node);
  return isAlias
    ? resolver.guard(node, undefined, () => aliasTargets(resolver, node))
    : [{ kind: 'declaration', node }];
}

function aliasTargets(resolver: Resolver, alias: ts.Node): Target[] {
  const specifier = moduleSpecifierOf(alias);
  if (ts.isImportEqualsDeclaration(alias)) return specifier ? requireModule(resolver, specifier, alias) : [];
  const name = ts.isImportOrExportSpecifier(alias) ? (alias.propertyName ?? alias.name).text : 'default';
  if (specifier === undefined) {
    const local = ts.isExportAssignment(alias) ? alias.expression.getText() : name;
    const declarations = new Set([...lookUp(local, alias, 'value'), ...lookUp(local, alias, 'type')]);
    return [...declarations].flatMap((declaration) => followAlias(resolver, declaration));
  }
  const modules = importModule(resolver, specifier, alias);
  if (ts.isNamespaceImport(alias) || ts.isNamespaceExport(alias)) return modules;
  return modules.flatMap((module) => resolver.memberTargets(module, name));
}

function moduleSpecifierOf(alias: ts.Node): string | undefined {
  const specifier = ts.isImportEqualsDeclaration(alias)
    ? (alias.moduleReference as ts.ExternalModuleReference).expression
    : (ts.findAncestor(alias, (node) => 'moduleSpecifier' in node) as ts.ExportDeclaration | undefined)
        ?.moduleSpecifier;
  return specifier && ts.isStringLiteralLike(specifier) ? specifier.text : undefined;
}

function throughStars(resolver: Resolver, barrel: ts.SourceFile, name: string): Target[] {
  const fromPackages: Target[] = [];
  for (const { path, specifier, importer } of barrelMembers(resolver.project, barrel, name, starsOf)) {
    const file = path === undefined ? undefined : resolver.project.tree(path, DEPTH.entered);
    if (file && listsExport(file, name))
      return exportedTargets(resolver, { kind: 'module', file, specifier, importer }, name);
    if (path === undefined)
      fromPackages.push(takeStep({ kind: 'external', specifier, importer }, { kind: 'member', name }));
  }
  return fromPackages;
}

/** `export *` also takes the names in `module.exports = { ... }`. */
function listsExport(file: ts.SourceFile, name: string): boolean {
  const { named, whole } = exportsOf(file);
  const listed = whole.filter(ts.isObjectLiteralExpression).flatMap(({ properties }) => properties);
  return named.has(name) || listed.some((property) => declaredName(property) === name);
}

function starsOf(file: ts.SourceFile): string[] {
  return exportsOf(file).stars;
}

const exportsOf = perNode((file: ts.SourceFile): Exports => {
  const exports: Exports = { named: new Map(), stars: [], whole: [] };
  const add = (name: string | undefined, node: ts.Node): void => {
    if (name !== undefined) exports.named.set(name, [...(exports.named.get(name) ?? []), node]);
  };
  for (const statement of file.statements) {
    if (ts.isExportDeclaration(statement)) {
      const { exportClause: clause, moduleSpecifier: from } = statement;
      if (!clause && from && ts.isStringLiteral(from)) exports.stars.push(from.text);
      for (const node of !clause ? [] : ts.isNamedExports(clause) ? clause.elements : [clause])
        add(node.name.text, node);
    } else if (ts.isExportAssignment(statement)) {
      if (statement.isExportEquals) exports.whole.push(statement.expression);
      else add('default', statement);
    } else if (hasModifier(statement, ts.SyntaxKind.ExportKeyword)) {
      const isDefault = hasModifier(statement, ts.SyntaxKind.DefaultKeyword);
      for (const node of namedParts(statement)) add(isDefault ? 'default' : declaredName(node), node);
    } else if (ts.isExpressionStatement(statement)) {
      for (let node = statement.expression; isAssignment(node); node = node.right) {
        if (isExportsObject(node.left)) exports.whole.push(node.right);
        else if (isAccess(node.left) && isExportsObject(node.left.expression)) add(accessedName(node.left), node);
      }
    }
  }
  return exports;
});

/** `exports` or `module.exports`. */
export function isExportsObject(node: ts.Expression): boolean {
  if (ts.isIdentifier(node)) return node.text === 'exports';
  if (!isAccess(node) || accessedName(node) !== 'exports') return false;
  return ts.isIdentifier(node.expression) && node.expression.text === 'module';
}
