// Makes a snippet's JavaScript twin. The compiler's own output would lose the empty lines.
import { format, resolveConfig } from 'prettier';
import ts from 'typescript';

/** The code without its types. A client's type stays as JSDoc, by which the linter and the editor know it. */
export async function toJavaScript(code) {
  const file = ts.createSourceFile('snippet.ts', code, ts.ScriptTarget.Latest, true);
  const edits = editsUnder(file).sort((a, b) => b.start - a.start);
  const bare = edits.reduce((rest, { start, end, text = '' }) => rest.slice(0, start) + text + rest.slice(end), code);
  return (await format(bare, { ...(await resolveConfig(import.meta.url)), parser: 'espree' })).trimEnd();
}

function editsUnder(node) {
  if (ts.isTypeAliasDeclaration(node) || ts.isInterfaceDeclaration(node)) return [withComments(node)];
  const edits = [];
  ts.forEachChild(node, (child) => void (ts.isTypeNode(child) || edits.push(...editsUnder(child))));
  for (const list of [node.typeParameters, node.typeArguments]) {
    if (list) edits.push({ start: list.pos - 1, end: node.getSourceFile().text.indexOf('>', list.end) + 1 });
  }
  if (ts.isAsExpression(node) || ts.isSatisfiesExpression(node) || ts.isNonNullExpression(node)) {
    edits.push({ start: node.expression.end, end: node.end });
  } else if (node.type) {
    edits.push({ start: node.questionToken?.getStart() ?? node.type.pos - 1, end: node.type.end });
    const type = node.type.getText();
    if (type.includes('import('))
      edits.push({ start: node.getStart(), end: node.getStart(), text: `/** @type {${type}} */ ` });
  }
  return edits;
}

/** From the first comment above a declaration to the end of its line. */
function withComments(node) {
  return { start: node.pos + /^\s*/.exec(node.getFullText())[0].length, end: node.end + 1 };
}
