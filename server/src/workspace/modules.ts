import { isBuiltin } from 'node:module';
import path from 'node:path';
import { ts } from 'ts-morph';
import { spellingOnDisk } from './disk';
import { declaredDependency, splitSpecifier } from './manifest';
import { aliasCandidates, entryCandidates } from './package-entries';
import { isSourcePath, normalizePath } from './paths';
import type { Project } from './project';
import { compilerOptionsFor, resolutionHost } from './tsconfig';
import { localPackageFolder } from './workspaces';

/** The user's source file behind an import. Packages in node_modules, and missing modules, have none. */
export function resolveModule(project: Project, importer: string, specifier: string): string | undefined {
  if (specifier.startsWith('node:')) return undefined;
  const origin = isRelative(specifier) ? path.dirname(importer) : surroundingsOf(project, importer);
  return project.layoutFact(`module ${origin} ${specifier}`, () => {
    const file = locate(project, importer, specifier);
    return file !== undefined && isSourcePath(file) ? spellingOnDisk(file, importer) : undefined;
  });
}

export function isRelative(specifier: string): boolean {
  return ts.isExternalModuleNameRelative(specifier);
}

/** What decides where an alias or a package's name leads. Whole trees of folders have it in common. */
function surroundingsOf(project: Project, importer: string): string {
  return project.layoutFactOf('surroundings', importer, () =>
    [
      ...['package.json', 'node_modules', 'pnpm-workspace.yaml'].map((name) => project.entriesAbove(importer, name)[0]),
      ...compilerOptionsFor(project, importer).map(({ configFilePath }) => configFilePath),
    ].join(),
  );
}

function locate(project: Project, importer: string, specifier: string): string | undefined {
  if (isRelative(specifier)) return resolveWithCompiler(project, importer, specifier);
  const { name, subpath } = splitSpecifier(specifier);
  // Under `baseUrl`, `import 'redis'` would otherwise find the application's own src/redis.ts.
  const isPackage = declaredDependency(project, importer, name) !== undefined || isBuiltin(specifier);
  const aliased = resolveWithCompiler(project, importer, specifier, isPackage);
  if (aliased) return aliased;

  const folder = localPackageFolder(project, importer, name);
  const candidates = [
    ...(isPackage ? [] : aliasCandidates(project, importer, specifier)),
    ...(folder ? entryCandidates(project, folder, subpath) : []),
  ];
  for (const candidate of candidates.flatMap((stem) => [stem, `${stem}.mjs`, `${stem}.cjs`])) {
    const file = resolveWithCompiler(project, importer, candidate);
    if (file) return file;
  }
  return undefined;
}

function resolveWithCompiler(
  project: Project,
  importer: string,
  specifier: string,
  isPackage = false,
): string | undefined {
  const host = resolutionHost(project);
  for (const options of compilerOptionsFor(project, importer)) {
    const { resolvedModule } = ts.resolveModuleName(
      specifier,
      importer,
      isPackage ? pathsOnly(options) : options,
      host,
    );
    if (resolvedModule) return normalizePath(resolvedModule.resolvedFileName);
  }
  return undefined;
}

function pathsOnly(options: ts.CompilerOptions): ts.CompilerOptions {
  const paths =
    options.paths && Object.fromEntries(Object.entries(options.paths).filter(([pattern]) => pattern !== '*'));
  return { ...options, paths, pathsBasePath: options.baseUrl ?? options.pathsBasePath, baseUrl: undefined };
}
