const assert = require('node:assert/strict');
const vscode = require('vscode');
const { applyFix, discardEdits, finding, open, until, uriOf } = require('./support.cjs');

describe('findings and fixes', () => {
  afterEach(discardEdits);

  it('marks KEYS on its method name', async () => {
    const { document } = await open('src/products.ts');
    const diagnostic = await until(() => finding(document.uri, 'no-keys'));
    assert.equal(document.getText(diagnostic.range), 'keys');
    assert.equal(diagnostic.severity, vscode.DiagnosticSeverity.Error);
  });

  it('adds a TTL', async () => {
    const { document } = await open('src/products.ts');
    await applyFix(document, 'require-ttl', /^Add TTL \(/);
    assert.match(document.getText(), /JSON\.stringify\(product\), 'EX', 3600\)/);
  });

  it('replaces KEYS with SCAN', async () => {
    const { document } = await open('src/products.ts');
    await applyFix(document, 'no-keys', /^Replace KEYS with SCAN(?!.*shared helper)/);
    assert.match(document.getText(), /await scanKeys\(redis, 'shop:product:\*'\)[^]*async function scanKeys/);
  });

  it('inserts a key builder at every use', async () => {
    const { document } = await open('src/cart.ts');
    await applyFix(document, 'prefer-key-builder', /^Insert key builder/);
    assert.equal(document.getText().match(/cartKey\(userId\)/g).length, 3);
  });

  it('fixes all that is safe, and no more', async () => {
    const editor = await open('src/products.ts');
    const { document } = editor;
    const lines = `await redis.set('shop:motd', 'on');\nawait redis.expire('shop:motd', 60);\n`;
    await editor.edit((edit) => edit.insert(new vscode.Position(document.lineCount, 0), lines));
    await until(() => finding(document.uri, 'require-atomic-expire'));
    await vscode.commands.executeCommand('redisLint.fixAll');
    await until(() => !finding(document.uri, 'require-atomic-expire'));
    assert.ok(finding(document.uri, 'no-keys') && finding(document.uri, 'require-ttl'));
  });

  it('checks a buffer that was never saved', async () => {
    const content = `import Redis from 'ioredis';\nexport const all = (redis: Redis) => redis.keys('*');\n`;
    const { document } = await vscode.window.showTextDocument(
      await vscode.workspace.openTextDocument({ language: 'typescript', content }),
    );
    await until(() => finding(document.uri, 'no-keys'));
  });

  it('checks a redis.conf', async () => {
    const { document } = await open('redis.conf', 'appendonly yes\nappendfsync always\n');
    await applyFix(document, 'conf-appendfsync', /^Sync once a second/);
  });

  it('follows a dependency that changes on disk', async () => {
    await vscode.workspace.fs.writeFile(
      uriOf('src/store.ts'),
      Buffer.from(`export { redis as store } from './redis';`),
    );
    const { document } = await open('src/report.ts', `import { store } from './store';\nstore.keys('*');\n`);
    await until(() => finding(document.uri, 'no-keys'));
    await vscode.workspace.fs.delete(uriOf('src/store.ts'));
    await until(() => !finding(document.uri, 'no-keys'));
  });

  it('marks a key as permanent in a new configuration file', async () => {
    const { document } = await open('src/products.ts');
    await applyFix(document, 'require-ttl', /^This key is permanent/);
    const config = await open('redis-lint.json');
    assert.match(config.document.getText(), /"persistentKeys": \[\s*"shop:product:\*"/);
    await discardEdits();
    await vscode.workspace.fs.delete(uriOf('redis-lint.json'));
  });
});
