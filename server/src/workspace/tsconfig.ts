import path from 'node:path';
import { ts } from 'ts-morph';
import { splitSpecifier } from './manifest';
import { isInNodeModules, joinPath, normalizePath } from './paths';
import type { Project } from './project';
import { localPackageFolder } from './workspaces';

interface Config {
  options: ts.CompilerOptions;
  references: string[];
  /** The files that it names, and the folders that it includes, each with a `/` at its end. */
  covered: string[];
}

/**
 * The options to try for a file's imports: those of the projects that include it, among its nearest tsconfig and all
 * that this references, and then those of the nearest tsconfig and the referenced ones beside it.
 */
export function compilerOptionsFor(project: Project, file: string): ts.CompilerOptions[] {
  const [nearest] = ['tsconfig.json', 'jsconfig.json']
    .flatMap((name) => project.filesAbove(file, name).slice(0, 1))
    .sort((a, b) => b.length - a.length);
  if (!nearest) return [lenient({})];
  const configs = project.layoutFact(`projects ${nearest}`, () => {
    const all = new Map([[nearest, readConfig(project, nearest)]]);
    for (const { references } of all.values())
      for (const other of references) if (!all.has(other)) all.set(other, readConfig(project, other));
    return [...all];
  });
  const closeness = ({ covered }: Config): number =>
    Math.max(0, ...covered.filter((each) => file.startsWith(each)).map(({ length }) => length));
  return configs
    .filter(([name, config]) => path.dirname(name) === path.dirname(nearest) || closeness(config) > 0)
    .sort(([, a], [, b]) => closeness(b) - closeness(a))
    .map(([, { options }]) => options);
}

/** A view of the project for the compiler's resolver, in which node_modules does not exist. */
export function resolutionHost(project: Project): ts.ModuleResolutionHost {
  return {
    fileExists: (file) => !isInNodeModules(file) && project.kind(file) === 'file',
    directoryExists: (folder) => !isInNodeModules(folder) && project.kind(folder.replace(/(?<=.)\/$/, '')) === 'folder',
    readFile: (file) => project.text(file),
  };
}

function lenient(options: ts.CompilerOptions): ts.CompilerOptions {
  return {
    ...options,
    module: ts.ModuleKind.Preserve,
    moduleResolution: ts.ModuleResolutionKind.Bundler,
    allowJs: true,
    resolveJsonModule: false,
    // Code that talks to Redis runs on a server.
    customConditions: [...(options.customConditions ?? []), 'node', 'require'],
  };
}

function readConfig(project: Project, file: string): Config {
  return project.layoutFact(`tsconfig ${file}`, () => {
    const host: ts.ParseConfigHost = {
      useCaseSensitiveFileNames: true,
      // Listing the project's files is the costly part of reading a tsconfig, and nothing here needs it.
      readDirectory: () => [],
      realpath: (other) => asIfLinked(project, other),
      fileExists: (other) => project.kind(asIfLinked(project, other)) === 'file',
      readFile: (other) => project.text(asIfLinked(project, other)),
    };
    const source = ts.readJsonConfigFile(file, host.readFile);
    const parsed = ts.parseJsonSourceFileConfigFileContent(source, host, path.dirname(file), undefined, file);
    const folders = Object.keys(parsed.wildcardDirectories ?? {}).map((folder) => `${normalizePath(folder)}/`);
    return {
      options: lenient(parsed.options),
      references: (parsed.projectReferences ?? [])
        .map((reference) => normalizePath(ts.resolveProjectReferencePath(reference)))
        .filter((other) => project.kind(other) === 'file'),
      covered: [...parsed.fileNames.map((name) => normalizePath(name)), ...folders],
    };
  });
}

/** Where a path through node_modules would lead once an install had linked the workspace's packages there. */
function asIfLinked(project: Project, file: string): string {
  const [, folder, specifier] = /^(.*)\/node_modules\/(.+)$/.exec(file) ?? [];
  if (folder === undefined || specifier === undefined) return file;
  const { name, subpath } = splitSpecifier(specifier);
  const local = localPackageFolder(project, `${folder}/package.json`, name);
  return local === undefined ? file : joinPath(local, subpath);
}
