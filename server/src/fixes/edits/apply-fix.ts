import type { ts } from 'ts-morph';
import { parseSource, syntaxErrors } from '../../syntax/parse';
import { isSourcePath } from '../../workspace/paths';
import type { Project } from '../../workspace/project';
import { type Change, changesOf, statementsIn } from './changes';
import { applyEdits, insertAt, type TextEdit } from './edit';
import { layOut } from './layout';
import { declaredWidth } from './layout-options';

/**
 * A file's text with a fix's edits made, and the changed statements laid out in the file's style.
 * Everything that shows or writes a fix goes through here. Once `isLate`, the rest is not laid out.
 */
export async function applyFix(
  project: Project,
  file: string,
  text: string,
  edits: TextEdit[],
  isLate = (): boolean => false,
): Promise<string> {
  const { edited, trees } = edit(file, text, edits);
  if (!trees) return edited;
  return applyEdits(edited, await layOut(...trees, changesOf(edits), declaredWidth(project, file), isLate));
}

/** For a caller that cannot wait for the formatter. */
export function applyWithoutLayout(file: string, text: string, edits: TextEdit[]): string {
  return edit(file, text, edits).edited;
}

/** It gives the trees from before and after only when the result may be laid out. */
function edit(
  file: string,
  text: string,
  edits: TextEdit[],
): { edited: string; trees?: [ts.SourceFile, ts.SourceFile] } {
  const edited = applyEdits(text, edits);
  if (!isSourcePath(file)) return { edited };
  // Not the project's own tree, whose nodes an edit in the editor moves.
  const [before, after] = [parseSource(file, text), parseSource(file, edited)];
  if (!before || !after) return { edited };

  const places = new Set(changesOf(edits).flatMap((change) => missingSemicolons(before, after, change)));
  const semicolons = [...places].map((at) => insertAt(at, ';'));
  if (semicolons.length > 0) return { edited: applyEdits(edited, semicolons) };
  return syntaxErrors(after).length > 0 ? { edited } : { edited, trees: [before, after] };
}

/** Where a statement now starts with a bracket, and so has run on from a line above that has no semicolon. */
function missingSemicolons(before: ts.SourceFile, after: ts.SourceFile, change: Change): number[] {
  return (['start', 'end'] as const).flatMap((side) => {
    const [was, is] = [nextCode(before, change.before[side]), nextCode(after, change.after[side])];
    const opensLine = /\n[ \t]*[[(`]$/.test(after.text.slice(Math.max(0, is - 200), is + 1));
    return opensLine && startsStatement(before, was) && !startsStatement(after, is) ? [is] : [];
  });
}

function nextCode({ text }: ts.SourceFile, offset: number): number {
  const trivia = /(?:\s|\/\/.*|\/\*[^]*?\*\/)*/y;
  trivia.lastIndex = offset;
  return offset + (trivia.exec(text)?.[0].length ?? 0);
}

function startsStatement(file: ts.SourceFile, start: number): boolean {
  return statementsIn(file, { start, end: start + 1 })[0]?.getStart() === start;
}
