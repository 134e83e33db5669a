import { expect, it } from 'vitest';
import { CancellationTokenSource, WorkDoneProgress } from 'vscode-languageserver/node';
import { usingRedis } from '../support/workspace';
import { editor, eventually, EVERYTHING } from './support';

const MARKDOWN = { capabilities: { textDocument: { hover: { contentFormat: ['markdown'] } } } };
const TTLS = usingRedis(
  "export const a = (id: string) => redis.set(`shop:cart:${id}`, 1, 'EX', 2 * 60 * 60);",
  `redis.expire('shop:b', 30);`,
  `redis.expire('shop:c', 259200000);`,
);

it('describes a call on hover, and nothing else', async () => {
  const { open, client, workspace } = await editor({ 'a.ts': TTLS }, MARKDOWN);
  await open('a.ts');
  const hover = (character) =>
    client.ask('textDocument/hover', workspace.uri('a.ts'), { position: { line: 1, character } });
  expect((await hover(40)).contents.value).toMatch(
    /`SET` through ioredis\n\n- Cost: O\(1\)\n- Key: `shop:cart:<id>`\n- TTL: 2 h\n- Standard: /,
  );
  expect(await hover(3)).toBeNull();
});

it('keeps a key in a hover from being read as Markdown', async () => {
  const { open, client, workspace } = await editor(
    { 'a.ts': usingRedis("redis.get('a:`[x](command:y)\\n\\n# b');") },
    MARKDOWN,
  );
  await open('a.ts');
  const { contents } = await client.ask('textDocument/hover', workspace.uri('a.ts'), {
    position: { line: 1, character: 7 },
  });
  expect(contents.value).toContain('- Key: `` a:`[x](command:y)\\u000a\\u000a# b ``');
});

it('hints at a TTL that is not obvious, until a setting turns that off', async () => {
  const { open, client, workspace } = await editor({ 'a.ts': TTLS });
  await open('a.ts');
  const hints = () => client.ask('textDocument/inlayHint', workspace.uri('a.ts'), { range: EVERYTHING });
  expect(await hints()).toMatchObject([
    { label: '(2 h)', position: { line: 1, character: 82 } },
    { label: '(about 8.2 years)' },
  ]);
  await client.connection.sendNotification('workspace/didChangeConfiguration', {
    settings: { redisLint: { inlayHints: false } },
  });
  expect(await hints()).toEqual([]);
});

it('has the hints asked for again when a constant in another file changes', async () => {
  const files = {
    'a.ts': usingRedis(`import { TTL } from './ttl';`, `redis.expire('shop:a', TTL);`),
    'ttl.ts': 'export const TTL = 90;',
  };
  const { open, client, workspace } = await editor(files, {
    capabilities: { workspace: { inlayHint: { refreshSupport: true } } },
  });
  await open('a.ts');
  await open('ttl.ts', 'export const TTL = 7200;');
  await eventually(() => client.requests.map(({ method }) => method)).toEqual(['workspace/inlayHint/refresh']);
  expect(await client.ask('textDocument/inlayHint', workspace.uri('a.ts'), { range: EVERYTHING })).toMatchObject([
    { label: '(2 h)' },
  ]);
});

it('reports the client and the number of calls', async () => {
  const { open, client, workspace } = await editor({ 'a.ts': TTLS, 'b.ts': '' }, { options: { showsStatus: true } });
  await open('a.ts');
  await open('b.ts');
  await eventually(() =>
    client.notifications.filter(({ method }) => method === 'redisLint/status').map(({ params }) => params),
  ).toMatchObject([
    { uri: workspace.uri('a.ts'), state: 'checked', clients: ['ioredis 5'], callCount: 3 },
    { uri: workspace.uri('b.ts'), state: 'checked', clients: [], callCount: 0 },
  ]);
});

it('checks the workspace with progress, and keeps the results up to date', async () => {
  const fault = usingRedis(`redis.keys('*');`);
  const { client, workspace, shows, diagnostics } = await editor({
    'a.ts': fault,
    'b.ts': fault,
    '.gitignore': 'b.ts',
  });
  const reports = [];
  client.connection.onProgress(WorkDoneProgress.type, 'check', (report) => reports.push(report));
  const summary = await client.connection.sendRequest('redisLint/checkWorkspace', { workDoneToken: 'check' });
  expect(summary).toEqual({ fileCount: 2, callCount: 1, findingCount: 1, uncheckedCount: 0 });
  expect(reports[0]).toMatchObject({ percentage: 0, message: '0 of 2 files' });
  await shows('a.ts', ['no-keys']);
  expect(diagnostics('b.ts')).toBeUndefined();

  workspace.write('redis.ts', 'export const redis = new Map();');
  await client.changedOnDisk(workspace.uri('redis.ts'));
  await shows('a.ts', []);
});

it('stops a workspace check that is cancelled', async () => {
  const { client, diagnostics } = await editor(
    { 'a.ts': usingRedis(`redis.keys('*');`) },
    { capabilities: { workspace: { configuration: true } } },
  );
  const source = new CancellationTokenSource();
  const answer = client.connection.sendRequest('redisLint/checkWorkspace', {}, source.token);
  source.cancel();
  await expect(answer).rejects.toMatchObject({ code: -32800 });
  expect(diagnostics('a.ts')).toBeUndefined();
});
