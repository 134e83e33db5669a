import { ts } from 'ts-morph';
import { CACHE_MAKERS, CACHE_PACKAGES } from '../clients/cache-libraries';
import { CLIENT_PACKAGES, PROVIDERS } from '../clients/libraries';
import { commandOfMethod } from '../commands/methods';
import type { External, Meaning } from '../resolve/meaning';
import { declaredDependency } from '../workspace/manifest';
import { Project } from '../workspace/project';
import { packageName } from '../workspace/versions';
import { moduleOf } from './package-calls';
import type { RedisUsage } from './usage';

/** Whether a value or a type is a client, or gives one: as a class, a function, a promise or a collection does. */
export function givesClient(usage: RedisUsage, node: ts.Node): boolean {
  const { resolver } = usage;
  const gives = (meanings: Meaning[], depth: number): boolean =>
    meanings.some((meaning) => {
      if (meaning.kind === 'external') return isFromClientPackage(usage, meaning);
      if (depth === 0) return false;
      if (meaning.kind === 'function') return gives(resolver.resultOf(meaning), depth - 1);
      return 'content' in meaning && gives(meaning.content(), depth - 1);
    });
  if (ts.isTypeNode(node)) return gives(resolver.typeOf(node), 3);
  return gives(resolver.valueOf(node as ts.Expression), 3);
}

/** A client, one of its methods, or what its package exports. Not a reply. */
function isFromClientPackage({ handles, resolver }: RedisUsage, external: External): boolean {
  const { handle, path } = handles.positionOf(external);
  if (handle) return path === '' || commandOfMethod(path.slice(1)) !== undefined;
  if (CACHE_MAKERS.some((maker) => maker.modules.includes(moduleOf(resolver, external)) && maker.path.test(path)))
    return true;
  return !path.includes('(') && isStartingPackage(packageName(resolver.project, external.importer, external.specifier));
}

/** Whether importing a package is reason enough to read a file. */
export function isStartingPackage(name: string): boolean {
  return CLIENT_PACKAGES.includes(name) || CACHE_PACKAGES.includes(name) || /redis|valkey/.test(name);
}

export function dependsOnClient(project: Project, file: string): boolean {
  const names = [...CLIENT_PACKAGES, ...PROVIDERS.flatMap(({ modules, requires }) => requires ?? modules)];
  return names.some((name) => declaredDependency(project, file, name) !== undefined);
}
