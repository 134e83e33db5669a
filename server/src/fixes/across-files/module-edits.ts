import { ts } from 'ts-morph';
import { isAssignment } from '../../syntax/nodes';
import { parseSource } from '../../syntax/parse';
import { identifiersNamed } from '../../syntax/references';
import { lookUp } from '../../syntax/scopes';
import { isExported, useOf } from '../../syntax/variables';
import { insertAfterImports, insertAtEnd, isHeader } from '../edits/declarations';
import { applyEdits, insertAt, type TextEdit } from '../edits/edit';
import { appendProperties, insertAfterItem } from '../edits/lists';
import { lineEndOf } from '../edits/statements';
import { styleOf } from '../edits/style';

export function importCode(model: ts.SourceFile, names: string, specifier: string): string {
  const { quote, semicolon } = styleOf(model);
  return ts.isExternalModule(model)
    ? `import { ${names} } from ${quote(specifier)}${semicolon}`
    : `const { ${names} } = require(${quote(specifier)})${semicolon}`;
}

/** Adds a name to an import or a `require`. Nothing when that takes no list of names. */
export function addToImport(statement: ts.Statement, name: string): TextEdit[] | undefined {
  const clause = ts.isImportDeclaration(statement) ? statement.importClause : undefined;
  if (clause && ts.isTypeOnlyImportDeclaration(clause)) return undefined;
  if (clause && !clause.namedBindings) return [insertAt(clause.end, `, { ${name} }`)];
  const [variable, ...others] = ts.isVariableStatement(statement) ? statement.declarationList.declarations : [];
  const isWhole = variable?.initializer && ts.isCallExpression(variable.initializer) && others.length === 0;
  const list = isWhole ? variable.name : clause?.namedBindings;
  const last = list && (ts.isNamedImports(list) || ts.isObjectBindingPattern(list)) ? list.elements.at(-1) : undefined;
  return last && !last.getText().startsWith('...') ? insertAfterItem(last, [name]) : undefined;
}

/** A new import: below `above`, or else below the last import that comes before `firstUse`. */
export function newImport(tree: ts.SourceFile, code: string, firstUse: number, above?: ts.Statement): TextEdit {
  const last = above ?? tree.statements.findLast((each) => isHeader(each) && each.end <= firstUse);
  if (last) return insertAt(lineEndOf(last), styleOf(tree).newline + code);
  const [first] = tree.statements;
  return first && isHeader(first)
    ? insertAt(first.getStart(), code + styleOf(tree).newline)
    : insertAfterImports(tree, code);
}

/** A text without its import of a name, if nothing uses that. Under `noUnusedLocals` it would fail the build. */
export function withoutUnusedImport(file: string, text: string, name: string): string {
  const tree = parseSource(file, text);
  const [item] = tree ? lookUp(name, tree) : [];
  const isListed = item && (ts.isImportSpecifier(item) || ts.isBindingElement(item));
  if (!isListed || identifiersNamed(item.getSourceFile(), name).length > 1) return text;
  const items: readonly ts.Node[] = item.parent.elements;
  const [previous, next] = [-1, 1].map((step) => items[items.indexOf(item) + step]);
  const without = (start: number, end: number): string => applyEdits(text, [{ start, end, text: '' }]);
  if (next) return without(item.getStart(), next.getStart());
  if (previous) return without(previous.end, item.end);
  const owner = item.parent.parent;
  if (ts.isImportClause(owner) && owner.name) return without(owner.name.end, owner.end);
  const statement = owner.parent;
  if (ts.isVariableDeclarationList(statement) && statement.declarations.length > 1) return text;
  const whole = ts.isImportDeclaration(statement) ? statement : statement.parent;
  return without(whole.getStart(), whole.end + (/^[ \t]*\r?\n/.exec(text.slice(whole.end))?.[0].length ?? 0));
}

/** Exports a function, which `code` declares unless it is empty. Nothing unless the module's exports can be added to. */
export function addExport(tree: ts.SourceFile, name: string, code: string): TextEdit[] | undefined {
  const list = exportsOf(tree);
  if (!list || (list.names.includes(name) && lookUp(name, tree).length === 0)) return undefined;
  const { newline, semicolon } = styleOf(tree);
  if (list.object) {
    const statement = list.object.parent.parent;
    const above = tree.statements.find(({ end }) => end === statement.pos);
    const gap = /\n\s*\n/.test(tree.text.slice(statement.pos, statement.getStart())) ? '' : newline;
    const declare = above ? insertAt(lineEndOf(above), newline + newline + code + gap) : insertAtEnd(tree, code);
    return [...(code ? [declare] : []), ...appendProperties(list.object, [name])];
  }
  if (list.owner)
    return [insertAtEnd(tree, `${code && code + newline + newline}${list.owner}.${name} = ${name}${semicolon}`)];
  const [declaration] = lookUp(name, tree);
  return [declaration ? insertAt(declaration.getStart(), 'export ') : insertAtEnd(tree, withExportKeyword(code))];
}

export function withExportKeyword(code: string): string {
  return code.replace(/^(?=(?:async )?function\b)/m, 'export ');
}

/** Whether a module exports one of its declarations under that declaration's name. */
export function offers(tree: ts.SourceFile, declaration: ts.Node, name: string): boolean {
  if (isExported(declaration)) return !/^export default\b/.test(declaration.getText());
  return exportsOf(tree)?.own.includes(name) ?? false;
}

interface Exports {
  names: string[];
  /** The names that are given the variable of the same name. */
  own: string[];
  /** The object of `module.exports = { ... }`. */
  object?: ts.ObjectLiteralExpression;
  /** The `exports` or `module.exports` of `exports.name = ...`. */
  owner?: string;
}

/** The three forms that are known: `export`, one plain object, or top-level assignments of members. */
function exportsOf(tree: ts.SourceFile): Exports | undefined {
  const mentions = identifiersNamed(tree, 'exports').map(useOf);
  if (ts.isExternalModule(tree)) {
    const isOpen = (each: ts.Statement): boolean =>
      !(ts.isExportAssignment(each) && each.isExportEquals) && !(ts.isExportDeclaration(each) && !each.exportClause);
    const listed = tree.statements
      .filter(ts.isExportDeclaration)
      .flatMap(({ exportClause: list }) => (list && ts.isNamedExports(list) ? [...list.elements] : []));
    const own = listed.filter((each) => !each.parent.parent.moduleSpecifier).map((each) => each.getText());
    const isKnown = mentions.length === 0 && tree.statements.every(isOpen);
    return isKnown ? { names: listed.map(({ name }) => name.text), own } : undefined;
  }
  const valueOf = ({ parent }: ts.Node): ts.Expression | undefined =>
    isAssignment(parent) && parent.parent.parent === tree ? parent.right : undefined;
  const [first] = mentions;
  const object = first?.getText() === 'module.exports' && mentions.length === 1 ? valueOf(first) : undefined;
  if (object) {
    if (!ts.isObjectLiteralExpression(object)) return undefined;
    const names = object.properties.flatMap(({ name }) => (name && ts.isIdentifier(name) ? name.text : []));
    const own = object.properties.map((each) => each.getText());
    return names.length === own.length ? { names, own, object } : undefined;
  }
  const members = mentions.map(({ parent }) => parent).filter(ts.isPropertyAccessExpression);
  if (!first || members.length < mentions.length || members.some((each) => !valueOf(each))) return undefined;
  const names = members.map(({ name }) => name.text);
  const own = members.filter((each) => valueOf(each)?.getText() === each.name.text).map(({ name }) => name.text);
  return names.includes('__esModule') ? undefined : { names, own, owner: first.getText() };
}
