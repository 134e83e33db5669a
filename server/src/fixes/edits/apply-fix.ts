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
  const edited = applyEdits(text, edits);
  if (!isSourcePath(file)) return edited;
  // Not the project's own tree, whose nodes an edit in the editor moves.
  const [before, after] = [parseSource(file, text), parseSource(file, edited)];
  if (!before || !after) return edited;

  const changes = changesOf(edits);
  const semicolons = changes.flatMap((change) => missingSemicolons(before, after, change));
  if (semicolons.length > 0)
    return applyEdits(
      edited,
      [...new Set(semicolons)].map((at) => insertAt(at, ';')),
    );
  if (syntaxErrors(after).length > 0) return edited;
  return applyEdits(edited, await layOut(before, after, changes, declaredWidth(project, file), isLate));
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
