import { ts } from 'ts-morph';
import { perAnalysis, type SourceContext } from '../../model/context';
import { constantsOf, inlineKeysByShape } from '../../patterns/keys/inline-keys';
import { referencesTo } from '../../syntax/references';
import { insertAfterImports } from '../edits/declarations';
import { insertAt, type TextEdit } from '../edits/edit';
import { lineEndOf } from '../edits/statements';
import { styleOf } from '../edits/style';
import { ownBuilders } from './existing-builders';
import { isDefinition, rootDeclarationOf, topStatementOf } from './initialised';
import { copiesByShape } from './key-copies';

/** Puts a builder below the imports, the constants that it uses, and the builders of keys that are used before its own. */
export function insertBuilder(context: SourceContext, shape: string, code: string): TextEdit[] {
  const { file } = context;
  const above = statementsAbove(context).get(shape);
  if (!above) return [insertAfterImports(file, code)];
  const { newline } = styleOf(file);
  const end = lineEndOf(above);
  const [lineEnd] = /^[ \t]*\r?\n(?=[ \t]*\S)/.exec(file.text.slice(end, end + 200)) ?? [];
  // The blank line below is an edit of its own, so that builders which go in together share it.
  return [insertAt(end, newline + newline + code), ...(lineEnd ? [insertAt(end + lineEnd.length, newline)] : [])];
}

/** For each shape, the statement that its builder follows. Nothing for the top of the file. */
const statementsAbove = perAnalysis((context): Map<string, ts.Node | undefined> => {
  const { file } = context;
  const pending = [...inlineKeysByShape(context)].map(([shape, keys]) => ({
    shape,
    firstUse: keys.reduce((first, { node }) => Math.min(first, node.pos), Infinity),
    needs: (copiesByShape(context).get(shape) ?? [])
      .flatMap(({ pieces }) => constantsOf(pieces))
      .flatMap((constant) => rootDeclarationOf(constant) ?? []),
  }));
  const built = ownBuilders(context).map(({ declaration }) => ({
    shape: undefined,
    firstUse: referencesTo(declaration)[0]?.pos ?? Infinity,
    needs: [declaration],
  }));

  const headerEnd = insertAfterImports(file, '').start;
  let above: ts.Node | undefined = file.statements.findLast((statement) => statement.getStart() < headerEnd);
  const places = new Map<string, ts.Node | undefined>();
  for (const { shape, firstUse, needs } of [...pending, ...built].sort((a, b) => a.firstUse - b.firstUse)) {
    for (const statement of needs.map(topStatementOf)) {
      if (!above || statement.end > above.end) above = endOfGroup(file, statement, firstUse);
    }
    if (shape !== undefined) places.set(shape, above);
  }
  return places;
});

/** Constants on adjoining lines stay together. */
function endOfGroup(file: ts.SourceFile, first: ts.Node, limit: number): ts.Node {
  let last = first;
  for (const next of file.statements.slice(file.statements.indexOf(first as ts.Statement) + 1)) {
    const isApart = /\n\s*\n/.test(file.text.slice(next.pos, next.getStart()));
    if (isApart || !ts.isVariableStatement(next) || isDefinition(next) || next.end > limit) break;
    last = next;
  }
  return last;
}
