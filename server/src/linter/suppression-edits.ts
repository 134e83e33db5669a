import { ts } from 'ts-morph';
import { insertAt, type TextEdit } from '../fixes/edits/edit';
import { newlineOf } from '../fixes/edits/style';
import { Lines } from '../syntax/lines';
import { walk } from '../syntax/nodes';
import { type Directive, DIRECTIVE_PREFIX, hashComments, sourceComments } from './directives';
import type { Checked, Finding } from './finding';
import { foreignDirectives, lineGovernedFrom, topOfDirectives } from './foreign-directives';

/**
 * Silences a finding with a comment above its line, and above the directives that other tools have for that line.
 * Nothing when the line starts inside a string or a comment.
 */
export function disableForLine({ text, tree }: Checked, { rule, start }: Finding): TextEdit[] | undefined {
  const lines = new Lines(text);
  const { line } = lines.placeOf(start);
  const foreign = foreignDirectives(tree, lines);
  const isAbove = ({ kind, end }: Directive): boolean =>
    kind.text === 'disable-next-line' && lineGovernedFrom(lines.placeOf(end).line, foreign) === line;
  const lastRule = (tree ? sourceComments(tree) : hashComments(text)).find(isAbove)?.rules.at(-1);
  if (lastRule) return [insertAt(lastRule.end, `, ${rule}`)];

  const top = topOfDirectives(line, foreign);
  // A directive at the end of a line of code leaves no room above.
  if (foreign.some(({ lastLine }) => lastLine === top - 1))
    return [insertAt(start, `/* ${DIRECTIVE_PREFIX}disable-line ${rule} */ `)];

  const lineStart = lines.startOf(top);
  const directive = `${DIRECTIVE_PREFIX}disable-next-line ${rule}`;
  const place = tree ? placeAt(tree, lineStart, start) : 'conf';
  if (place === 'text') return undefined;
  const comment = { conf: `# ${directive}`, code: `// ${directive}`, jsx: `{/* ${directive} */}` }[place];
  return [insertAt(lineStart, /^[ \t]*/.exec(lines.textOf(top))?.[0] + comment + newlineOf(text))];
}

export function disableForFile({ text, tree }: Checked, { rule }: Finding): TextEdit[] {
  const directive = `${DIRECTIVE_PREFIX}disable ${rule}`;
  const top = /^\uFEFF?(?:#!.*\r?\n)?/.exec(text)?.[0].length ?? 0;
  return [insertAt(top, (tree ? `/* ${directive} */` : `# ${directive}`) + newlineOf(text))];
}

function placeAt(tree: ts.SourceFile, offset: number, findingStart: number): 'code' | 'jsx' | 'text' {
  let place: 'code' | 'jsx' | 'text' = 'code';
  walk(tree, (node) => {
    if (offset < node.pos || node.end < offset) return 'skip';
    if (ts.isJsxText(node)) place = 'jsx';
    const isText = ts.isStringLiteralLike(node) || ts.isTemplateLiteralToken(node);
    if (isText && node.getStart() < offset && offset < node.end) place = 'text';
    return undefined;
  });
  const endsBlockComment = /^(?:(?!\/\*).)*\*\//.test(tree.text.slice(offset, findingStart));
  return endsBlockComment ? 'text' : place;
}
