import { absentCacheMethods } from '../../clients/api';
import { CACHE_METHODS } from '../../clients/cache-libraries';
import type { Absence } from '../../clients/dialect';
import { clientTitle } from '../../clients/libraries';
import { only, type Resolved } from '../../resolve/resolved';
import type { Access, Invocation } from '../../syntax/nodes';
import { accessesNamed } from '../../syntax/references';
import { packageName, packageVersion } from '../../workspace/versions';
import type { Recogniser } from '../recogniser';

interface AbsentCacheMethod extends Absence {
  node: Access;
  name: string;
  /** The library and its major version. */
  client: string;
  /** The call that must have made the cache. */
  made: Invocation;
}

/** The methods that a file names on a cache whose library, in its version, lacks them. */
export function* absentCacheMethodsIn({ file, caches, tracer }: Recogniser): Iterable<AbsentCacheMethod> {
  for (const name of caches.areInReach ? CACHE_METHODS : []) {
    for (const node of accessesNamed(file, name)) {
      const made = caches.behind(node.expression)?.node;
      const value = made && only(tracer.valueOf(node.expression));
      if (!made || value?.kind !== 'external' || !isMadeBy(value, made)) continue;
      const library = packageName(tracer.project, value.importer, value.specifier);
      const version = packageVersion(tracer.project, value.importer, value.specifier);
      const absence = absentCacheMethods(library, version)?.get(name);
      if (absence) yield { ...absence, node, name, client: clientTitle({ package: library, version }), made };
    }
  }
}

export function isMadeBy(value: Resolved, call: Invocation): boolean {
  return value.kind === 'external' && !!value.step && 'node' in value.step && value.step.node === call;
}
