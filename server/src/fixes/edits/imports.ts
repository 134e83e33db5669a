import { ts } from 'ts-morph';
import type { Client } from '../../model/clients';
import { lookUp } from '../../syntax/scopes';
import { freeName, insertAfterImports } from './declarations';
import type { TextEdit } from './edit';
import { insertAfterItem } from './lists';
import { styleOf } from './style';

/** What makes a value of the client's package available at a place. Nothing when the name means something else. */
export function importFrom(client: Client, name: string, place: ts.Node): TextEdit[] | undefined {
  const file = place.getSourceFile();
  const { quote, semicolon } = styleOf(file);
  const values = file.statements.filter(ts.isImportDeclaration).flatMap(({ importClause, moduleSpecifier }) => {
    const names = importClause?.namedBindings;
    const isOwn = names && ts.isNamedImports(names) && moduleSpecifier.getText().slice(1, -1) === client.package;
    return isOwn ? names.elements.filter((each) => !ts.isTypeOnlyImportDeclaration(each)) : [];
  });
  if (values.some((each) => !each.propertyName && each === lookUp(name, place)[0])) return [];
  if (freeName(file, name) !== name) return undefined;
  const last = values.at(-1);
  if (last) return insertAfterItem(last, [name]);
  return [insertAfterImports(file, `import { ${name} } from ${quote(client.package)}${semicolon}`)];
}
