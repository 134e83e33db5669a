import path from 'node:path';
import { DEPENDENCY_FIELDS, field, nearestManifest } from './manifest';
import { joinPath } from './paths';
import type { Project } from './project';
import { workspaceRoot } from './root';
import { localPackageFolder } from './workspaces';

/** The folder of a file's package. */
export function packageOf(project: Project, file: string): string {
  const manifest = nearestManifest(project, file);
  return manifest ? path.dirname(manifest) : (workspaceRoot(project, file) ?? '');
}

/** The folders of the workspace packages that a package imports, at any depth. With it they are one service. */
export function packagesImportedBy(project: Project, folder: string): string[] {
  return project.layoutFact(`imported by ${folder}`, () => {
    const folders = new Set([folder]);
    for (const each of folders) {
      const manifest = joinPath(each, 'package.json');
      const names = DEPENDENCY_FIELDS.flatMap((kind) => Object.keys(field(project.json(manifest), kind) ?? {}));
      for (const name of names) folders.add(localPackageFolder(project, manifest, name) ?? folder);
    }
    return [...folders].slice(1).sort();
  });
}
