import { ts } from 'ts-morph';
import { perName } from '../../syntax/nodes';
import { isConstant } from '../../syntax/references';
import { lookUp } from '../../syntax/scopes';
import { freeName, type Helper, insertAfterImports } from './declarations';
import { styleOf } from './style';

/** The constant that holds a Lua script: one that `place` can read already, or else a new one. */
export function useScript(place: ts.Node, wanted: string, lines: string[]): Helper {
  const file = place.getSourceFile();
  const existing = constantHolding(file, lines.join(' '));
  if (existing && isReadableAt(existing, place)) return { name: existing.name.getText(), edits: [] };
  const name = freeName(file, wanted);
  const { newline, indent, semicolon } = styleOf(file);
  const script = lines.map((line) => newline + indent + line).join('') + newline;
  return { name, edits: [insertAfterImports(file, `const ${name} = \`${script}\`${semicolon}`)] };
}

function isReadableAt(constant: ts.VariableDeclaration, place: ts.Node): boolean {
  return isConstant(constant) && constant.end <= place.pos && lookUp(constant.name.getText(), place)[0] === constant;
}

const constantHolding = perName((file, text) =>
  file.statements
    .filter(ts.isVariableStatement)
    .flatMap(({ declarationList }) => declarationList.declarations)
    .find(
      ({ initializer }) =>
        initializer && ts.isStringLiteralLike(initializer) && initializer.text.trim().replace(/\s+/g, ' ') === text,
    ),
);
