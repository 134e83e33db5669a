import { CACHE_MAKERS, CACHE_PACKAGES } from '../clients/cache-libraries';
import { CLIENT_PACKAGES, PROVIDERS } from '../clients/libraries';
import { commandOfMethod } from '../commands/methods';
import type { External } from '../resolve/resolved';
import { declaredDependency } from '../workspace/manifest';
import { Project } from '../workspace/project';
import { packageName } from '../workspace/versions';
import { type Lookups, moduleOf } from './package-calls';

/** A client, one of its methods, or what its package exports. Not a reply. */
export function isFromClientPackage({ handles, resolver }: Lookups, external: External): boolean {
  const { handle, path } = handles.positionOf(external);
  if (handle) return path === '' || commandOfMethod(path.slice(1)) !== undefined;
  if (CACHE_MAKERS.some((maker) => maker.modules.includes(moduleOf(resolver, external)) && maker.path.test(path)))
    return true;
  const name = packageName(resolver.project, external.importer, external.specifier);
  // A value of any other type of a client's own package, such as its options, gives no client.
  return isStartingPackage(name) && !(CLIENT_PACKAGES.includes(name) ? /[(#]/ : /\(/).test(path);
}

/** Whether importing a package is reason enough to read a file. */
export function isStartingPackage(name: string): boolean {
  return CLIENT_PACKAGES.includes(name) || CACHE_PACKAGES.includes(name) || /redis|valkey/.test(name);
}

export function dependsOnClient(project: Project, file: string): boolean {
  const names = [...CLIENT_PACKAGES, ...PROVIDERS.flatMap(({ modules, requires }) => requires ?? modules)];
  return names.some((name) => declaredDependency(project, file, name) !== undefined);
}
