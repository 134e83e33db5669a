const assert = require('node:assert/strict');
const vscode = require('vscode');
const { discardEdits, finding, open, until, uriOf } = require('./support.cjs');

describe('commands', () => {
  afterEach(discardEdits);

  it('checks the workspace, with results for files that are not open', async () => {
    await vscode.commands.executeCommand('redisLint.checkWorkspace');
    await until(() => finding(uriOf('src/orders.ts'), 'key-format'));
  });

  it('restarts the server, and goes on following the disk', async () => {
    await vscode.commands.executeCommand('redisLint.restart');
    await vscode.workspace.fs.writeFile(
      uriOf('src/new.ts'),
      Buffer.from(`import { redis } from './redis';\nredis.flushall();\n`),
    );
    await until(() => finding(uriOf('src/orders.ts'), 'key-format') && finding(uriOf('src/new.ts'), 'no-flush'));
    await vscode.workspace.fs.delete(uriOf('src/new.ts'));
    await until(() => !finding(uriOf('src/new.ts'), 'no-flush'));
    const { document } = await open('src/products.ts');
    await until(() => finding(document.uri, 'no-keys'));
  });

  it('creates a configuration file that has completion and is checked as it is typed', async () => {
    await vscode.commands.executeCommand('redisLint.createConfiguration');
    const editor = vscode.window.activeTextEditor;
    const { document } = editor;
    const inRules = document.positionAt(document.getText().indexOf('{}') + 1);
    await until(async () => {
      const { items } = await vscode.commands.executeCommand(
        'vscode.executeCompletionItemProvider',
        document.uri,
        inRules,
      );
      return items.some(({ label }) => label === 'require-ttl');
    });
    assert.deepEqual(vscode.languages.getDiagnostics(document.uri), []);

    await editor.edit((edit) => edit.insert(inRules, '"no-key": "off"'));
    await until(() =>
      vscode.languages.getDiagnostics(document.uri).some(({ message }) => message.includes('Did you mean "no-keys"')),
    );
    assert.equal(vscode.languages.getDiagnostics(document.uri).length, 1);
    await discardEdits();
    await vscode.workspace.fs.delete(document.uri);
  });

  it('keeps a strict user strict in a new configuration file', async () => {
    const settings = vscode.workspace.getConfiguration('redisLint');
    await settings.update('preset', 'strict', true);
    await vscode.commands.executeCommand('redisLint.createConfiguration');
    const { document } = vscode.window.activeTextEditor;
    await until(() => document.getText().includes('"preset": "strict"'));
    await discardEdits();
    await Promise.all([settings.update('preset', undefined, true), vscode.workspace.fs.delete(document.uri)]);
  });
});
