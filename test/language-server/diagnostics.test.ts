import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { CancellationTokenSource } from 'vscode-languageserver/node';
import { pathOfUri } from '../../server/src/lsp/uris';
import { usingRedis } from '../support/workspace';
import { editor, eventually, EVERYTHING } from './support';

const KEYS = usingRedis(`export const all = () => redis.keys('shop:*');`);

it('publishes a finding on the method name, with a page that exists', async () => {
  const { open } = await editor({ 'a.ts': KEYS });
  const [diagnostic, ...others] = await open('a.ts');
  expect(others).toEqual([]);
  expect(diagnostic).toMatchObject({
    source: 'redis-lint',
    code: 'no-keys',
    severity: 1,
    range: { start: { line: 1, character: 31 }, end: { line: 1, character: 35 } },
  });
  expect(readFileSync(new URL(diagnostic.codeDescription.href), 'utf8')).toMatch(/^# no-keys/);
});

it.each(['ts', 'tsx', 'mts', 'cts', 'js', 'jsx', 'mjs', 'cjs'])(
  'checks a .%s file that was never saved',
  async (extension) => {
    const { open } = await editor();
    expect(await open(`new.${extension}`, KEYS)).toMatchObject([{ code: 'no-keys' }]);
  },
);

it('checks an untitled buffer by its language', async () => {
  const { client } = await editor();
  await client.open(
    'untitled:Untitled-1',
    `import Redis from 'ioredis';\nexport const all = (r: Redis) => r.keys('*');`,
  );
  expect(await client.published('untitled:Untitled-1')).toMatchObject([{ code: 'no-keys' }]);
});

it('checks a redis.conf', async () => {
  const { open } = await editor();
  const diagnostics = await open('redis.conf', 'appendonly yes\nappendfsync always\n', 'properties');
  expect(diagnostics).toContainEqual(expect.objectContaining({ code: 'conf-appendfsync', severity: 2 }));
});

it('follows typing, and clears on close', async () => {
  const { open, client, workspace, shows } = await editor({ 'a.ts': KEYS });
  await open('a.ts');
  await client.change(workspace.uri('a.ts'), 'type', {
    start: { line: 1, character: 31 },
    end: { line: 1, character: 35 },
  });
  await shows('a.ts', []);
  await client.change(workspace.uri('a.ts'), `${KEYS}function half() { redis.set('shop:a', `);
  await shows('a.ts', ['no-keys']);
  await client.close(workspace.uri('a.ts'));
  await shows('a.ts', []);
});

it('analyses only the newest text of a burst', async () => {
  const { open, client, workspace } = await editor({ 'a.ts': KEYS }, { options: { debounceMs: 1500 } });
  await open('a.ts');
  for (let count = 0; count < 30; count++) void client.change(workspace.uri('a.ts'), KEYS + ' '.repeat(count));
  await client.published(workspace.uri('a.ts'));
  const versions = client.notifications.flatMap(({ params }) => params.version ?? []);
  expect(versions).toEqual([1, 31]);
});

it('refuses a request that was cancelled', async () => {
  const { open, client, workspace } = await editor(
    { 'a.ts': KEYS },
    { capabilities: { workspace: { configuration: true } }, settings: () => null },
  );
  await open('a.ts');
  // The server must now ask for its settings again before it can answer, and the cancellation arrives first.
  await client.connection.sendNotification('workspace/didChangeConfiguration', { settings: null });
  const source = new CancellationTokenSource();
  const answer = client.ask(
    'textDocument/codeAction',
    workspace.uri('a.ts'),
    { range: EVERYTHING, context: { diagnostics: [] } },
    source.token,
  );
  source.cancel();
  await expect(answer).rejects.toMatchObject({ code: -32800 });
});

it('sends no edit for a text that has changed since the request', async () => {
  const { open, client, workspace, actions } = await editor(
    { 'a.ts': KEYS },
    { capabilities: { workspace: { configuration: true } } },
  );
  await open('a.ts');
  await client.connection.sendNotification('workspace/didChangeConfiguration', { settings: null });
  const answer = actions('a.ts');
  void client.change(workspace.uri('a.ts'), `\n${KEYS}`);
  await expect(answer).rejects.toMatchObject({ code: -32801 });
});

it('counts columns in UTF-16, under a path with spaces, brackets and Chinese', async () => {
  const name = '订单 [id]/(a).ts';
  const { open } = await editor({ [name]: `import { redis } from '../redis';\r\n/* 用户😀 */ redis.keys('*');` });
  expect((await open(name))[0].range.start).toEqual({ line: 1, character: 17 });
});

it('names a file that it skips, and goes on to the next', async () => {
  const { open, client } = await editor({ 'a.ts': KEYS }, { options: { showsStatus: true } });
  expect(await open('deep.ts', usingRedis(`redis.keys(${'('.repeat(50_000)}`))).toEqual([]);
  await eventually(() => client.notifications.map(({ params }) => params)).toContainEqual(
    expect.objectContaining({ state: 'skipped', reason: 'it is nested too deeply to parse' }),
  );
  expect(await open('a.ts')).toMatchObject([{ code: 'no-keys' }]);
});

it('gives one path for every spelling of a Windows URI', () => {
  for (const uri of ['file:///c%3A/My%20App/a.ts', 'file:///C:/My%20App/a.ts', 'file:///c:/My App/b/../a.ts']) {
    expect(pathOfUri(uri, path.win32)).toBe('c:/My App/a.ts');
  }
  expect(pathOfUri('file://server/share/a.ts', path.win32)).toBe('//server/share/a.ts');
});

it('answers under the very URI that a Windows editor sent', async () => {
  const { client } = await editor();
  const uri = 'file:///C%3A/My%20App/a.ts';
  await client.open(uri, `import Redis from 'ioredis';\nexport const all = (r: Redis) => r.keys('*');`);
  expect(await client.published(uri)).toMatchObject([{ code: 'no-keys' }]);
  const [action] = await client.ask('textDocument/codeAction', uri, {
    range: EVERYTHING,
    context: { diagnostics: [] },
  });
  expect(Object.keys(action.edit.changes)).toEqual([uri]);
});
