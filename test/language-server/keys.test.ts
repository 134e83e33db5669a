import { rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { describe, expect, it } from 'vitest';
import { CLIENT_MODULE, usingRedis } from '../support/workspace';
import { editor, eventually, textsAfter, titled } from './support';

const EDITS = {
  workspace: { workspaceEdit: { documentChanges: true, resourceOperations: ['create'], changeAnnotationSupport: {} } },
  textDocument: { rename: { honorsChangeAnnotations: true } },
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

const shownBy = ({ notifications }) =>
  notifications.filter(({ method }) => method === 'window/showMessage').map(({ params }) => params.message);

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
  expect(names(await ask('references', { context: {} }))).toEqual([
    'read.ts:2',
    'read.ts:3',
    'write.ts:3',
    'scan.ts:2',
    'scan.ts:3',
  ]);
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
    const { ask, client, workspace } = await onKey();
    expect(await ask('prepareRename')).toMatchObject({ placeholder: 'shop:user:<id>' });
    const edit = await ask('rename', { newName: 'shop:v2:member:<id>' });
    const expected = ['names.ts', 'read.ts', 'scan.ts'].map((name) => [
      name,
      FILES[name].replaceAll('user:', 'v2:member:'),
    ]);
    expect(textsAfter(workspace, edit)).toEqual(Object.fromEntries(expected));
    expect(edit.changeAnnotations.review).toMatchObject({
      label: expect.stringContaining('not migrated'),
      needsConfirmation: false,
    });
    expect(shownBy(client)).toEqual([expect.stringContaining('not migrated')]);
  });

  it("renames the key on its builder's call, by command only, and warns an editor that ignores annotations", async () => {
    const text = usingRedis(`import { userKey } from './names';`, `const key = userKey('1');`, 'redis.del(key);');
    const { client, open, workspace } = await onKey({ 'x.ts': text }, { capabilities: { workspace: EDITS.workspace } });
    await open('x.ts');
    const ask = (method) =>
      client.ask(method, workspace.uri('x.ts'), { position: { line: 2, character: 14 }, newName: 'shop:member:<id>' });
    expect(await ask('textDocument/rename')).toBeNull();
    await client.change(workspace.uri('x.ts'), text.replace("'1'", 'process.argv[2]'));
    expect(await ask('redisLint/keyShape')).toBe('shop:user:<id>');
    const edit = await ask('redisLint/renameKey');
    expect(Object.keys(textsAfter(workspace, edit)).sort()).toEqual(['names.ts', 'read.ts', 'scan.ts']);
    expect(edit.changeAnnotations).toBeUndefined();
    expect(shownBy(client)).toEqual([expect.stringContaining('not migrated')]);
  });

  /** Renames with some more files in the workspace, and gives the refusal or `done`. One server takes every case. */
  async function renamer() {
    const { ask, client, workspace } = await onKey();
    return async (files: Record<string, string>, newName = 'shop:member:<id>') => {
      const uris = Object.keys(files).map((name) => workspace.uri(name));
      for (const [name, text] of Object.entries(files)) workspace.write(name, text);
      await client.changedOnDisk(...uris);
      const answer = await ask('rename', { newName }).then(
        (edit) => (edit.documentChanges.length > 0 ? 'done' : 'nothing'),
        ({ message }) => message,
      );
      for (const name of Object.keys(files)) rmSync(workspace.path(name));
      await client.changedOnDisk(...uris);
      return answer;
    };
  }
  const code = (line: string) => ({ 'x.ts': usingRedis(`import { userKey } from './names';`, line) });

  it('refuses a name that cannot be given', async () => {
    const rename = await renamer();
    expect(await rename({}, 'till:user:<id>')).toMatch(/cannot be rewritten|not this key's alone/);
    expect(await rename({}, 'shop:user')).toMatch(/Keep each <part>/);
    expect(await rename({}, "shop:it's:<id>")).toMatch(/cannot have/);
    expect(await rename({}, 'shop:cart:<id>')).toMatch(/has that name already/);
  });

  it('refuses, and names the place, when it cannot account for the key', async () => {
    const rename = await renamer();
    const [mentioned, escapes] = [/also at x\.\w+:\d/, /gets to x\.ts:3/];
    const cases: [Record<string, string>, RegExp][] = [
      [code('redis.get(process.argv[2]);'), /x\.ts:3 cannot be read/],
      [code('export const f = (a, b) => redis.del(`shop:${a}:${b}`);'), /x\.ts:3 cannot be read/],
      [code("export const f = (id) => redis.del('SHOP:USER:'.toLowerCase() + id);"), /x\.ts:3 cannot be rewritten/],
      [code(`export const idOf = (key) => key.replace('shop:user:', '');`), mentioned],
      [code('export type UserKey = `shop:user:${string}`;'), mentioned],
      [code('export const isOurs = (key) => /^shop:(user|cart):/.test(key);'), mentioned],
      [code(`redis.psubscribe('__keyspace@0__:shop:user:*');`), mentioned],
      [{ 'x.lua': `return redis.call('DEL', 'shop:user:' .. ARGV[1])` }, mentioned],
      [{ 'x.py': 'store.get(f"{app}:user:{id}")' }, mentioned],
      [{ 'x.sh': 'for kind in user cart; do redis-cli --scan --pattern "shop:$kind:*"; done' }, mentioned],
      [{ 'x.py': "import redis\nKIND = 'user'\n" }, mentioned],
      [{ 'x.rb': "KIND = 'user'\nstore.get([APP, KIND, id].join(':'))" }, mentioned],
      [{ 'x.go': 'import "github.com/redis/go-redis/v9"\nconst userKind = "user"\n' }, mentioned],
      [{ 'x.test.ts': `expect(key).toBe('shop:user:7');` }, /also at x\.test\.ts:1/],
      [{ 'redis-lint.json': '{ "persistentKeys": ["shop:u*"] }' }, /also at redis-lint\.json:1/],
      [code(`export const id = userKey('1').split(':')[2];`), escapes],
      [code('export const f = (id) => fetch(`/api/${userKey(id)}`);'), escapes],
      [code(`export const f = (id) => redis.sadd('shop:index', userKey(id));`), escapes],
      [code(`export const f = async () => (await redis.keys('shop:*')).map((key) => key.slice(10));`), escapes],
      [code(`export const f = (g) => [userKey('1')].forEach(g ? JSON.parse(g) : (key) => console.log(key));`), escapes],
      [code(`redis.scanStream().on('data', (keys) => keys[0].slice(10));`), escapes],
      [code(`redis.on('message', (_, key) => key.slice(10)).subscribe('__keyevent@0__:expired');`), escapes],
      [code('export const f = async (id) => (await redis.blpop(userKey(id), 0))[0].slice(10);'), escapes],
      [code(`export const f = (id) => redis.eval('return string.sub(KEYS[1], 11)', 1, userKey(id));`), escapes],
      [
        {
          'blog/package.json': '{ "dependencies": { "ioredis": "5" } }',
          'blog/x.ts': CLIENT_MODULE + 'export const f = (id) => redis.get(`shop:user:${id}`);',
        },
        /same key is used at blog\/x\.ts:3/,
      ],
      [{ 'x.js': ' '.repeat(2_100_000) }, /x\.js could not be checked/],
    ];
    for (const [files, reason] of cases)
      expect(await rename(files), Object.values(files).join().trim()).toMatch(reason);
  });

  it('goes on past what is shown to be something else, or not to depend on the text', async () => {
    const rename = await renamer();
    const cases = [
      {
        ...code(`fetch('/user/1', { user: 'user', scope: 'admin:user:read' }); // shop:user:1`),
        'x.yml': 'user: root\nurl: postgres://user:secret@db/shop\n',
        'compose.yml': 'services:\n  app:\n    image: acme/user:latest\n    depends_on: [user, redis]\n',
        'tools/package.json': '{ "name": "user", "scripts": { "user:seed": "node seed user" }, "keywords": ["redis"] }',
        'x.md': 'shop:user:1',
        '.env': 'KEY=shop:user:1',
      },
      code('export const f = (ids) => [redis.mget(ids.map(userKey)), console.log(`got ${userKey(ids[0])}`)];'),
      code(`export async function f() { const keys = await redis.keys('shop:user:*'); await redis.del(...keys); }`),
      code(
        "const P = 'shop:user:'; export const f = async () => (await redis.keys(`${P}*`)).map((k) => k.slice(P.length));",
      ),
    ];
    for (const files of cases) expect(await rename(files), files['x.ts']).toBe('done');
  });

  it('edits a file once on a disk that ignores case, however it is spelt', async () => {
    const importing = usingRedis(
      `import { userKey } from './Names';`,
      'export const f = (id) => redis.del(userKey(id));',
    );
    const nodeArguments = ['--require', fileURLToPath(new URL('../support/ignore-case.cjs', import.meta.url))];
    const { client, open, workspace } = await editor(
      { ...FILES, 'x.ts': importing },
      { capabilities: EDITS, nodeArguments },
    );
    await open('Read.ts', FILES['read.ts']);
    const { documentChanges } = await client.ask('textDocument/rename', workspace.uri('Read.ts'), {
      position: { line: 1, character: 53 },
      newName: 'shop:member:<id>',
    });
    const names = documentChanges.map(({ textDocument }) => textDocument.uri.split('/').at(-1));
    expect(names.sort()).toEqual(['Read.ts', 'names.ts', 'scan.ts']);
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
