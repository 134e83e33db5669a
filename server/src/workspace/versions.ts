import { declaredDependency, splitSpecifier, textField } from './manifest';
import type { Project } from './project';
import { pnpmWorkspace } from './workspaces';

export interface Version {
  major: number;
  minor: number;
}

const ALIAS = /^npm:(@?[^@]+)@?(.*)$/;
const RANGE_IN_ONE_MAJOR = /^[\^~=v\s]*(\d+)(?:\.(\d+))?[\w.*+-]*$/;

/** The package behind an import, seen through an alias such as `"redis4": "npm:redis@4"`. */
export function packageName(project: Project, file: string, specifier: string): string {
  const { name } = splitSpecifier(specifier);
  return ALIAS.exec(declaredDependency(project, file, name)?.range ?? '')?.[1] ?? name;
}

/** The installed version, else the lowest that is declared; nothing when the range spans majors. */
export function packageVersion(project: Project, file: string, specifier: string): Version | undefined {
  const { name } = splitSpecifier(specifier);
  const [installed] = project.filesAbove(file, `node_modules/${name}/package.json`);
  const range = installed ? textField(project.json(installed), 'version') : declaredRange(project, file, name);
  const match = RANGE_IN_ONE_MAJOR.exec(range ?? '');
  return match ? { major: Number(match[1]), minor: Number(match[2] ?? 0) } : undefined;
}

/** Whether a package is not installed, and its range allows a later minor version than `packageVersion` gives. */
export function mayBeLaterMinor(project: Project, file: string, name: string): boolean {
  const [installed] = project.filesAbove(file, `node_modules/${name}/package.json`);
  return !installed && !/^[~=v\s]*\d+\.\d/.test(declaredRange(project, file, name) ?? '');
}

export function isAtLeast(version: Version | undefined, major: number, minor = 0): boolean {
  return version !== undefined && (version.major > major || (version.major === major && version.minor >= minor));
}

function declaredRange(project: Project, file: string, name: string): string | undefined {
  const range = declaredDependency(project, file, name)?.range;
  if (!range?.startsWith('catalog:')) return ALIAS.exec(range ?? '')?.[2] ?? range;
  const catalog = range.slice('catalog:'.length) || 'default';
  const workspace = pnpmWorkspace(project, file)?.settings;
  return textField(workspace, 'catalogs', catalog, name) ?? textField(workspace, 'catalog', name);
}
