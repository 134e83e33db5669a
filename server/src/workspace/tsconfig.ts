import path from 'node:path';
import { ts } from 'ts-morph';
import { isInNodeModules, normalizePath } from './paths';
import type { Project } from './project';

const LENIENT_RESOLUTION: ts.CompilerOptions = {
  module: ts.ModuleKind.Preserve,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  allowJs: true,
  resolveJsonModule: false,
};

/** The options to try for a file's imports: its nearest tsconfig's, then those of the projects that it references. */
export function compilerOptionsFor(project: Project, file: string): ts.CompilerOptions[] {
  const [nearest] = ['tsconfig.json', 'jsconfig.json']
    .flatMap((name) => project.filesAbove(file, name).slice(0, 1))
    .sort((a, b) => b.length - a.length);
  if (!nearest) return [LENIENT_RESOLUTION];
  return project.layoutFact(`options ${nearest}`, () => {
    const own = readConfig(project, nearest);
    const siblings = (own.projectReferences ?? [])
      .map((reference) => normalizePath(reference.path))
      .filter((other) => path.dirname(other) === path.dirname(nearest) && project.kind(other) === 'file');
    const all = [own, ...siblings.map((sibling) => readConfig(project, sibling))];
    return all.map(({ options }) => ({ ...options, ...LENIENT_RESOLUTION }));
  });
}

/** A view of the project for the compiler's resolver, in which node_modules does not exist. */
export function resolutionHost(project: Project): ts.ModuleResolutionHost {
  return {
    fileExists: (file) => !isInNodeModules(file) && project.kind(file) === 'file',
    directoryExists: (folder) => !isInNodeModules(folder) && project.kind(folder.replace(/(?<=.)\/$/, '')) === 'folder',
    readFile: (file) => project.text(file),
  };
}

function readConfig(project: Project, file: string): ts.ParsedCommandLine {
  const host: ts.ParseConfigHost = {
    useCaseSensitiveFileNames: true,
    // Listing the project's files is the costly part of reading a tsconfig, and nothing here needs it.
    readDirectory: () => [],
    fileExists: (other) => project.kind(other) === 'file',
    readFile: (other) => project.text(other),
  };
  const source = ts.readJsonConfigFile(file, host.readFile);
  return ts.parseJsonSourceFileConfigFileContent(source, host, path.dirname(file), undefined, file);
}
