import type { Options } from 'prettier';
import { ts } from 'ts-morph';
import { perNode, walk } from '../../syntax/nodes';
import { foldersAbove, joinPath } from '../../workspace/paths';
import type { Project } from '../../workspace/project';
import { startsLine, styleOf } from './style';

const SETTINGS_FILES = [
  ...['', '.json', '.json5', '.yaml', '.yml', '.toml', '.js', '.cjs', '.mjs'].map((ending) => `.prettierrc${ending}`),
  ...['js', 'cjs', 'mjs', 'ts'].map((ending) => `prettier.config.${ending}`),
  ...['biome.json', 'biome.jsonc', '.oxfmtrc.json', 'package.json'],
];

/** The line width that the nearest formatter's settings state. They are read as text, never run. */
export function declaredWidth(project: Project, file: string): number | undefined {
  for (const folder of foldersAbove(file)) {
    const found = SETTINGS_FILES.map((name) => joinPath(folder, name)).filter((path) => project.kind(path) === 'file');
    const width = /\b(?:print|line)Width\W{1,4}(\d+)/.exec(found.map((path) => project.text(path)).join())?.[1];
    if (width) return Number(width);
    if (found.some((path) => !path.endsWith('/package.json'))) break;
  }
  return undefined;
}

/** Prettier's options for a file's own habits. Where the file shows none, Prettier's default stands. */
export const habitsOf = perNode((file: ts.SourceFile): Options => {
  const { indent, newline, quote } = styleOf(file);
  const votes = { listCommas: 0, callCommas: 0, arrowParentheses: 0, braceSpaces: 0 };
  const vote = (habit: keyof typeof votes, isKept: boolean): void => void (votes[habit] += isKept ? 1 : -1);
  const isBroken = ([first]: readonly ts.Node[]): boolean => first !== undefined && startsLine(first);
  walk(file, (node) => {
    if (ts.isObjectLiteralExpression(node) && node.properties.length > 0) {
      if (isBroken(node.properties)) vote('listCommas', node.properties.hasTrailingComma);
      else vote('braceSpaces', file.text[node.properties.pos] === ' ');
    } else if (ts.isCallExpression(node) && isBroken(node.arguments)) {
      vote('callCommas', node.arguments.hasTrailingComma || node.getText().startsWith('import'));
    } else if (ts.isArrowFunction(node) && node.parameters.length === 1 && /^\w+$/.test(parameterText(node))) {
      vote('arrowParentheses', file.text[node.parameters.pos - 1] === '(' && file.text[node.parameters.end] === ')');
    }
  });
  return {
    filepath: file.fileName,
    useTabs: indent === '\t',
    tabWidth: indent === '\t' ? 2 : indent.length,
    endOfLine: newline === '\n' ? 'lf' : 'crlf',
    singleQuote: quote('') === "''",
    trailingComma: votes.listCommas < 0 ? 'none' : votes.callCommas < 0 ? 'es5' : 'all',
    arrowParens: votes.arrowParentheses < 0 ? 'avoid' : 'always',
    bracketSpacing: votes.braceSpaces >= 0,
  };
});

function parameterText(arrow: ts.ArrowFunction): string {
  return arrow.type || arrow.typeParameters ? '' : (arrow.parameters[0]?.getText() ?? '');
}
