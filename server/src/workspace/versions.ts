import { intersects, minVersion, satisfies, validRange } from 'semver';
import { lockedVersion } from './lockfiles';
import {
  declaredDependency,
  type Dependency,
  field,
  installedManifest,
  nearestManifest,
  splitSpecifier,
  textField,
} from './manifest';
import type { Project } from './project';
import { yamlAbove } from './workspaces';

export interface Version {
  major: number;
  minor: number;
  /** Present when `minor` is only the lowest that a range allows. It reads the lockfile, which may be large. */
  lockedMinor?: () => number | undefined;
}

/** The package behind an import, seen through an alias such as `"redis4": "npm:redis@4"`. */
export function packageName(project: Project, file: string, specifier: string): string {
  const { name } = splitSpecifier(specifier);
  return project.layoutFactOf(
    nearestManifest(project, file) ?? 'no package',
    name,
    () => readRange(dependencyOn(project, file, name)?.range ?? '').alias ?? name,
  );
}

/**
 * The installed version, else the lowest that is declared, else the locked one when the range spans majors.
 * One outside the declared range was hoisted for another package, or is left from an earlier install.
 */
export function packageVersion(project: Project, file: string, specifier: string): Version | undefined {
  const { name, range } = splitSpecifier(specifier);
  if (range && validRange(range)) return toVersion(minVersion(range)?.version);
  const manifest = installedManifest(project, file, name);
  const installed = manifest && textField(project.json(manifest), 'version');
  const dependency = dependencyOn(project, file, name);
  if (!dependency) return toVersion(installed);
  return project.layoutFact(`version ${dependency.folder} ${name} ${installed}`, () =>
    installed && isAllowed(installed, dependency) ? toVersion(installed) : declaredVersion(project, name, dependency),
  );
}

function isAllowed(version: string, dependency: Dependency): boolean {
  const { range } = readRange(dependency.range);
  return !range || satisfies(version, range, { includePrerelease: true });
}

/** Whether nothing settles the minor version, so that it may be later than `minor`. */
export function mayBeLaterMinor(version: Version): boolean {
  return version.lockedMinor !== undefined && version.lockedMinor() === undefined;
}

export function isAtLeast(version: Version | undefined, major: number, minor = 0): boolean {
  if (version?.major !== major) return version !== undefined && version.major > major;
  return version.minor >= minor || (version.lockedMinor?.() ?? 0) >= minor;
}

function declaredVersion(project: Project, name: string, dependency: Dependency): Version | undefined {
  const { range } = readRange(dependency.range);
  const locked = (): Version | undefined => {
    const version = lockedVersion(project, name, dependency);
    // A lockfile that is older than package.json says nothing of the next install.
    return version && isAllowed(version, dependency) ? toVersion(version) : undefined;
  };
  const lowest = range ? minVersion(range) : undefined;
  if (!range || !lowest || intersects(range, `>=${lowest.major + 1}`)) return locked();
  const { major, minor } = lowest;
  if (!intersects(range, `>=${major}.${minor + 1}`)) return { major, minor };
  return { major, minor, lockedMinor: () => locked()?.minor };
}

function toVersion(text = ''): Version | undefined {
  const [, major, minor] = /^v?(\d+)\.(\d+)/.exec(text) ?? [];
  return major === undefined ? undefined : { major: Number(major), minor: Number(minor) };
}

/** Reads `^5`, `npm:^5`, `npm:redis@^5`, and Yarn's `patch:redis@npm%3A5.1.0#file`. A tag or a URL has no range. */
function readRange(declared: string): { alias?: string; range?: string } {
  const text = /^patch:@?[^@]+@([^#]+)/.exec(declared)?.[1]?.replace('%3A', ':') ?? declared;
  const range = validRange(text.replace(/^npm:/, ''));
  if (range) return { range };
  const [, alias, rest = ''] = /^npm:(@?[^@]+)@?(.*)$/.exec(text) ?? [];
  return alias === undefined ? {} : { alias, range: validRange(rest) ?? undefined };
}

/** What package.json declares, with a catalog's entry put in: pnpm's, Yarn's or Bun's. */
function dependencyOn(project: Project, file: string, name: string): Dependency | undefined {
  const declared = declaredDependency(project, file, name);
  if (!declared?.range.startsWith('catalog:')) return declared;
  const catalog = declared.range.slice('catalog:'.length).trim() || 'default';
  const manifests = project.filesAbove(file, 'package.json').map((manifest) => project.json(manifest));
  const holders = [
    ...['pnpm-workspace.yaml', '.yarnrc.yml'].map((settings) => yamlAbove(project, file, settings)?.settings),
    ...manifests.flatMap((manifest) => [field(manifest, 'workspaces'), manifest]),
  ];
  const ranges = holders.flatMap(
    (holder) =>
      field(holder, 'catalogs', catalog, name) ?? (catalog === 'default' ? field(holder, 'catalog', name) : []),
  );
  // YAML reads `redis: 5` as a number.
  const range = ranges.find((each) => typeof each === 'string' || typeof each === 'number');
  return range === undefined ? declared : { ...declared, range: String(range) };
}
