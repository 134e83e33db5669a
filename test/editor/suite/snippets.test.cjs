const assert = require('node:assert/strict');
const vscode = require('vscode');
const { discardEdits, open, until } = require('./support.cjs');

/** The command asks for a snippet by the name of its row, which says what it is for. */
function nameOf(prefix, client) {
  const snippets = require(`../../../snippets/${client}.json`);
  return Object.keys(snippets).find((name) => snippets[name].prefix === prefix) ?? assert.fail(`No ${prefix}`);
}

describe('snippets', () => {
  afterEach(discardEdits);

  for (const [client, file] of [
    ['ioredis', 'src/invoices.ts'],
    ['node-redis', 'src/invoices.tsx'],
  ]) {
    const prefix = `redis-cache-aside-${client}`;
    it(`expands ${prefix}, and tabs through it`, async () => {
      const name = nameOf(prefix, client);
      const editor = await open(file, '');
      const { document } = editor;
      const selected = () => document.getText(editor.selection);
      await vscode.commands.executeCommand('editor.action.insertSnippet', { langId: document.languageId, name });
      await until(() => selected() === 'product');

      for (const [text, next] of [
        ['invoice', 'app'],
        ['shop', '600'],
      ]) {
        await vscode.commands.executeCommand('type', { text });
        await vscode.commands.executeCommand('jumpToNextSnippetPlaceholder');
        await until(() => selected() === next);
      }
      assert.match(document.getText(), /function createInvoiceCache[^]*`shop:invoice:\$\{id\}`/);
      assert.doesNotMatch(document.getText(), /product/i);
    });
  }
});
