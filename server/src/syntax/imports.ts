import { ts } from 'ts-morph';
import { isAssignment, nodesOf, perNode } from './nodes';
import { identifiersNamed } from './references';
import { namedParts } from './scopes';

/** One mention of a module. */
export interface Import {
  specifier: string;
  /** Each name that is taken from it, `*` for the whole, with the node that declares or gives it. */
  bindings: { name: string; node: ts.Node }[];
  /** True when the file exports all that the module does. */
  passedOn?: boolean;
}

export const importsIn = perNode((file: ts.SourceFile): Import[] => {
  const required = identifiersNamed(file, 'require').map(({ parent }) => parent);
  const { calls, importTypes } = nodesOf(file);
  const dynamic = calls.filter(({ expression }) => expression.kind === ts.SyntaxKind.ImportKeyword);
  return [...file.statements, ...required, ...dynamic, ...importTypes].flatMap((node) => {
    const specifier = specifierOf(node);
    return specifier && ts.isStringLiteralLike(specifier) ? [{ specifier: specifier.text, ...takenBy(node) }] : [];
  });
});

function specifierOf(node: ts.Node): ts.Node | undefined {
  if (ts.isImportDeclaration(node) || ts.isExportDeclaration(node)) return node.moduleSpecifier;
  if (ts.isImportEqualsDeclaration(node)) return (node.moduleReference as ts.ExternalModuleReference).expression;
  if (ts.isImportTypeNode(node)) return (node.argument as ts.LiteralTypeNode).literal;
  return ts.isCallExpression(node) ? node.arguments[0] : undefined;
}

function takenBy(node: ts.Node): Omit<Import, 'specifier'> {
  if (ts.isImportDeclaration(node)) return { bindings: namedParts(node).map(bindingOf) };
  if (ts.isExportDeclaration(node)) {
    const clause = node.exportClause;
    if (!clause) return { bindings: [], passedOn: true };
    return { bindings: (ts.isNamedExports(clause) ? clause.elements : [clause]).map(bindingOf) };
  }
  const { parent } = node;
  const passedOn =
    ts.isSpreadAssignment(parent) || (isAssignment(parent) && parent.left.getText() === 'module.exports');
  return { bindings: [{ name: '*', node }], passedOn };
}

function bindingOf(node: ts.Node): Import['bindings'][number] {
  if (ts.isImportOrExportSpecifier(node)) return { name: (node.propertyName ?? node.name).text, node };
  return { name: ts.isImportClause(node) ? 'default' : '*', node };
}
