import { expect, it } from 'vitest';
import { FLUSH, usingRedis } from '../support/workspace';
import { applied, editor, eventually, titled } from './support';

const STRICT = { 'redis-lint.json': '{ "preset": "strict" }' };
const RESOLVES = { textDocument: { codeAction: { dataSupport: true, resolveSupport: { properties: ['edit'] } } } };
const SET = 'export const put = (id: string) => redis.set(`shop:cache:${id}`, 1);';
const KEYS = `await redis.keys('shop:a:*');`;
const at = (line, character) => ({ range: { start: { line, character }, end: { line, character } } });

it.each([{}, STRICT])('puts Add TTL first and Disable last wherever the cursor is, with %j', async (config) => {
  const { open, actions } = await editor({ 'a.ts': usingRedis(SET), ...config });
  await open('a.ts');
  for (const character of [0, SET.indexOf('set'), SET.indexOf('cache'), SET.length]) {
    const menu = await actions('a.ts', at(1, character));
    expect(menu[0].title).toMatch(/^Add TTL/);
    // VS Code would move a preferred row up, and one without diagnostics down.
    expect(menu.slice(1).filter(({ isPreferred, diagnostics }) => isPreferred || !diagnostics)).toEqual([]);
    expect(menu.map(({ title }) => title.split(' ')[0]).join()).toMatch(/Insert(?:,Disable){2,4}$/);
  }
});

it('offers Add TTL at the end of a call of several lines', async () => {
  const { open, actions } = await editor({ 'a.ts': usingRedis('await redis.set(', `  'shop:cache:a',`, '  1,', ');') });
  await open('a.ts');
  expect((await actions('a.ts', at(4, 2)))[0].title).toMatch(/^Add TTL/);
});

it('works out Fix all when it is chosen, and only for the text that it was offered for', async () => {
  const text = usingRedis(KEYS, KEYS);
  const { open, actions, client, workspace } = await editor({ 'a.ts': text }, { capabilities: RESOLVES });
  await open('a.ts');
  const offered = titled(await actions('a.ts', at(1, 0)), /^Fix all no-keys/);
  expect(offered.edit).toBeUndefined();
  const resolve = () => client.connection.sendRequest('codeAction/resolve', offered);
  expect(applied(text, await resolve()).match(/await scanKeys\(/g)).toHaveLength(2);
  await client.change(workspace.uri('a.ts'), `\n${text}`);
  await expect(resolve()).rejects.toThrow('The text has changed.');
});

it('offers a large Fix all as a command to an editor that cannot resolve', async () => {
  const text = usingRedis(...Array(25).fill(KEYS));
  const { open, actions, client } = await editor(
    { 'a.ts': text },
    { capabilities: { workspace: { applyEdit: true } } },
  );
  await open('a.ts');
  const { edit, command } = titled(await actions('a.ts', at(1, 0)), /^Fix all no-keys/);
  expect(edit).toBeUndefined();
  await client.connection.sendRequest('workspace/executeCommand', command);
  const { params } = client.requests.find(({ method }) => method === 'workspace/applyEdit');
  expect(applied(text, params).match(/await scanKeys\(/g)).toHaveLength(25);
});

it('leaves a very large Fix all out for an editor that takes only plain edits', async () => {
  const { open, actions } = await editor({ 'a.ts': usingRedis(...Array(51).fill(KEYS)) });
  await open('a.ts');
  expect((await actions('a.ts', at(1, 0))).map(({ title }) => title.split(' ')[0])).toEqual([
    'Replace',
    'Disable',
    'Disable',
  ]);
});

it('changes nothing on save past the time budget, and logs why', async () => {
  const { open, actions, client } = await editor({ 'a.ts': usingRedis(FLUSH) }, { options: { saveBudgetMs: 0 } });
  await open('a.ts');
  expect(await actions('a.ts', { only: ['source.fixAll'], triggerKind: 2 })).toEqual([]);
  await eventually(() => client.notifications.map(({ params }) => params.message).join()).toContain(
    'a.ts: not fixed: fixing would take more than 0 ms',
  );
  expect(await actions('a.ts', { only: ['source.fixAll'], triggerKind: 1 })).toHaveLength(1);
});

it('keeps suppression comments on save, and edits no line that stays', async () => {
  const text = usingRedis(
    FLUSH,
    '// redis-lint-disable-next-line no-flush -- why',
    'start();',
    '// redis-lint-disable no-flsh',
    'stop();',
  );
  const { open, actions } = await editor({ 'a.ts': text });
  await open('a.ts');
  const [action] = await actions('a.ts', { only: ['source.fixAll'] });
  const [edits] = Object.values(action.edit.changes);
  expect(edits.map(({ range }) => [range.start.line, range.end.line])).toEqual([[1, 1]]);
  expect(edits[0].range.start.character).toBe('await redis.flushdb('.length);
});

it('keeps an eslint-disable-next-line above its line', async () => {
  const text = usingRedis('// eslint-disable-next-line', KEYS);
  const { open, actions, client, workspace, shows } = await editor({ 'a.ts': text });
  await open('a.ts');
  const silenced = applied(text, titled(await actions('a.ts'), /for this line/));
  expect(silenced).toContain(`// eslint-disable-next-line\n${KEYS}`);
  await client.change(workspace.uri('a.ts'), silenced);
  await shows('a.ts', []);
});
