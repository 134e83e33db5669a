import type { ClientApi } from '../clients/dialect';
import { clientTitle, libraryOf } from '../clients/libraries';
import { importsIn } from '../syntax/imports';
import { packageName, packageVersion } from '../workspace/versions';
import type { Lookups } from './package-calls';

/** The client packages that a file imports, where their version is known. */
export function clientImports({ file, resolver }: Lookups): { specifier: string; title: string; api: ClientApi }[] {
  return [...new Set(importsIn(file).map(({ specifier }) => specifier))].flatMap((specifier) => {
    if (!/^[\w-]+$/.test(specifier)) return [];
    const name = packageName(resolver.project, file.fileName, specifier);
    const library = libraryOf(name);
    const version = library && packageVersion(resolver.project, file.fileName, specifier);
    const api = library?.dialect(name, version).api;
    return api ? [{ specifier, title: clientTitle({ package: name, version }), api }] : [];
  });
}
