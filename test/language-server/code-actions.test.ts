import { expect, it } from 'vitest';
import { FLUSH, usingRedis } from '../support/workspace';
import { applied, editor, titled } from './support';

const FAULTS = usingRedis(
  'export async function run(id: string) {',
  `  await redis.keys('shop:a:*');`,
  `  await redis.keys('shop:b:*');`,
  '  await redis.set(`shop:config:${id}`, 1);',
  '}',
);
const line = (number) => ({ start: { line: number, character: 0 }, end: { line: number, character: 99 } });

it('offers plain edits for the findings in range, fixes before suppressions', async () => {
  const { open, actions } = await editor({ 'a.ts': FAULTS });
  await open('a.ts');
  const offered = await actions('a.ts', { range: line(2) });
  expect(offered.map(({ title }) => title)).toEqual([
    'Replace KEYS with SCAN',
    'Fix all no-keys findings in this file (review the result)',
    'Disable no-keys for this line',
    'Disable no-keys for this file',
  ]);
  for (const action of offered)
    expect(action).toMatchObject({ kind: 'quickfix', edit: { changes: {} }, diagnostics: [{ code: 'no-keys' }] });
  expect(await actions('a.ts', { range: line(1) })).toEqual([]);
});

it.each([
  [/^Replace KEYS/, ['no-keys', 'require-ttl']],
  [/^Add TTL/, ['no-keys', 'no-keys']],
  [/^Insert key builder/, ['no-keys', 'no-keys', 'require-ttl']],
  [/^Fix all no-keys/, ['require-ttl']],
  [/^Disable no-keys for this line/, ['no-keys', 'require-ttl']],
  [/^Disable no-keys for this file/, ['require-ttl']],
])('%s leaves %s', async (title, rules) => {
  const { open, actions, client, workspace, shows } = await editor({ 'a.ts': FAULTS });
  await open('a.ts');
  await client.change(workspace.uri('a.ts'), applied(FAULTS, titled(await actions('a.ts'), title)));
  await shows('a.ts', rules);
});

it('applies only safe fixes in fix-all', async () => {
  const text = FAULTS + FLUSH;
  const { open, actions } = await editor({ 'a.ts': text });
  await open('a.ts');
  const [action, ...others] = await actions('a.ts', { only: ['source.fixAll'] });
  expect([action.kind, others]).toEqual(['source.fixAll.redis-lint', []]);
  expect(applied(text, action)).toBe(text.replace('flushdb()', `flushdb('ASYNC')`));
});

it('inserts several key builders at once', async () => {
  const text = usingRedis(
    'export const a = (id: string) => redis.get(`shop:user:${id}`);',
    'export const b = (id: string) => redis.get(`shop:cart:${id}`);',
  );
  const { open, actions } = await editor({ 'a.ts': text, 'redis-lint.json': '{ "preset": "strict" }' });
  await open('a.ts');
  const action = titled(await actions('a.ts'), /^Fix all prefer-key-builder/);
  expect(applied(text, action)).toMatch(/redis.get\(userKey\(id\)\);\n.*redis.get\(cartKey\(id\)\);\n$/);
});

it('names the version that an edit is for, when the editor understands that', async () => {
  const { open, actions } = await editor(
    { 'a.ts': FAULTS },
    { capabilities: { workspace: { workspaceEdit: { documentChanges: true } } } },
  );
  await open('a.ts');
  expect((await actions('a.ts'))[0].edit.documentChanges[0].textDocument.version).toBe(1);
});

it('adds a permanent key to the configuration and keeps its comments', async () => {
  const config = '{\n\t// ours\n\t"persistentKeys": ["shop:flags"]\n}\n';
  const { open, actions, shows, workspace, client } = await editor({ 'a.ts': FAULTS, 'redis-lint.json': config });
  await open('a.ts');
  const action = titled(await actions('a.ts'), /^This key is permanent/);
  expect(Object.keys(action.edit.changes)).toEqual([workspace.uri('redis-lint.json')]);
  expect(applied(config, action)).toBe(
    '{\n\t// ours\n\t"persistentKeys": [\n\t\t"shop:flags",\n\t\t"shop:config:*"\n\t]\n}\n',
  );
  await client.open(workspace.uri('redis-lint.json'), applied(config, action), 'jsonc');
  await shows('a.ts', ['no-keys', 'no-keys']);
});

it('creates the configuration for a permanent key', async () => {
  const capabilities = { workspace: { workspaceEdit: { documentChanges: true, resourceOperations: ['create'] } } };
  const { open, actions, workspace } = await editor({ 'a.ts': FAULTS }, { capabilities });
  await open('a.ts');
  const action = titled(await actions('a.ts'), /^This key is permanent/);
  expect(action.edit.documentChanges[0]).toEqual({ kind: 'create', uri: workspace.uri('redis-lint.json') });
  expect(JSON.parse(applied('', action))).toEqual({ persistentKeys: ['shop:config:*'] });
});

it('does not put the permanent key first when there is no fix', async () => {
  const { open, actions } = await editor({ 'a.ts': usingRedis(`redis.msetnx('shop:a', 1);`), 'redis-lint.json': '{}' });
  await open('a.ts');
  const titles = (await actions('a.ts')).map(({ title }) => title);
  expect(titles.findIndex((title) => title.startsWith('This key is permanent'))).toBeGreaterThan(0);
});

it('removes an unused suppression', async () => {
  const text = usingRedis('// redis-lint-disable-next-line no-keys', `redis.get('shop:a');`);
  const { open, actions } = await editor({ 'a.ts': text });
  expect(await open('a.ts')).toMatchObject([{ code: 'unused-suppression', severity: 2 }]);
  expect(applied(text, titled(await actions('a.ts'), /^Remove/))).toBe(usingRedis(`redis.get('shop:a');`));
});
