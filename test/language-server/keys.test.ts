import { describe, expect, it } from 'vitest';
import { usingRedis } from '../support/workspace';
import { editor, eventually, textsAfter, titled } from './support';

const EDITS = {
  workspace: { workspaceEdit: { documentChanges: true, resourceOperations: ['create'], changeAnnotationSupport: {} } },
};
const FILES = {
  'names.ts':
    "const APP = 'shop:';\nexport const userKey = (id: string) => `${APP}user:${id}`;\nexport const cartKey = (id: string) => `${APP}cart:${id}`;\n",
  'write.ts': usingRedis(
    `import { cartKey, userKey } from './names';`,
    `export const save = (id: string) => [redis.set(userKey(id), 1, 'EX', 600), redis.sadd(cartKey(id), 1)];`,
  ),
  'read.ts': usingRedis(
    'export const load = (id: string) => redis.get(`shop:user:${id}`);',
    `export const drop = (id: string) => redis.del('shop:' + 'user:' + id);`,
  ),
  'scan.ts': usingRedis(
    `export const users = () => redis.scan(0, 'MATCH', 'shop:user:*');`,
    `export const all = () => redis.scan(0, 'MATCH', 'shop:*');`,
  ),
};

async function onKey(files = {}, setup = { capabilities: EDITS }) {
  const session = await editor({ ...FILES, ...files }, setup);
  await session.open('read.ts');
  const ask = (method, more = {}, position = { line: 1, character: 53 }) =>
    session.client.ask(`textDocument/${method}`, session.workspace.uri('read.ts'), { position, ...more });
  const names = (locations) => locations.map(({ uri, range }) => `${uri.split('/').at(-1)}:${range.start.line + 1}`);
  return { ...session, ask, names };
}

it('finds every use of a key however it is spelt, its writer and its facts', async () => {
  const { ask, names } = await onKey();
  expect(names(await ask('references', { context: {} }))).toEqual(['read.ts:2', 'read.ts:3', 'write.ts:3']);
  expect(names(await ask('definition'))).toEqual(['write.ts:3']);
  expect((await ask('hover')).contents.value).toMatch(
    /shop:user:<id>[^]*string\nTTL 10 min\n1 write, 1 read, 1 delete/,
  );
});

it('completes known shapes in a key argument, and nowhere else', async () => {
  const { ask, client, workspace } = await onKey();
  await ask('references', { context: {} });
  await client.change(workspace.uri('read.ts'), usingRedis(`redis.smembers('shop');`, `console.log('shop');`));
  const { items } = await ask('completion', {}, { line: 1, character: 20 });
  expect(items.map(({ textEdit }) => textEdit.newText)).toEqual(['`shop:cart:${id}`', '`shop:user:${id}`']);
  expect(await ask('completion', {}, { line: 2, character: 17 })).toEqual([]);
});

describe('Rename Key', () => {
  it('changes builders and patterns too, as one edit that says what it does not do', async () => {
    const { ask, workspace } = await onKey();
    expect(await ask('prepareRename')).toMatchObject({ placeholder: 'shop:user:<id>' });
    const edit = await ask('rename', { newName: 'shop:v2:member:<id>' });
    const expected = ['names.ts', 'read.ts', 'scan.ts'].map((name) => [
      name,
      FILES[name].replaceAll('user:', 'v2:member:'),
    ]);
    expect(textsAfter(workspace, edit)).toEqual(Object.fromEntries(expected));
    expect(edit.changeAnnotations.review).toMatchObject({
      label: expect.stringContaining('not migrated'),
      needsConfirmation: true,
    });
  });

  it.each([
    ['a shared prefix', {}, 'till:user:<id>', /cannot be rewritten|not this key's alone/],
    ['a part less', {}, 'shop:user', /Keep each <part>/],
    ['a quote', {}, "shop:it's:<id>", /cannot have/],
    ['a name in use', {}, 'shop:cart:<id>', /has that name already/],
    [
      'a key that cannot be read',
      { 'x.ts': usingRedis('redis.get(process.argv[2]);') },
      'shop:member:<id>',
      /x\.ts:2 cannot be read/,
    ],
    [
      'a wider shape',
      { 'x.ts': usingRedis('export const f = (a, b) => redis.del(`shop:${a}:${b}`);') },
      'shop:member:<id>',
      /x\.ts:2/,
    ],
    [
      'text that is worked out',
      { 'x.ts': usingRedis("export const f = (id) => redis.del('SHOP:USER:'.toLowerCase() + id);") },
      'shop:member:<id>',
      /x\.ts:2 cannot be rewritten/,
    ],
    [
      'text that is cut off a key',
      { 'x.ts': `export const idOf = (key) => key.replace('shop:user:', '');` },
      'shop:member:<id>',
      /x\.ts:1 depends on the same text/,
    ],
    ['a type', { 'x.ts': 'export type UserKey = `shop:user:${string}`;' }, 'shop:member:<id>', /x\.ts:1 depends/],
    [
      'a constant that is used for more',
      {
        'x.ts': usingRedis(
          "enum Kind { User = 'shop:user' }",
          'export const f = (id) => redis.del(`${Kind.User}:${id}`);',
          'fetch(`/api/${Kind.User}`);',
        ),
      },
      'shop:member:<id>',
      /x\.ts:4 depends/,
    ],
  ])('refuses %s', async (_, files, newName, reason) => {
    const { ask } = await onKey(files);
    await expect(ask('rename', { newName })).rejects.toThrow(reason);
  });
});

it("declares a key as another service's", async () => {
  const { actions, shows, workspace } = await onKey({ 'read.ts': usingRedis(`redis.get('till:rate');`) });
  await shows('read.ts', ['no-unwritten-key']);
  const texts = textsAfter(workspace, titled(await actions('read.ts'), /externalKeys/).edit);
  expect(JSON.parse(texts['redis-lint.json'])).toEqual({ externalKeys: ['till:rate'] });
});

it('lists the keys, and says when they have changed', async () => {
  const { client, workspace } = await onKey({}, { options: { showsStatus: true } });
  const shapes = async () =>
    (await client.connection.sendRequest('redisLint/keys')).keys.map(({ shape, isRead }) => [shape, isRead]);
  expect(await shapes()).toEqual([
    ['shop:cart:<id>', true],
    ['shop:user:<id>', true],
  ]);
  client.notifications.length = 0;
  await client.change(workspace.uri('read.ts'), usingRedis(`redis.set('till:a', 1);`));
  await eventually(() => client.notifications.map(({ method }) => method)).toContain('redisLint/keysChanged');
  expect(await shapes()).toContainEqual(['till:a', false]);
});
