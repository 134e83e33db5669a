import path from 'node:path';
import { joinPath } from './paths';
import type { Project } from './project';

/** How Deno names a package of npm: with `npm:`, or by the URL of a site that serves them all. */
const FROM_REGISTRY =
  /^(?:npm:\/?|https:\/\/(?:esm\.sh(?:\/v\d+)?|esm\.run|unpkg\.com|cdn\.skypack\.dev|cdn\.jsdelivr\.net\/npm)\/)((?:@[^/]+\/)?[^/@?]+)(?:@([^/?]+))?(?:\/([^?]*))?/;

export const DEPENDENCY_FIELDS = ['dependencies', 'devDependencies', 'optionalDependencies', 'peerDependencies'];

export interface Dependency {
  range: string;
  /** The folder of the package.json that declares it. */
  folder: string;
}

/** Reads a nested field of JSON that a user wrote, which may have any shape. */
export function field(json: unknown, ...names: string[]): unknown {
  let value = json;
  for (const name of names) {
    if (typeof value !== 'object' || value === null || !Object.hasOwn(value, name)) return undefined;
    value = (value as Record<string, unknown>)[name];
  }
  return value;
}

export function textField(json: unknown, ...names: string[]): string | undefined {
  const value = field(json, ...names);
  return typeof value === 'string' ? value : undefined;
}

/** Every string in a JSON value, however deep. */
export function stringsIn(json: unknown): string[] {
  if (typeof json === 'string') return [json];
  return typeof json === 'object' && json !== null ? Object.values(json).flatMap(stringsIn) : [];
}

export function nearestManifest(project: Project, file: string): string | undefined {
  return project.layoutFactOf('manifest', file, () => project.filesAbove(file, 'package.json')[0]);
}

/** The package.json of a package that is installed for a file. */
export function installedManifest(project: Project, file: string, name: string): string | undefined {
  return project
    .entriesAbove(file, 'node_modules')
    .map((folder) => joinPath(folder, name, 'package.json'))
    .find((manifest) => project.kind(manifest) === 'file');
}

/** The range that the nearest package.json which names the package asks for. */
export function declaredDependency(project: Project, file: string, name: string): Dependency | undefined {
  for (const manifest of project.filesAbove(file, 'package.json')) {
    const json = project.json(manifest);
    for (const kind of DEPENDENCY_FIELDS) {
      const range = textField(json, kind, name);
      if (range !== undefined) return { range, folder: path.dirname(manifest) };
    }
  }
  return undefined;
}

/** Splits `@scope/name/sub/path` into the package and the rest. */
export function splitSpecifier(specifier: string): { name: string; subpath: string; range?: string } {
  const [, name, range, subpath = ''] = FROM_REGISTRY.exec(specifier) ?? [];
  if (name !== undefined) return { name, subpath: subpath === '+esm' ? '' : subpath, range };
  const segments = specifier.split('/');
  const length = specifier.startsWith('@') ? 2 : 1;
  return { name: segments.slice(0, length).join('/'), subpath: segments.slice(length).join('/') };
}
