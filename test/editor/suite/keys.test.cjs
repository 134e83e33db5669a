const assert = require('node:assert/strict');
const vscode = require('vscode');
const { discardEdits, finding, open, until, uriOf } = require('./support.cjs');

describe('keys', () => {
  afterEach(discardEdits);

  const at = (document, text) => document.positionAt(document.getText().indexOf(text) + 2);

  it('marks a read that no file writes, and links to the near miss', async () => {
    const { document } = await open('src/quotas.ts');
    const { relatedInformation } = await until(() => finding(document.uri, 'no-unwritten-key'));
    assert.equal(relatedInformation[0].location.uri.path, uriOf('src/partners.ts').path);
  });

  it('finds the references of a key through a wrapper, and renames it in both files', async () => {
    const text =
      "import { redis } from './redis';\nexport const logo = (id: string) => redis.get(`shop:logo:${id}`);\n";
    const { document } = await open('src/logos.ts', text);
    const ask = (command, ...more) =>
      vscode.commands.executeCommand(command, document.uri, at(document, 'logo:'), ...more);
    const names = (uris) => uris.map(({ path }) => path.split('/').at(-1)).sort();
    const references = await until(async () => {
      const found = await ask('vscode.executeReferenceProvider');
      return found.length > 1 && found;
    });
    assert.deepEqual(names(references.map(({ uri }) => uri)), ['logos.ts', 'partners.ts']);
    const edit = await ask('vscode.executeDocumentRenameProvider', 'shop:brand:<id>');
    assert.deepEqual(names(edit.entries().map(([uri]) => uri)), ['logos.ts', 'partners.ts']);
    assert.deepEqual(
      edit.entries().flatMap(([, edits]) => edits.map(({ newText }) => newText)),
      ['brand', 'brand'],
    );
    await discardEdits();
    await vscode.workspace.fs.delete(document.uri);
  });
});
