import { ts } from 'ts-morph';

interface TreeWithErrors extends ts.SourceFile {
  parseDiagnostics: readonly ts.DiagnosticWithLocation[];
}

/** Parses one file, or gives nothing when its nesting overflows the parser. */
export function parseSource(file: string, text: string): ts.SourceFile | undefined {
  const options = {
    languageVersion: ts.ScriptTarget.Latest,
    jsDocParsingMode: ts.JSDocParsingMode.ParseForTypeInfo,
  };
  try {
    return withParents(ts.createSourceFile(file, text, options));
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    // The parser keeps its state in globals, and only a finished parse resets them.
    ts.createSourceFile(file, '', options);
    return undefined;
  }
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
