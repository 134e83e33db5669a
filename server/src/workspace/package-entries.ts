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
  const manifestFile = joinPath(folder, 'package.json');
  const manifest = project.json(manifestFile);
  const declared = [
    ...exportTargets(field(manifest, 'exports'), subpath ? `./${subpath}` : '.'),
    ...(subpath ? [subpath] : ENTRY_FIELDS.flatMap((name) => stringsIn(field(manifest, name)))),
  ].map((target) => target.replace(/^\.\//, '').replace(EXTENSION, ''));

  const [{ outDir, rootDir } = {}] = compilerOptionsFor(project, manifestFile);
  const builtInto = outDir && `${relativePath(folder, outDir)}/`;
  const sourceRoots = [...(rootDir ? [relativePath(folder, rootDir)] : []), 'src', '.'];
  const sources = declared.flatMap((target) => {
    const rest =
      builtInto && target.startsWith(builtInto) ? target.slice(builtInto.length) : withoutBuildFolder(target);
    return rest === target ? [target] : [...sourceRoots.map((root) => `${root}/${rest}`), target];
  });
  const conventional = [`src/${subpath || 'index'}`, subpath || 'index'];
  return [...sources, ...conventional].map((candidate) => joinPath(folder, candidate));
}

function withoutBuildFolder(target: string): string {
  return target.replace(BUILD_FOLDER, '');
}

function exportTargets(exports: unknown, subpath: string): string[] {
  const subpaths = typeof exports === 'object' && exports ? Object.keys(exports).filter((key) => key[0] === '.') : [];
  if (subpaths.length === 0) return subpath === '.' ? stringsIn(exports) : [];
  if (subpaths.includes(subpath)) return stringsIn(field(exports, subpath));
  return subpaths
    .sort((a, b) => b.length - a.length)
    .flatMap((pattern) => {
      const [before = '', after] = pattern.split('*');
      if (after === undefined || !subpath.startsWith(before) || !subpath.endsWith(after)) return [];
      const wildcard = subpath.slice(before.length, subpath.length - after.length);
      return stringsIn(field(exports, pattern)).map((target) => target.split('*').join(wildcard));
    });
}
