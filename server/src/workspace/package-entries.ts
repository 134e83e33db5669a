import path from 'node:path';
import { field, stringsIn } from './manifest';
import { joinPath, relativePath } from './paths';
import type { Project } from './project';
import { compilerOptionsFor } from './tsconfig';

const ENTRY_FIELDS = ['source', 'types', 'typings', 'module', 'main'];
const BUILD_FOLDER = /^(?:dist|build|lib|out|esm|cjs|es)(?:\/(?:esm|cjs|es|mjs|types|commonjs))?\//;
const EXTENSION = /(?:\.d|\.esm|\.cjs|\.es)?\.[cm]?[jt]sx?$/;

/**
 * Where a workspace package's entry point may have its source, best guess first and without extensions.
 * A manifest names built files, which may be stale or not built at all.
 */
export function entryCandidates(project: Project, folder: string, subpath: string): string[] {
  const manifest = project.json(joinPath(folder, 'package.json'));
  const declared = [
    ...exportTargets(field(manifest, 'exports'), subpath ? `./${subpath}` : '.'),
    ...(subpath ? [subpath] : ENTRY_FIELDS.flatMap((name) => stringsIn(field(manifest, name)))),
  ];
  const conventional = [`src/${subpath || 'index'}`, subpath || 'index'];
  return [...sourcesOf(project, folder, declared), ...conventional.map((candidate) => joinPath(folder, candidate))];
}

/** The same for a name that the importer's own package.json defines: in `imports`, or for the module-alias package. */
export function aliasCandidates(project: Project, importer: string, specifier: string): string[] {
  return project.filesAbove(importer, 'package.json').flatMap((file, index) => {
    const manifest = project.json(file);
    const aliased = keysOf(field(manifest, '_moduleAliases'))
      .filter((alias) => `${specifier}/`.startsWith(`${alias}/`))
      .sort((a, b) => b.length - a.length)
      .flatMap((alias) =>
        stringsIn(field(manifest, '_moduleAliases', alias)).map((to) => to + specifier.slice(alias.length)),
      );
    const inFolders = stringsIn(field(manifest, '_moduleDirectories')).map((folder) => `${folder}/${specifier}`);
    const imported = index === 0 ? mappedTargets(field(manifest, 'imports'), specifier) : [];
    const targets = [...imported.filter((target) => target.startsWith('./')), ...aliased, ...inFolders];
    return targets.length > 0 ? sourcesOf(project, path.dirname(file), targets) : [];
  });
}

function sourcesOf(project: Project, folder: string, targets: string[]): string[] {
  const { outDir, rootDir } =
    compilerOptionsFor(project, joinPath(folder, 'package.json')).find((options) => options.outDir) ?? {};
  const builtInto = outDir && `${relativePath(folder, outDir)}/`;
  const sourceRoots = [...(rootDir ? [relativePath(folder, rootDir)] : []), 'src', '.'];
  return targets
    .map((target) => target.replace(/^\.\//, '').replace(EXTENSION, ''))
    .flatMap((target) => {
      const rest =
        builtInto && target.startsWith(builtInto) ? target.slice(builtInto.length) : withoutBuildFolder(target);
      return rest === target ? [target] : [...sourceRoots.map((root) => `${root}/${rest}`), target];
    })
    .map((candidate) => joinPath(folder, candidate));
}

function withoutBuildFolder(target: string): string {
  return target.replace(BUILD_FOLDER, '');
}

function keysOf(json: unknown): string[] {
  return typeof json === 'object' && json ? Object.keys(json) : [];
}

function exportTargets(exports: unknown, subpath: string): string[] {
  if (keysOf(exports).some((key) => key[0] === '.')) return mappedTargets(exports, subpath);
  return subpath === '.' ? stringsIn(exports) : [];
}

/** What an `exports` or `imports` map gives for a path, under any condition. */
function mappedTargets(map: unknown, subpath: string): string[] {
  if (keysOf(map).includes(subpath)) return stringsIn(field(map, subpath));
  return keysOf(map)
    .sort((a, b) => b.length - a.length)
    .flatMap((pattern) => {
      const [before = '', after] = pattern.split('*');
      if (after === undefined || !subpath.startsWith(before) || !subpath.endsWith(after)) return [];
      const wildcard = subpath.slice(before.length, subpath.length - after.length);
      return stringsIn(field(map, pattern)).map((target) => target.split('*').join(wildcard));
    });
}
