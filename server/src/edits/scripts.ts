import { ts } from 'ts-morph';
import { perName } from '../project/syntax';
import { freeName, insertAfterImports } from './declarations';
import type { TextEdit } from './edit';
import { styleOf } from './style';

/** The constant that holds a Lua script: one that the file has already, or else a new one. */
export function useScript(file: ts.SourceFile, wanted: string, script: string): { name: string; edits: TextEdit[] } {
  const existing = constantHolding(file, script);
  if (existing) return { name: existing.name.getText(), edits: [] };
  const name = freeName(file, wanted);
  return { name, edits: [insertAfterImports(file, `const ${name} = \`${script}\`${styleOf(file).semicolon}`)] };
}

const constantHolding = perName((file, text) =>
  file.statements
    .filter(ts.isVariableStatement)
    .flatMap(({ declarationList }) => declarationList.declarations)
    .find(({ initializer }) => initializer && ts.isStringLiteralLike(initializer) && initializer.text === text),
);
