import { renameSync, rmSync } from 'node:fs';
import { expect, it } from 'vitest';
import { usingRedis } from '../support/workspace';
import { editor, eventually, EVERYTHING } from './support';

const KEYS = `import Redis from 'ioredis';\nexport const all = (redis: Redis) => redis.keys('*');\n`;

it('keeps a checked workspace in step with the disk', async () => {
  const { client, workspace, shows } = await editor({ 'old/a.ts': KEYS, 'b.ts': '' });
  const step = async (change, ...reported) => (change(), client.changedOnDisk(...reported.map(workspace.uri)));
  await client.connection.sendRequest('redisLint/checkWorkspace', {});
  await shows('old/a.ts', ['no-keys']);
  await step(() => renameSync(workspace.path('old'), workspace.path('new')), 'old', 'new');
  await shows('old/a.ts', []);
  await shows('new/a.ts', ['no-keys']);
  await step(() => workspace.write('b.ts', KEYS), 'b.ts');
  await shows('b.ts', ['no-keys']);
  await step(
    () => workspace.write('redis.conf', 'maxmemory 16gb\ninclude a\nappendonly yes\nmaxmemory 16gb\n'),
    'redis.conf',
  );
  await shows('redis.conf', ['conf-maxmemory']);
  await step(() => workspace.write('redis-lint.json', '{ "rules": { "no-keys": "off" } }'), 'redis-lint.json');
  await shows('b.ts', []);
  await step(() => rmSync(workspace.path('redis-lint.json')), 'redis-lint.json');
  await shows('new/a.ts', ['no-keys']);
  await step(() => rmSync(workspace.path('new'), { recursive: true }), 'new');
  await shows('new/a.ts', []);
});

it('checks at start-up when a setting says so, and drops a folder that is removed', async () => {
  const setup = {
    options: { settings: { checkWorkspaceOnStartup: true } },
    capabilities: { workspace: { workspaceFolders: true } },
  };
  const { client, workspace, shows } = await editor({ 'a.ts': KEYS }, setup);
  await shows('a.ts', ['no-keys']);
  const event = { added: [], removed: [{ uri: workspace.uri(), name: '' }] };
  await client.connection.sendNotification('workspace/didChangeWorkspaceFolders', { event });
  await shows('a.ts', []);
});

it('ends a switch of branches as a fresh start would', async () => {
  const names = Array.from({ length: 600 }, (_, index) => `src/${index}.ts`);
  const { client, workspace } = await editor(
    Object.fromEntries(names.slice(0, 400).map((name, at) => [name, at % 2 ? KEYS : ''])),
  );
  await client.connection.sendRequest('redisLint/checkWorkspace', {});
  for (const [at, name] of names.entries()) {
    if (at < 100) rmSync(workspace.path(name));
    else workspace.write(name, at % 3 ? '' : KEYS);
  }
  await client.changedOnDisk(...names.map(workspace.uri));
  const faulty = () =>
    [...client.diagnostics]
      .filter(([, found]) => found.some(({ code }) => code === 'no-keys'))
      .map(([uri]) => uri)
      .sort();
  const fresh = workspace.json('check', '--rule', 'no-keys').findings.map(({ file }) => workspace.uri(file));
  await eventually(faulty).toEqual(fresh.sort());
  expect(fresh).toHaveLength(166);
});

it('names a broken configuration in the summary of a check', async () => {
  const { client, workspace } = await editor({ 'redis-lint.json': '{ "rules": 1 }' });
  expect(await client.connection.sendRequest('redisLint/checkWorkspace', {})).toMatchObject({
    brokenConfigUri: workspace.uri('redis-lint.json'),
  });
});

it('stops applying a configuration that is deleted while the editor still holds it', async () => {
  const { client, workspace, open, shows } = await editor({
    'a.ts': KEYS,
    'redis-lint.json': '{ "rules": { "no-keys": "off" } }',
  });
  await client.open(workspace.uri('redis-lint.json'), workspace.read('redis-lint.json'), 'jsonc');
  expect(await open('a.ts')).toEqual([]);
  rmSync(workspace.path('redis-lint.json'));
  await client.changedOnDisk(workspace.uri('redis-lint.json'));
  await shows('a.ts', ['no-keys']);
});

it('keeps the preset when one id in the settings is mistyped', async () => {
  const settings = { preset: 'strict', rules: { 'no-key': 'off', 'no-keys': 'info' } };
  const { open } = await editor(
    { 'a.ts': usingRedis(`redis.keys('*');`, `redis.select(1);`) },
    { options: { settings } },
  );
  expect((await open('a.ts')).map(({ code, severity }) => [code, severity])).toEqual([
    ['no-keys', 3],
    ['no-select', 2],
  ]);
});

it("links a caller's finding to the command, and explains the call", async () => {
  const { open, client, workspace, diagnostics } = await editor({
    'cache.ts': usingRedis(
      `export const put = (key: string, minutes?: number) => (minutes ? redis.setex(key, minutes * 60, 1) : redis.set(key, 1));`,
    ),
    'a.ts': `import { put } from './cache';\nput('shop:a');\nput('shop:b', 1500);\n`,
  });
  await open('a.ts');
  await eventually(() => diagnostics('a.ts')[0]).toMatchObject({
    code: 'require-ttl',
    relatedInformation: [{ location: { uri: workspace.uri('cache.ts') } }],
  });
  const hover = await client.ask('textDocument/hover', workspace.uri('a.ts'), { position: { line: 2, character: 1 } });
  expect(hover.contents.value).toMatch(/SETEX[^]*shop:b\nTTL: 25 h/);
  expect(await client.ask('textDocument/inlayHint', workspace.uri('a.ts'), { range: EVERYTHING })).toMatchObject([
    { label: '(25 h)' },
  ]);
});

it('shows in a hover only the clause that applies, and a TTL that the next line sets', async () => {
  const lines = [
    `redis.incr('shop:next-id');`,
    `redis.publish('news', 'a');`,
    `redis.set('shop:a', 1);`,
    `redis.expire('shop:a', 600);`,
  ];
  const { open, client, workspace } = await editor({ 'a.ts': usingRedis(...lines) });
  await open('a.ts');
  const hover = async (line) =>
    (await client.ask('textDocument/hover', workspace.uri('a.ts'), { position: { line, character: 7 } })).contents
      .value;
  expect((await hover(1)) + (await hover(2))).not.toContain('Standard');
  expect(await hover(3)).toMatch(/TTL: 10 min\nStandard: every cache entry/);
});

it("speaks the editor's language", async () => {
  const { open, actions } = await editor({ 'a.ts': KEYS }, { locale: 'zh-cn' });
  expect((await open('a.ts'))[0].message).toContain('请改用 SCAN');
  expect((await actions('a.ts'))[0].title).toBe('把 KEYS 替换为 SCAN');
});

it("offers the project's own snippets under their plain names, with its prefix", async () => {
  const files = { 'package.json': '{ "name": "till", "dependencies": { "redis": "^5.0.0" } }', 'a.js': 'redis-' };
  const { open, client, workspace } = await editor(files);
  await open('a.js', 'redis-', 'javascript');
  const items = await client.ask('textDocument/completion', workspace.uri('a.js'), {
    position: { line: 0, character: 6 },
  });
  expect(items[0]).toMatchObject({
    label: 'redis-client',
    textEdit: { newText: expect.stringContaining("require('redis')") },
  });
  for (const label of ['redis-cache-aside', 'redis-invalidate'])
    expect(items.find((item) => item.label === label).textEdit.newText).toContain('`till:product:');
});

it("fills a snippet with the prefix that the workspace's keys have", async () => {
  const files = { 'a.ts': 'redis-', 'b.ts': usingRedis('export const read = (id) => redis.get(`mall:user:${id}`);') };
  const { open, client, workspace } = await editor(files);
  await open('a.ts');
  await client.connection.sendRequest('redisLint/keys');
  const items = await client.ask('textDocument/completion', workspace.uri('a.ts'), {
    position: { line: 0, character: 6 },
  });
  expect(items.find(({ label }) => label === 'redis-cache-aside').textEdit.newText).toContain('`mall:product:');
});

it('sends a bare editor nothing that it did not declare, and refuses requests after shutdown', async () => {
  const { client, workspace, diagnostics, actions } = await editor({ 'a.ts': KEYS }, { isBare: true });
  await client.open(workspace.uri('a.ts'), KEYS);
  await eventually(() => diagnostics('a.ts')?.map(Object.keys)).toEqual([
    ['range', 'severity', 'source', 'code', 'message'],
  ]);
  expect(await actions('a.ts')).toEqual([]);
  await client.connection.sendRequest('shutdown');
  await expect(actions('a.ts')).rejects.toMatchObject({ code: -32600 });
});
