const assert = require('node:assert/strict');
const vscode = require('vscode');
const { discardEdits, open, until } = require('./support.cjs');

describe('snippets', () => {
  afterEach(discardEdits);

  for (const [name, file] of [
    ['redis-cache-aside-ioredis', 'src/invoices.ts'],
    ['redis-cache-aside-node-redis', 'src/invoices.tsx'],
  ]) {
    it(`expands ${name}, and tabs through it`, async () => {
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
