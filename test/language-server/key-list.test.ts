import { rmSync } from 'node:fs';
import { expect, it } from 'vitest';
import { CLIENT_MODULE, usingRedis } from '../support/workspace';
import { editor, eventually, textsAfter } from './support';

const MANIFEST = '{ "dependencies": { "ioredis": "^5.4.0" } }';
const CART = "export const save = (id: string) => redis.set(`cart:${id}`, 1, 'EX', 60);";
const SERVICES = {
  'api/package.json': MANIFEST,
  'api/index.ts': CLIENT_MODULE + CART,
  'jobs/package.json': MANIFEST,
  'jobs/index.ts': CLIENT_MODULE + CART,
};
const clientWith = (options: string) => `import Redis from 'ioredis';\nexport const redis = new Redis(${options});\n`;
const listOf = ({ connection }) => connection.sendRequest('redisLint/keys');

it('lists a key once for each service, and notes that they may be one', async () => {
  const { keys } = await listOf((await editor(SERVICES)).client);
  expect(keys).toMatchObject([
    { service: 'api', shape: 'cart:<id>', maybeSharedWith: ['jobs'] },
    { service: 'jobs', shape: 'cart:<id>', maybeSharedWith: ['api'] },
  ]);
});

it('lists a key with its prefix, and renames its shape from the place that it gives', async () => {
  const text = clientWith("{ keyPrefix: 'shop:' }") + CART;
  const capabilities = { workspace: { workspaceEdit: { documentChanges: true, resourceOperations: ['create'] } } };
  const { client, open, workspace } = await editor({ 'redis.ts': text }, { capabilities });
  const { keys } = await listOf(client);
  expect(keys).toMatchObject([{ shape: 'shop:cart:<id>', maybeSharedWith: [] }]);
  await open('redis.ts');
  const { uri, offset } = keys[0].text;
  const position = { line: 2, character: offset - text.indexOf(CART) };
  expect(await client.ask('redisLint/keyShape', uri, { position })).toBe('cart:<id>');
  const edit = await client.ask('redisLint/renameKey', uri, { position, newName: 'basket:<id>' });
  expect(textsAfter(workspace, edit)).toEqual({ 'redis.ts': text.replace('cart:', 'basket:') });
});

it('lists the services of a folder that is no package, each once, whatever is open', async () => {
  const { client, open, workspace } = await editor(SERVICES);
  rmSync(workspace.path('package.json'));
  await client.changedOnDisk(workspace.uri('package.json'));
  const services = async () => (await listOf(client)).keys.map(({ service }) => service);
  expect(await services()).toEqual(['api', 'jobs']);
  await open('api/index.ts');
  expect(await services()).toEqual(['api', 'jobs']);
});

it('offers the view once a package in a subfolder depends on a client', async () => {
  const { client, workspace } = await editor({ 'package.json': '{}', 'redis.ts': '', 'api/index.ts': '' });
  expect(await listOf(client)).toMatchObject({ usesRedis: false });
  workspace.write('api/package.json', MANIFEST);
  await client.changedOnDisk(workspace.uri('api/package.json'));
  expect(await listOf(client)).toMatchObject({ usesRedis: true, keys: [] });
});

it('gives the mistake in a configuration that hides keys, until it is mended', async () => {
  const files = { ...SERVICES, 'jobs/redis-lint.json': '{\n  "rules": { "no-key": "off" }\n}' };
  const { client, workspace } = await editor(files, { options: { showsStatus: true } });
  const uri = workspace.uri('jobs/redis-lint.json');
  expect(await listOf(client)).toMatchObject({
    keys: [{ service: 'api' }],
    configProblems: [{ uri, line: 1, character: 13, message: expect.stringContaining('Did you mean "no-keys"') }],
  });
  client.notifications.length = 0;
  workspace.write('jobs/redis-lint.json', '{}');
  await client.changedOnDisk(uri);
  await eventually(() => client.notifications.map(({ method }) => method)).toContain('redisLint/keysChanged');
  expect(await listOf(client)).toMatchObject({ keys: [{ service: 'api' }, { service: 'jobs' }], configProblems: [] });
});

it("completes only keys whose Redis may be the call's, each once", async () => {
  const { client, open, workspace } = await editor({
    ...SERVICES,
    'redis.ts': clientWith("{ host: 'one' }") + "redis.sadd('cart:own', 1);",
    'other.ts': clientWith("{ host: 'two' }") + "redis.sadd('cart:other', 1);",
    'read.ts': usingRedis("redis.get('cart');"),
  });
  await open('read.ts');
  await listOf(client);
  const position = { line: 1, character: 15 };
  const { items } = await client.ask('textDocument/completion', workspace.uri('read.ts'), { position });
  expect(items.map(({ label }) => label)).toEqual(['cart:<id>', 'cart:own']);
});
