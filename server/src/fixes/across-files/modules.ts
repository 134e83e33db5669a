import { ts } from 'ts-morph';
import path from 'node:path';
import { importsIn } from '../../syntax/imports';
import { isJavaScript } from '../../syntax/nodes';
import { field, nearestManifest, textField } from '../../workspace/manifest';
import { joinPath, relativePath } from '../../workspace/paths';
import { Project } from '../../workspace/project';

/** Folders whose every file a framework loads, or serves. */
const LOADED_WHOLE = /^(?:pages|api|routes|plugins|functions|migrations|seeds|controllers|commands|events|public)$/;

/** How a file imports, which a module that it shares must match. */
export interface ModuleKind {
  /** Of the shared module. */
  extension: string;
  usesRequire: boolean;
  /** Equal for files that can share a module: those of one package, one build and one language. */
  group: string;
}

/** Nothing outside a package, and for a file that is no module, since an import would make it one. */
export function moduleKindOf(project: Project, tree: ts.SourceFile): ModuleKind | undefined {
  const file = tree.fileName;
  const manifest = nearestManifest(project, file);
  const usesRequire = !ts.isExternalModule(tree);
  if (!manifest || (usesRequire && !(isJavaScript(tree) && /\brequire\(|\bexports\b/.test(tree.text))))
    return undefined;
  const extension = path.extname(file).replace(/x$/, '');
  const [tsconfig] = project.filesAbove(file, 'tsconfig.json');
  // A build or a published package may take some folders only, and a module above them would be left out.
  const isChosen = tsconfig !== undefined || field(project.json(manifest), 'files') !== undefined;
  const folder = isChosen ? topFolderOf(path.dirname(manifest), file) : '';
  const group = [manifest, tsconfig, folder, extension, usesRequire].join(' ');
  return { extension, usesRequire, group };
}

/** Where a module for some files goes: the top folder of the package that holds them all, or the package's own. */
export function sharedModulePath(project: Project, files: string[], name: string, { extension }: ModuleKind): string {
  const root = path.dirname(nearestManifest(project, files[0] ?? '') ?? '');
  const [top, ...others] = new Set(files.map((file) => topFolderOf(root, file)));
  return joinPath(root, top && others.length === 0 ? top : '.', name + extension);
}

/** Empty for a file at the top, and under a folder that can hold no module of ours. */
function topFolderOf(root: string, file: string): string {
  const [top = ''] = /^[^/]+(?=\/)/.exec(relativePath(root, file)) ?? [];
  return LOADED_WHOLE.test(top) ? '' : top;
}

/** The specifier by which a file reaches a module, with or without an extension as its other imports are. */
export function specifierFor(project: Project, tree: ts.SourceFile, module: string): string {
  const relative = relativePath(path.dirname(tree.fileName), module).replace(/^(?!\.\.\/)/, './');
  const example = importsIn(tree).find(
    ({ specifier }) => specifier.startsWith('.') && !/\.(?![cm]?[jt]sx?$)\w{2,4}$/.test(specifier),
  );
  const manifest = nearestManifest(project, tree.fileName) ?? '';
  const isStrict = /\.[cm][jt]s$/.test(module) || (!example && textField(project.json(manifest), 'type') === 'module');
  if (/\.[cm]?tsx?$/.test(example?.specifier ?? '')) return relative;
  const hasExtension = isStrict || /\.[cm]?jsx?$/.test(example?.specifier ?? '');
  return hasExtension ? relative.replace(/ts$/, 'js') : relative.replace(/\.[jt]s$/, '');
}
