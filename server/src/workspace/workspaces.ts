import path from 'node:path';
import { load as parseYaml } from 'js-yaml';
import { globSync } from 'tinyglobby';
import { realPathOnDisk } from './disk';
import { declaredDependency, field, installedManifest, stringsIn, textField } from './manifest';
import { isInNodeModules, joinPath } from './paths';
import type { Project } from './project';

/** The folder of a package whose source is part of the user's repository. */
export function localPackageFolder(project: Project, file: string, name: string): string | undefined {
  const installed = installedManifest(project, file, name);
  const target = installed && path.dirname(realPathOnDisk(installed));
  if (target && isInNodeModules(target)) return undefined;

  const declared = declaredDependency(project, file, name);
  const link = /^(?:(?:file|link|portal):|workspace:(?=\.))(.+)/.exec(declared?.range ?? '')?.[1];
  if (declared && link) return joinPath(declared.folder, link);

  // pnpm and Bun write another package's name after `workspace:`, and Yarn a path from the root.
  const alias = /^workspace:(@?[^@]+)@/.exec(declared?.range ?? '')?.[1];
  const fromRoot = /^workspace:([^@]+\/[^@]+)$/.exec(declared?.range ?? '')?.[1];
  for (const { root, patterns } of workspacesAbove(project, file)) {
    const folder = fromRoot ? joinPath(root, fromRoot) : packagesIn(project, root, patterns).get(alias ?? name);
    if (folder) return folder;
  }
  return target;
}

/** The nearest settings file of this name. */
export function yamlAbove(
  project: Project,
  file: string,
  name: string,
): { root: string; settings: unknown } | undefined {
  const [settingsFile] = project.filesAbove(file, name);
  if (!settingsFile) return undefined;
  const settings = project.layoutFact(`yaml ${settingsFile}`, () => readYaml(project.text(settingsFile) ?? ''));
  return { root: path.dirname(settingsFile), settings };
}

export function readYaml(text: string): unknown {
  try {
    return parseYaml(text);
  } catch {
    // A broken file costs only the answers that go through it.
    return undefined;
  }
}

function workspacesAbove(project: Project, file: string): { root: string; patterns: string[] }[] {
  const workspaces = project.filesAbove(file, 'package.json').map((manifest) => {
    const declared = field(project.json(manifest), 'workspaces');
    return { root: path.dirname(manifest), patterns: stringsIn(field(declared, 'packages') ?? declared) };
  });
  const pnpm = yamlAbove(project, file, 'pnpm-workspace.yaml');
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
