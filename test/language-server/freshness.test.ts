import { renameSync, rmSync } from 'node:fs';
import { expect, it } from 'vitest';
import { CLIENT_MODULE, makeWorkspace, usingRedis } from '../support/workspace';
import { applied, editor, eventually, titled } from './support';

const NOT_REDIS = 'export const redis = new Map();';
const keysFrom = (specifier) => `import { redis } from '${specifier}';\nredis.keys('shop:*');\n`;

it('follows an unsaved edit of a dependency, and its being closed unsaved', async () => {
  const { open, client, workspace, shows } = await editor({ 'a.ts': keysFrom('./redis') });
  await open('a.ts');
  await open('redis.ts');
  await client.change(workspace.uri('redis.ts'), NOT_REDIS);
  await shows('a.ts', []);
  await client.close(workspace.uri('redis.ts'));
  await shows('a.ts', ['no-keys']);
});

it('follows a dependency that is created, rewritten, renamed and deleted', async () => {
  const { open, client, workspace, shows } = await editor({ 'a.ts': keysFrom('./infra/cache') });
  expect(await open('a.ts')).toEqual([]);
  const step = async (change, reported, rules) => {
    change();
    await client.changedOnDisk(...reported.map(workspace.uri));
    await shows('a.ts', rules);
  };
  await step(() => workspace.write('infra/cache.ts', CLIENT_MODULE), ['infra/cache.ts'], ['no-keys']);
  await step(() => workspace.write('infra/cache.ts', NOT_REDIS), ['infra/cache.ts'], []);
  await step(() => workspace.write('infra/cache.ts', CLIENT_MODULE), ['infra/cache.ts'], ['no-keys']);
  await step(() => renameSync(workspace.path('infra'), workspace.path('old')), ['infra', 'old'], []);
  await step(() => renameSync(workspace.path('old'), workspace.path('infra')), ['infra', 'old'], ['no-keys']);
  await step(() => rmSync(workspace.path('infra/cache.ts')), ['infra/cache.ts'], []);
});

it('follows a tsconfig', async () => {
  const { open, client, workspace, shows } = await editor({ 'a.ts': keysFrom('@/redis') });
  expect(await open('a.ts')).toEqual([]);
  workspace.write('tsconfig.json', '{ "compilerOptions": { "paths": { "@/*": ["./*"] } } }');
  await client.changedOnDisk(workspace.uri('tsconfig.json'));
  await shows('a.ts', ['no-keys']);
});

it('follows the major version in package.json', async () => {
  const text = `import type { RedisClientType } from 'redis';\nexport const put = (r: RedisClientType) => r.set('shop:a', '1');\n`;
  const { open, client, workspace, actions } = await editor({
    'a.ts': text,
    'package.json': '{ "dependencies": { "redis": "^4.6.0" } }',
  });
  await open('a.ts');
  expect(applied(text, titled(await actions('a.ts'), /^Add TTL/))).toContain('{ EX: 3600 }');
  workspace.write('package.json', '{ "dependencies": { "redis": "^5.1.0" } }');
  await client.changedOnDisk(workspace.uri('package.json'));
  expect(applied(text, titled(await actions('a.ts'), /^Add TTL/))).toContain("expiration: { type: 'EX'");
});

it('notices a change that no watcher reported, at the next save', async () => {
  const { open, client, workspace, shows } = await editor({ 'a.ts': keysFrom('./redis') });
  await open('a.ts');
  workspace.write('redis.ts', NOT_REDIS);
  await client.connection.sendNotification('textDocument/didSave', { textDocument: { uri: workspace.uri('a.ts') } });
  await shows('a.ts', []);
});

it('does nothing for churn in files that no answer read', async () => {
  const { open, client, workspace } = await editor({ 'a.ts': keysFrom('./redis'), 'b.ts': '', 'dist/a.js': '' });
  await open('a.ts');
  await client.changedOnDisk(
    ...['dist/a.js', 'node_modules/left-pad/package.json', '.git/index', 'c.ts'].map(workspace.uri),
  );
  await open('b.ts');
  expect(client.notifications.map(({ params }) => params.uri)).toEqual([workspace.uri('a.ts'), workspace.uri('b.ts')]);
});

it('applies the configuration as it changes, and marks a mistake in it', async () => {
  const { open, client, workspace, shows, diagnostics } = await editor(
    { 'a.ts': keysFrom('./redis') },
    { options: { showsStatus: true } },
  );
  await open('a.ts');
  const configure = (text) => {
    workspace.write('redis-lint.json', text);
    return client.changedOnDisk(workspace.uri('redis-lint.json'));
  };
  await configure('{ "rules": { "no-keys": "off" } }');
  await shows('a.ts', []);

  await configure('{\n  "rules": { "no-key": "off" }\n}');
  await eventually(() => diagnostics('redis-lint.json')).toMatchObject([
    { message: 'Unknown rule "no-key". Did you mean "no-keys"?', range: { start: { line: 1, character: 13 } } },
  ]);
  expect(client.notifications.findLast(({ method }) => method === 'redisLint/status').params.state).toBe(
    'misconfigured',
  );

  await configure('{}');
  await shows('a.ts', ['no-keys']);
  await shows('redis-lint.json', []);
});

it('clears a mended configuration although no file is open', async () => {
  const { open, client, workspace, shows, diagnostics } = await editor({ 'a.ts': '', 'redis-lint.json': '{' });
  await open('a.ts');
  await client.close(workspace.uri('a.ts'));
  await eventually(() => diagnostics('redis-lint.json')).toHaveLength(1);
  workspace.write('redis-lint.json', '{}');
  await client.changedOnDisk(workspace.uri('redis-lint.json'));
  await shows('redis-lint.json', []);
});

it('gives each root its own settings, under its own configuration file', async () => {
  const text = usingRedis(`redis.keys('*');`);
  const [second, third] = [makeWorkspace(), makeWorkspace({ 'redis-lint.json': '{ "rules": { "no-keys": "info" } }' })];
  const { open, client } = await editor(
    { 'a.ts': text },
    {
      capabilities: { workspace: { configuration: true, workspaceFolders: true } },
      settings: (scope) => ([second.uri(), third.uri()].includes(scope) ? { rules: { 'no-keys': 'warning' } } : null),
    },
  );
  const added = [second, third].map(({ uri }) => ({ uri: uri(), name: 'root' }));
  await client.connection.sendNotification('workspace/didChangeWorkspaceFolders', { event: { added, removed: [] } });
  expect(await open('a.ts')).toMatchObject([{ severity: 1 }]);
  for (const [root, severity] of [
    [second, 2],
    [third, 3],
  ]) {
    await client.open(root.uri('a.ts'), text);
    expect(await client.published(root.uri('a.ts'))).toMatchObject([{ severity }]);
  }
});
