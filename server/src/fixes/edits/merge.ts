import { ts } from 'ts-morph';
import { parseSource, syntaxErrors } from '../../syntax/parse';
import type { TextEdit } from './edit';

/**
 * Combines whole fixes, in order, leaving out each one that touches an earlier one's text or declares a function of the
 * same name. An edit that two fixes share, such as one helper's insertion, is made once. Top-level functions that are
 * inserted at one place all go in.
 */
export function mergeFixes<F extends { edits: TextEdit[] }>(
  fixes: F[],
  isLate = (): boolean => false,
): { edits: TextEdit[]; applied: F[] } {
  const edits: TextEdit[] = [];
  const applied: F[] = [];
  const takenNames = new Set<string>();
  const declarations = new Set<TextEdit>();
  for (const fix of fixes) {
    if (isLate()) break;
    const fresh = fix.edits
      .filter((edit) => !neighbours(edits, edit).some((other) => isSame(edit, other)))
      .map((edit) => ({ edit, names: insertedFunctions(edit) }));
    const clashes = fresh.some(
      ({ edit, names }) =>
        names.some((name) => takenNames.has(name)) ||
        neighbours(edits, edit).some((other) => names.length === 0 || !declarations.has(other)),
    );
    if (clashes) continue;
    for (const { edit, names } of fresh) {
      const index = firstIndex(edits, (other) => other.start > edit.start);
      edits.splice(index, 0, edit);
      if (names.length > 0) declarations.add(edit);
      for (const name of names) takenNames.add(name);
    }
    applied.push(fix);
  }
  return { edits: joinDeclarations(edits, declarations), applied };
}

/** The names that an edit declares, if all it does is insert unindented functions. Their order cannot matter. */
function insertedFunctions({ start, end, text }: TextEdit): string[] {
  if (start !== end || !/^[\r\n]*\S[^]*\S[\r\n]*$/.test(text) || !/\bfunction\b|=>/.test(text)) return [];
  const tree = parseSource('inserted.ts', text);
  if (!tree || syntaxErrors(tree).length > 0) return [];
  const names = tree.statements.flatMap((statement) => {
    if (ts.isFunctionDeclaration(statement)) return statement.name?.text;
    if (!ts.isVariableStatement(statement)) return undefined;
    return statement.declarationList.declarations.map(({ name, initializer }) =>
      ts.isIdentifier(name) && initializer && ts.isFunctionLike(initializer) ? name.text : undefined,
    );
  });
  return names.every((name) => name !== undefined) ? names : [];
}

/** Makes one edit of the declarations at each place, with one empty line between them. */
function joinDeclarations(sorted: TextEdit[], declarations: Set<TextEdit>): TextEdit[] {
  const joined: TextEdit[] = [];
  for (const [index, edit] of sorted.entries()) {
    const previous = sorted[index - 1];
    if (previous?.start === edit.start && declarations.has(previous) && declarations.has(edit)) {
      const newline = edit.text.includes('\r\n') ? '\r\n' : '\n';
      const above = joined.pop()?.text ?? '';
      joined.push({ ...edit, text: above.trimEnd() + newline + newline + edit.text.trimStart() });
    } else joined.push(edit);
  }
  return joined;
}

function isSame(a: TextEdit, b: TextEdit): boolean {
  return a.start === b.start && a.end === b.end && a.text === b.text;
}

/** The sorted edits that overlap or touch `edit`. */
function neighbours(sorted: TextEdit[], edit: TextEdit): TextEdit[] {
  const from = firstIndex(sorted, (other) => other.end >= edit.start);
  return sorted.slice(
    from,
    firstIndex(sorted, (other) => other.start > edit.end),
  );
}

/** A binary search for the first edit that passes a test which all later ones pass too. */
function firstIndex(sorted: TextEdit[], test: (edit: TextEdit) => boolean): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (test(sorted[middle] as TextEdit)) high = middle;
    else low = middle + 1;
  }
  return low;
}
