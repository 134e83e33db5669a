import { type SourceFile, ts } from 'ts-morph';
import { parseSource } from '../../syntax/parse';
import { identifiersNamed } from '../../syntax/references';
import { insertAfterImports, isHeader } from '../edits/declarations';
import { applyEdits, insertAt, type TextEdit } from '../edits/edit';
import { lineEndOf } from '../edits/statements';
import { styleOf } from '../edits/style';
import type { ModuleKind } from './modules';

/** A text with a function of its own taken out, if it has one of that name, and imported instead. */
export async function withImport(
  tree: ts.SourceFile,
  name: string,
  specifier: string,
  { usesRequire }: ModuleKind,
): Promise<string> {
  const { quote, semicolon } = styleOf(tree);
  const file = await editable(tree);
  file.getFunction(name)?.remove();
  const imports = file.getImportDeclarations();
  const existing = imports.find(
    (each) => each.getModuleSpecifierValue() === specifier && each.getNamedImports().length > 0 && !each.isTypeOnly(),
  );
  const pattern = file
    .getVariableDeclarations()
    .find((each) => each.getInitializer()?.getText() === `require(${quote(specifier)})`)
    ?.getNameNode()
    .asKind(ts.SyntaxKind.ObjectBindingPattern);
  const names = (existing?.getNamedImports() ?? pattern?.getElements() ?? []).map((each) => each.getText());
  if (names.includes(name)) return finished(tree, file);
  existing?.addNamedImport(name);
  pattern?.replaceWithText(`{ ${[...names, name].join(', ')} }`);
  const text = finished(tree, file);
  if (existing || pattern) return text;
  const code = usesRequire
    ? `const { ${name} } = require(${quote(specifier)})`
    : `import { ${name} } from ${quote(specifier)}`;
  return applyEdits(text, [importEdit(parseSource(tree.fileName, text) ?? tree, name, code + semicolon)]);
}

/** The editing API would put it between the last import and that import's comment. A `require` must precede every use. */
function importEdit(tree: ts.SourceFile, name: string, code: string): TextEdit {
  const firstUse = identifiersNamed(tree, name)[0]?.pos ?? Infinity;
  const firstOther = tree.statements.findIndex((each) => !isHeader(each) || each.end > firstUse);
  const last = tree.statements.slice(0, firstOther === -1 ? undefined : firstOther).at(-1);
  if (last) return insertAt(lineEndOf(last), styleOf(tree).newline + code);
  const [first] = tree.statements;
  return first && isHeader(first)
    ? insertAt(first.getStart(), code + styleOf(tree).newline)
    : insertAfterImports(tree, code);
}

/** A module's text with one more exported function. `code` is in the style of `model`. */
export function withExport(
  text: string,
  name: string,
  code: string,
  model: ts.SourceFile,
  { usesRequire }: ModuleKind,
): string {
  const { newline, semicolon } = styleOf(model);
  const exported = usesRequire
    ? `${code}${newline}${newline}module.exports.${name} = ${name}${semicolon}`
    : code.replace(/^(?=(?:async )?function\b)/m, 'export ');
  return (text.trim() === '' ? '' : text.trimEnd() + newline + newline) + exported + newline;
}

/** The editing API is large, so it is loaded only for an edit across files. */
async function editable(tree: ts.SourceFile): Promise<SourceFile> {
  const { Project: Editor, NewLineKind } = await import('ts-morph');
  const newLineKind = styleOf(tree).newline === '\n' ? NewLineKind.LineFeed : NewLineKind.CarriageReturnLineFeed;
  const editor = new Editor({
    useInMemoryFileSystem: true,
    skipLoadingLibFiles: true,
    manipulationSettings: { newLineKind },
  });
  return editor.createSourceFile(tree.fileName, tree.text);
}

/** Taking a last function out must leave the file ending as it did. */
function finished(before: ts.SourceFile, file: SourceFile): string {
  return file.getFullText().trimEnd() + before.text.slice(before.text.trimEnd().length);
}
