import { ts } from 'ts-morph';
import { enclosingFunction, isFunction, perNode, unwrap } from '../../syntax/nodes';
import { referencesTo } from '../../syntax/references';
import { namedParts } from '../../syntax/scopes';
import { variableOf } from '../../syntax/variables';

export function topStatementOf(node: ts.Node): ts.Node {
  return ts.findAncestor(node, (ancestor) => ancestor.parent && ts.isSourceFile(ancestor.parent)) ?? node;
}

/** The declaration of `KEYS` in `KEYS.user`. */
export function rootDeclarationOf(name: ts.Expression): ts.Node | undefined {
  if (ts.isPropertyAccessExpression(name)) return rootDeclarationOf(name.expression);
  return variableOf(name);
}

/** Whether a declaration has its value whenever `place` runs. A function may be called from above where it stands. */
export function isInitialisedAt(declaration: ts.Node, place: ts.Node): boolean {
  if (ts.isFunctionDeclaration(declaration) || ts.isImportDeclaration(topStatementOf(declaration))) return true;
  const statement = topStatementOf(place);
  if (enclosingFunction(declaration) || !enclosingFunction(place) || !isDefinition(statement))
    return declaration.end <= place.pos;
  const isAbove = declaration.end <= statement.pos && !ts.isFunctionDeclaration(statement);
  return isAbove || declaration.end <= firstOwnCall(place.getSourceFile());
}

/** Where the top level first uses one of the file's own functions or classes. None of them runs before that. */
const firstOwnCall = perNode((file: ts.SourceFile): number => {
  const uses = file.statements.filter(isDefinition).flatMap(namedParts).flatMap(referencesTo);
  const runs = uses.filter((use) => !enclosingFunction(use) || !isDefinition(topStatementOf(use)));
  return runs.reduce((first, use) => (isExport(use) ? first : Math.min(first, use.pos)), Infinity);
});

function isExport(use: ts.Node): boolean {
  const statement = topStatementOf(use);
  return (
    ts.isExportDeclaration(statement) || /^(?:module\.)?exports\b[\w.\s]*=[\w\s{},:]*;?$/.test(statement.getText())
  );
}

export function isDefinition(statement: ts.Node): boolean {
  if (!ts.isVariableStatement(statement))
    return ts.isFunctionDeclaration(statement) || ts.isClassDeclaration(statement);
  return statement.declarationList.declarations.every(
    ({ initializer }) => initializer && isFunction(unwrap(initializer)),
  );
}
