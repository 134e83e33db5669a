import path from 'node:path';
import ts from 'typescript';
import { ROOT, TESTS } from './lint';

const OPTIONS: ts.CompilerOptions = {
  strict: true,
  noEmit: true,
  allowJs: true,
  skipLibCheck: true,
  target: ts.ScriptTarget.ES2022,
  lib: ['lib.es2022.d.ts'],
  jsx: ts.JsxEmit.Preserve,
  module: ts.ModuleKind.ESNext,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  moduleDetection: ts.ModuleDetectionKind.Force,
  types: ['node'],
  typeRoots: [path.join(TESTS, 'node_modules/@types')],
};

const typings = new Map<string, ts.SourceFile | undefined>();

/** A program of in-memory files, by absolute path, against the real typings in node_modules. */
export function createProgram(files: Map<string, string>): ts.Program {
  const disk = ts.createCompilerHost(OPTIONS);
  const folders = new Set([...files.keys()].flatMap((file) => [path.dirname(file), path.dirname(path.dirname(file))]));
  return ts.createProgram([...files.keys()], OPTIONS, {
    ...disk,
    fileExists: (file) => files.has(file) || disk.fileExists(file),
    directoryExists: (folder) => folders.has(folder) || ts.sys.directoryExists(folder),
    getSourceFile(file, options) {
      if (files.has(file)) return ts.createSourceFile(file, files.get(file)!, options, true);
      if (!typings.has(file)) typings.set(file, disk.getSourceFile(file, options));
      return typings.get(file);
    },
  });
}

/** The compiler's complaints under `strict`, each with its line. JavaScript files are only checked for stray types. */
export function typeErrors(files: Map<string, string>): string[] {
  const program = createProgram(files);
  return [...files.keys()].flatMap((name) => {
    const file = program.getSourceFile(name)!;
    return [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)].map((diagnostic) => {
      const { line } = file.getLineAndCharacterOfPosition(diagnostic.start ?? 0);
      const message = ts.flattenDiagnosticMessageText(diagnostic.messageText, '\n').slice(0, 600);
      return `${path.relative(ROOT, name)}: ${file.text.split('\n')[line].trim()}\n${message}`;
    });
  });
}
