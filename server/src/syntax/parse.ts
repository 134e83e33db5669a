import { ts } from 'ts-morph';
import { sharedEnds } from './shared-ends';

interface TreeWithErrors extends ts.SourceFile {
  parseDiagnostics: readonly ts.DiagnosticWithLocation[];
}

const OPTIONS = { languageVersion: ts.ScriptTarget.Latest, jsDocParsingMode: ts.JSDocParsingMode.ParseForTypeInfo };

let reparses = 0;

/** Parses one file, or gives nothing when its nesting overflows the parser. */
export function parseSource(file: string, text: string): ts.SourceFile | undefined {
  return unlessTooDeep(() => withParents(ts.createSourceFile(file, text, OPTIONS)));
}

/** Parses a file's new text. The nodes that did not change move to the new tree, which leaves `earlier` unusable. */
export function reparseSource(earlier: ts.SourceFile, text: string): ts.SourceFile | undefined {
  // Nodes that are taken from a tree with errors can leave some of those errors behind.
  if (syntaxErrors(earlier).length > 0) return parseSource(earlier.fileName, text);
  reparses++;
  // Moving a long chain of calls takes more stack than parsing it.
  const tree = unlessTooDeep(() => ts.updateSourceFile(earlier, text, changeBetween(earlier.text, text)));
  return tree ?? parseSource(earlier.fileName, text);
}

/** Goes up whenever nodes move from one tree to another. */
export function reparseCount(): number {
  return reparses;
}

/** Runs something that parses, and gives nothing when that overflows the stack. */
export function unlessTooDeep<T>(parse: () => T): T | undefined {
  try {
    return parse();
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    // The parser keeps its state in globals, and only a finished parse resets them.
    ts.createSourceFile('empty.ts', '', OPTIONS);
    return undefined;
  }
}

function changeBetween(before: string, after: string): ts.TextChangeRange {
  const { head, tail } = sharedEnds(before, after);
  return { span: { start: head, length: before.length - head - tail }, newLength: after.length - head - tail };
}

/** The parser can do this too, but its way adds a fifth to the cost of parsing. */
function withParents(tree: ts.SourceFile): ts.SourceFile {
  const pending: ts.Node[] = [];
  let parent: ts.Node | undefined = tree;
  const adopt = (child: ts.Node): void => {
    (child as { parent?: ts.Node }).parent = parent;
    pending.push(child);
  };
  for (; parent; parent = pending.pop()) {
    ts.forEachChild(parent, adopt);
    (parent as { jsDoc?: ts.JSDoc[] }).jsDoc?.forEach(adopt);
  }
  return tree;
}

/** The public way to these needs a whole program, which costs more than the analysis. */
export function syntaxErrors(tree: ts.SourceFile): readonly ts.DiagnosticWithLocation[] {
  return (tree as TreeWithErrors).parseDiagnostics;
}
