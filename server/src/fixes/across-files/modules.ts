import { ts } from 'ts-morph';
import path from 'node:path';
import type { SourceContext } from '../../model/context';
import { importsIn } from '../../syntax/imports';
import { calleeName, isAccess, isJavaScript, unwrap } from '../../syntax/nodes';
import { isReassigned } from '../../syntax/references';
import { rootOf, variableOf } from '../../syntax/variables';
import { nearestManifest, textField } from '../../workspace/manifest';
import { isRelative, resolveModule } from '../../workspace/modules';
import { aliasCandidates } from '../../workspace/package-entries';
import { relativePath } from '../../workspace/paths';
import type { Project } from '../../workspace/project';
import { compilerOptionsFor, resolutionHost } from '../../workspace/tsconfig';

export const EXTENSION = /\.[cm]?[jt]sx?$/;

/** The new text of each file that an edit changes or creates. It is made whole, or not at all. */
export type FileTexts = Map<string, string>;

/** A top-level import or `require` of one of the user's modules. */
export interface Source {
  module: string;
  specifier: string;
  statement: ts.Statement;
}

/** Equal for files of one package, build, language and module system. Nothing for a file that is no module. */
export function groupOf(project: Project, tree: ts.SourceFile): string | undefined {
  const manifest = nearestManifest(project, tree.fileName);
  const isCommonJs = isJavaScript(tree) && /\brequire\(|\bexports\b/.test(tree.text);
  if (!manifest || !(ts.isExternalModule(tree) || isCommonJs)) return undefined;
  const [tsconfig] = project.filesAbove(tree.fileName, 'tsconfig.json');
  return [manifest, tsconfig, extensionOf(tree.fileName), ts.isExternalModule(tree)].join(' ');
}

export function extensionOf(file: string): string {
  return path.extname(file).replace(/x$/, '');
}

/** Where a declaration is imported from, if that is one of the user's modules. */
export function sourceOf(project: Project, declaration: ts.Node): Source | undefined {
  const root = rootOf(declaration);
  const value = ts.isVariableDeclaration(root) ? root.initializer : undefined;
  const call = value && isAccess(value) ? value.expression : value;
  const statement = ts.findAncestor(
    root,
    (each): each is ts.Statement => !!each.parent && ts.isSourceFile(each.parent),
  );
  if (!statement || ts.isTypeOnlyImportDeclaration(declaration)) return undefined;
  const isRequired =
    call && ts.isCallExpression(call) && calleeName(call) === 'require' && root.parent.parent === statement;
  const literal = ts.isImportDeclaration(statement) ? statement.moduleSpecifier : isRequired && call.arguments[0];
  if (!literal || !ts.isStringLiteralLike(literal)) return undefined;
  const module = resolveModule(project, statement.getSourceFile().fileName, literal.text);
  return module === undefined ? undefined : { module, specifier: literal.text, statement };
}

/** The import that the file's first imported client comes from, as `redis` or as `await getRedis()`. */
export function clientSource(project: Project, { operations }: SourceContext): Source | undefined {
  const seen = new Set<ts.Node>();
  const follow = (written: ts.Expression): Source | undefined => {
    const node = unwrap(written);
    if (isAccess(node) || ts.isCallExpression(node) || ts.isAwaitExpression(node)) return follow(node.expression);
    const declaration = variableOf(node);
    if (!declaration || seen.has(declaration) || isReassigned(declaration)) return undefined;
    seen.add(declaration);
    const value = ts.isVariableDeclaration(declaration) ? declaration.initializer : undefined;
    return sourceOf(project, declaration) ?? (value && follow(value));
  };
  return operations.map(({ origin, receiver }) => (origin === 'direct' ? follow(receiver) : undefined)).find(Boolean);
}

/** Whether loading a module may load one of some files. */
export function mayLoad(project: Project, module: string, files: string[]): boolean {
  const loaded = new Set([module]);
  for (const file of loaded) {
    const tree = project.tree(file);
    if (!tree) return true;
    for (const { specifier } of importsIn(tree)) {
      const next = resolveModule(project, file, specifier);
      if (next !== undefined && files.includes(next)) return true;
      if (next !== undefined) loaded.add(next);
    }
  }
  return false;
}

/** How a file names a module, which may be new: as `model`, one of the package's specifiers, names another. */
export function specifierFor(project: Project, file: string, module: string, model: string | undefined): string {
  const ending = endingFor(project, module, model);
  const stem = module.replace(EXTENSION, '');
  const relative = relativePath(path.dirname(file), stem).replace(/^(?!\.\.\/)/, './') + ending;
  if (model === undefined || isRelative(model)) return relative;
  const disk = resolutionHost(project);
  const host = { ...disk, fileExists: (each: string) => each === module || disk.fileExists(each) };
  const leadsThere = (specifier: string): boolean =>
    aliasCandidates(project, file, specifier).includes(stem) ||
    compilerOptionsFor(project, file).some(
      (options) => ts.resolveModuleName(specifier, file, options, host).resolvedModule?.resolvedFileName === module,
    );
  const [start, end] = [model.split('/'), stem.split('/')];
  const aliased = [...start.keys(), start.length]
    .reverse()
    .flatMap((kept) => end.map((_, index) => [...start.slice(0, kept), ...end.slice(-1 - index)].join('/') + ending));
  return aliased.find((each) => !isRelative(each) && leadsThere(each)) ?? relative;
}

function endingFor(project: Project, module: string, model: string | undefined): string {
  const own = extensionOf(module);
  if (/\.[cm]?tsx?$/.test(model ?? '')) return path.extname(module);
  const isEsm = textField(project.json(nearestManifest(project, module) ?? ''), 'type') === 'module';
  // Node wants the extension of the built file. A bundler that reads TypeScript would look for that very file.
  const isBundled = textField(
    project.json(project.filesAbove(module, 'tsconfig.json')[0] ?? ''),
    'compilerOptions',
    'moduleResolution',
  )?.match(/bundler/i);
  const isWritten = model === undefined ? isEsm && !isBundled : EXTENSION.test(model);
  return isWritten || /^\.[cm]/.test(own) ? own.replace(/ts$/, 'js') : '';
}

/** A specifier by which a file names one of its own package's modules. */
export function modelSpecifier(project: Project, tree: ts.SourceFile): string | undefined {
  const manifest = nearestManifest(project, tree.fileName);
  return importsIn(tree).find(({ specifier }) => {
    const module = resolveModule(project, tree.fileName, specifier);
    // A name of one segment, such as `#db`, may stand for a whole path, and shows no style.
    return module !== undefined && specifier.includes('/') && nearestManifest(project, module) === manifest;
  })?.specifier;
}
