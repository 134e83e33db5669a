import path from 'node:path';
import { load as parseYaml } from 'js-yaml';
import { globSync } from 'tinyglobby';
import { realPathOnDisk } from './disk';
import { declaredDependency, field, stringsIn, textField } from './manifest';
import { isInNodeModules, joinPath } from './paths';
import type { Project } from './project';

/** The folder of a package whose source is part of the user's repository. */
export function localPackageFolder(project: Project, file: string, name: string): string | undefined {
  const [installed] = project.filesAbove(file, `node_modules/${name}/package.json`);
  const target = installed && path.dirname(realPathOnDisk(installed));
  if (target && isInNodeModules(target)) return undefined;

  const declared = declaredDependency(project, file, name);
  const link = /^(?:file|link|portal):(.+)/.exec(declared?.range ?? '')?.[1];
  if (declared && link) return joinPath(declared.folder, link);

  for (const { root, patterns } of workspacesAbove(project, file)) {
    const folder = packagesIn(project, root, patterns).get(name);
    if (folder) return folder;
  }
  return target;
}

export function pnpmWorkspace(project: Project, file: string): { root: string; settings: unknown } | undefined {
  const [settingsFile] = project.filesAbove(file, 'pnpm-workspace.yaml');
  if (!settingsFile) return undefined;
  return project.layoutFact(`pnpm ${settingsFile}`, () => {
    try {
      return { root: path.dirname(settingsFile), settings: parseYaml(project.text(settingsFile) ?? '') };
    } catch {
      // A broken file costs only the imports that go through it.
      return undefined;
    }
  });
}

function workspacesAbove(project: Project, file: string): { root: string; patterns: string[] }[] {
  const workspaces = project.filesAbove(file, 'package.json').map((manifest) => {
    const declared = field(project.json(manifest), 'workspaces');
    return { root: path.dirname(manifest), patterns: stringsIn(field(declared, 'packages') ?? declared) };
  });
  const pnpm = pnpmWorkspace(project, file);
  if (pnpm) workspaces.unshift({ root: pnpm.root, patterns: stringsIn(field(pnpm.settings, 'packages')) });
  return workspaces.filter(({ patterns }) => patterns.length > 0);
}

function packagesIn(project: Project, root: string, patterns: string[]): Map<string, string> {
  return project.layoutFact(`packages ${root} ${patterns.join()}`, () => {
    const manifests = globSync(
      patterns.map((pattern) => `${pattern.replace(/\/$/, '')}/package.json`),
      { cwd: root, ignore: ['**/node_modules/**'], expandDirectories: false, followSymbolicLinks: false },
    );
    const folders = new Map<string, string>();
    // Shallow first, so that a copy of a manifest in a build folder never wins.
    for (const relative of manifests.sort((a, b) => a.length - b.length || a.localeCompare(b))) {
      const manifest = joinPath(root, relative);
      const name = textField(project.json(manifest), 'name');
      if (name && !folders.has(name)) folders.set(name, path.dirname(manifest));
    }
    return folders;
  });
}
