import { isBuiltin } from 'node:module';
import path from 'node:path';
import { addTo } from '../syntax/nodes';
import { declaredDependency, nearestManifest, splitSpecifier } from '../workspace/manifest';
import { resolveModule } from '../workspace/modules';
import type { Project } from '../workspace/project';
import { localPackageFolder } from '../workspace/workspaces';

/** Finds the importers of a file from text alone. Specifiers are filed by their last word, and only hits are resolved. */
export class ImportIndex {
  private readonly byStem = new Map<string, Map<string, string[]>>();
  private readonly stemsByFile = new Map<string, string[]>();

  constructor(private readonly project: Project) {}

  set(importer: string, specifiers: string[]): void {
    const before = this.stemsByFile.get(importer) ?? [];
    for (const stem of before) this.byStem.get(stem)?.delete(importer);
    const stems = new Map<string, string[]>();
    for (const specifier of specifiers) {
      const stem = this.stemOfImport(importer, specifier);
      if (stem !== undefined) addTo(stems, stem, specifier);
    }
    for (const [stem, own] of stems)
      this.byStem.set(stem, (this.byStem.get(stem) ?? new Map<string, string[]>()).set(importer, own));
    this.stemsByFile.set(importer, [...stems.keys()]);
  }

  /** The files that import `file` and pass a test. */
  importersOf(file: string, test: (importer: string, specifier: string) => boolean): string[] {
    const leadsThere = (importer: string, specifier: string): boolean =>
      resolveModule(this.project, importer, specifier) === file && test(importer, specifier);
    return [...(this.byStem.get(stemOf(file)) ?? [])]
      .filter(([importer, specifiers]) => specifiers.some((each) => leadsThere(importer, each)))
      .map(([importer]) => importer)
      .sort();
  }

  /** The stem of the file that an import would lead to. Nothing for a package. */
  private stemOfImport(importer: string, specifier: string): string | undefined {
    const { project } = this;
    if (specifier.startsWith('.'))
      return stemOf(
        /(?:^|\/)(?:\.*|index[.\w]*)$/.test(specifier) ? path.posix.join(path.dirname(importer), specifier) : specifier,
      );
    // An alias or a package's name says nothing of the file behind it.
    const home = nearestManifest(project, importer);
    return project.layoutFact(`stem ${home} ${specifier}`, () => {
      const { name, subpath } = splitSpecifier(specifier);
      if (isBuiltin(specifier)) return undefined;
      const isLocal = project.layoutFact(`local ${home} ${name}`, () => !!localPackageFolder(project, importer, name));
      if (!isLocal && declaredDependency(project, importer, name)) return undefined;
      if (!isLocal && subpath !== '' && !specifier.startsWith('#')) return stemOf(specifier);
      const file = resolveModule(project, importer, specifier);
      return file && stemOf(file);
    });
  }
}

/** `cache` for `lib/cache.ts`, `./cache.js` and `cache/index.ts`. */
function stemOf(file: string): string {
  return path.posix.basename(file.replace(/(?:\/index)?(?:\.d)?(?:\.[cm]?[jt]sx?)?\/?$/, ''));
}
