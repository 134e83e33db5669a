import { ts } from 'ts-morph';
import path from 'node:path';
import { findAll, isAccess } from '../../syntax/nodes';
import { findOwn } from '../../syntax/nodes';
import { syntaxErrors } from '../../syntax/parse';
import { referencesTo } from '../../syntax/references';
import { discoverFiles } from '../../workspace/discovery';
import { realPathOnDisk } from '../../workspace/disk';
import { declaredDependency, nearestManifest, splitSpecifier } from '../../workspace/manifest';
import { resolveModule } from '../../workspace/modules';
import { entryCandidates } from '../../workspace/package-entries';
import { isSourcePath, joinPath, relativePath } from '../../workspace/paths';
import type { Project } from '../../workspace/project';
import { workspaceRoot } from '../../workspace/root';
import { compilerOptionsFor } from '../../workspace/tsconfig';
import { EXTENSION, mayLoad } from './modules';

/** Beside source, the kinds of file that can name a module. */
const NAMES_MODULES = /(?:\.(?:jsonc?|vue|svelte|astro)|\/\.\w+rc)$/;
const COMPUTED_LOAD = /\b(?:require|import)\((?!\s*(['"`])[^'"`$]*\1\s*[,)])|\brequire\.context\b|\bimport\.meta\.glob/;
const OWN_PATH = /\b__dirname\b|\bimport\.meta\.(?:url|dirname)\b/;
/** The last fixed word of a quoted path: `services` in `'./services'`, in `'services/*.js'` and in `./services/${name}`. */
const FOLDER_PATH = /['"`/]([\w.-]+)(?=\/?['"`]|\/[*$])/g;

/**
 * Whether one more export of a module reaches its importers, and is noticed by nothing else. That is shown for
 * hand-written source, in no import cycle, which the whole workspace names only to import from it by name.
 * A mock, an alias, a stub, `export *` and a loop over its exports all name it in another way.
 */
export function isOpenModule(project: Project, tree: ts.SourceFile): boolean {
  const module = tree.fileName;
  const folder = path.dirname(nearestManifest(project, module) ?? module);
  const isEntry = entryCandidates(project, folder, '').includes(module.replace(EXTENSION, ''));
  const isLinked = realPathOnDisk(module) !== joinPath(realPathOnDisk(folder), relativePath(folder, module));
  if (isEntry || isLinked || !isPlainSource(project, tree) || mayLoad(project, module, [module])) return false;
  const files = filesAround(project, module);
  // A second file of its name may be its source, its build, its typings or its stand-in.
  const namesakes = files.filter(
    (file) => isSourcePath(file) && nameOf(file) === nameOf(module) && file.startsWith(`${folder}/`),
  );
  return (
    namesakes.join() === module &&
    mentionsOf(project, module, files).every((each) => each === 'import') &&
    !files.some((file) => mayLoadFolder(project, file, module, folder))
  );
}

/** Whether a file may load a module without naming it: by a path that it works out, or by handing its folder to a loader. */
function mayLoadFolder(project: Project, file: string, module: string, root: string): boolean {
  const text = isSourcePath(file) ? project.inPassing(file, () => project.text(file) ?? '') : '';
  const [isComputed, hasOwnPath] = [COMPUTED_LOAD.test(text), OWN_PATH.test(text)];
  if (!isComputed && !hasOwnPath) return false;
  const folders = relativePath(root, module).split('/').slice(0, -1);
  const named = Array.from(text.matchAll(FOLDER_PATH), (match) => match[1]);
  if (!isComputed) return folders.length > 0 && named.includes(folders.at(-1));
  return path.dirname(file) === path.dirname(module) || folders.some((name) => named.includes(name));
}

/** Whether other code imports a module by name. A route, or a file of a folder that is loaded whole, need not be. */
export function isImported(project: Project, module: string): boolean {
  return mentionsOf(project, module, filesAround(project, module)).includes('import');
}

function isPlainSource(project: Project, tree: ts.SourceFile): boolean {
  const isBuilt =
    compilerOptionsFor(project, tree.fileName).some(({ outDir }) => outDir && tree.fileName.startsWith(`${outDir}/`)) ||
    /generated|do not (?:edit|modify)/i.test(tree.text.slice(0, tree.getStart())) ||
    tree.text.includes('sourceMappingURL=');
  // A directive such as 'use server' makes an endpoint of each export.
  const hasDirective = tree.statements.some(
    (each) =>
      ts.isExpressionStatement(each) && ts.isStringLiteral(each.expression) && each.expression.text !== 'use strict',
  );
  // CommonJS may return before it reaches an export that is added at its end.
  const mayEndEarly = findOwn(tree, ts.isReturnStatement).length > 0;
  return !isBuilt && !hasDirective && !mayEndEarly && !tree.isDeclarationFile && syntaxErrors(tree).length === 0;
}

function filesAround(project: Project, module: string): string[] {
  const isWanted = (file: string): boolean =>
    isSourcePath(file) || (NAMES_MODULES.test(file) && !file.endsWith('/package-lock.json'));
  return discoverFiles(workspaceRoot(project, module) ?? path.dirname(module), isWanted).files;
}

/** The last word of a path, or of a pattern for one: `redis` in `lib/redis/index.ts` and in `^@/lib/redis\.js$`. */
function nameOf(text: string): string {
  const bare = text.replace(/(?:\.d)?(?:\\?\.[cm]?[jt]sx?)?\W*$/, '').replace(/\/index$/, '');
  return bare.slice(bare.lastIndexOf('/') + 1);
}

/** How each text that may be a path of the module is used. */
function mentionsOf(project: Project, module: string, files: string[]): ('import' | 'other')[] {
  const name = nameOf(module);
  const mayBeModule = (file: string, text: string): boolean => {
    const isPath = (text.includes('/') || EXTENSION.test(text)) && !/:\/\/|\s/.test(text);
    if (!isPath || nameOf(text) !== name) return false;
    const isPackage = splitSpecifier(text).subpath === '' && declaredDependency(project, file, text) !== undefined;
    return (resolveModule(project, file, text) ?? (isPackage ? text : module)) === module;
  };
  return files.flatMap((file) =>
    project.inPassing(file, () => {
      const text = project.text(file) ?? '';
      if (!text.includes(`/${name}`) && !text.includes(`${name}.`)) return [];
      const quoted = text.split(/['"`]/).filter((each) => each.length < 300 && mayBeModule(file, each));
      const hasPattern = text.includes(`\\/${name}`);
      const tree = isSourcePath(file) && (quoted.length > 0 || hasPattern) ? project.tree(file) : undefined;
      if (!tree) return quoted.map(() => 'other' as const);
      const isText = (node: ts.Node): node is ts.LiteralLikeNode =>
        ts.isLiteralExpression(node) || ts.isTemplateTail(node);
      return findAll(tree, isText)
        .filter((literal) => mayBeModule(file, literal.text))
        .map((literal) => (takesByName(literal.parent) ? 'import' : 'other'));
    }),
  );
}

function takesByName(node: ts.Node): boolean {
  if (ts.isExportDeclaration(node)) return !!node.exportClause && ts.isNamedExports(node.exportClause);
  if (ts.isImportDeclaration(node)) {
    const names = node.importClause?.namedBindings;
    return !names || ts.isNamedImports(names) || readsMembers(names);
  }
  if (!ts.isCallExpression(node) || !/^(?:require|import)$/.test(node.expression.getText())) return false;
  const user = ts.isAwaitExpression(node.parent) ? node.parent.parent : node.parent;
  if (!ts.isVariableDeclaration(user))
    return ts.isExpressionStatement(user) || (isAccess(user) && node.expression.getText() === 'require');
  if (!ts.isObjectBindingPattern(user.name)) return readsMembers(user);
  return user.name.elements.every(({ dotDotDotToken }) => !dotDotDotToken);
}

function readsMembers(whole: ts.Node): boolean {
  return referencesTo(whole).every(({ parent }) => ts.isPropertyAccessExpression(parent));
}
