import path from 'node:path';
import { ts } from 'ts-morph';
import { soleDeclaration } from '../../resolve/definitions';
import { must } from '../../resolve/resolved';
import { calledName, findAll, isInvocation } from '../../syntax/nodes';
import { identifiersNamed } from '../../syntax/references';
import { isAccessedName, useOf } from '../../syntax/variables';
import { resolveModule } from '../../workspace/modules';
import { isSourcePath } from '../../workspace/paths';
import type { Renaming } from './renaming';

/**
 * What may read an export or a member anywhere in the workspace: accesses, imports and parts of patterns.
 * One that cannot be resolved is among them.
 */
export function readersOfMember(renaming: Renaming, name: string, declaration: ts.Node): ts.Node[] {
  const { resolver } = renaming.recogniser;
  const home = declaration.getSourceFile();
  const mayOverride = ts.findAncestor(declaration, ts.isClassLike)?.heritageClauses !== undefined;
  const mayBeIt = (use: ts.Expression): boolean => {
    const found = soleDeclaration(resolver, use);
    if (found) return found.getSourceFile() === home || (mayOverride && ts.isClassElement(found));
    const owners = ts.isPropertyAccessExpression(use) ? resolver.valueOf(use.expression) : [];
    return !must(owners, ({ kind }) => kind === 'external' || kind === 'list' || kind === 'map');
  };
  return treesWith(renaming, name)
    .flatMap((tree): ts.Node[] => [
      ...identifiersNamed(tree, name),
      ...findAll(tree, ts.isElementAccessExpression).filter(
        ({ argumentExpression: index }) => ts.isStringLiteralLike(index) && index.text === name,
      ),
    ])
    .flatMap((node): ts.Node | ts.Node[] => {
      if (!ts.isMemberName(node)) return node;
      const { parent } = node;
      if (isAccessedName(node)) return mayBeIt(useOf(node)) ? parent : [];
      const isTaken = ts.isImportOrExportSpecifier(parent) || ts.isBindingElement(parent);
      if (!isTaken || (parent.propertyName ?? parent.name) !== node) return [];
      if (ts.isBindingElement(parent)) return ts.isObjectBindingPattern(parent.parent) ? parent : [];
      if (ts.isExportSpecifier(parent))
        return parent.propertyName && parent.parent.parent.moduleSpecifier ? parent : [];
      return mayBeIt(parent.name as ts.Identifier) ? parent : [];
    });
}

/** What takes a module's default export, or its `module.exports`: imports, and calls of `require`. */
export function readersOfDefault(renaming: Renaming, { fileName }: ts.SourceFile): ts.Node[] {
  const { name, dir } = path.parse(fileName);
  const words = name === 'index' ? [path.basename(dir), '/index', ".'", '."', "./'", './"'] : [name];
  return treesWith(renaming, ...words).flatMap((tree) =>
    findAll(tree, ts.isStringLiteral).flatMap(({ parent, text }): ts.Node | ts.Node[] => {
      const isRequired = isInvocation(parent) && calledName(parent) === 'require';
      const isImport = isRequired || ts.isImportDeclaration(parent) || ts.isExportDeclaration(parent);
      if (!isImport || resolveModule(renaming.project, tree.fileName, text) !== fileName) return [];
      if (isRequired) return parent;
      const renamed = findAll(parent, ts.isImportOrExportSpecifier).filter(
        (each) => (each.propertyName ?? each.name).text === 'default',
      );
      return ts.isImportDeclaration(parent) && parent.importClause?.name ? [parent.importClause, ...renamed] : renamed;
    }),
  );
}

function treesWith({ project, filesWith }: Renaming, ...words: string[]): ts.SourceFile[] {
  return filesWith((text) => words.some((word) => text.includes(word)))
    .filter(isSourcePath)
    .flatMap((file) => project.tree(file) ?? []);
}
