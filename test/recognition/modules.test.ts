import { mkdirSync, symlinkSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { lintFile } from '../../server/src/linter';
import { normalizePath } from '../../server/src/workspace/paths';
import { Project } from '../../server/src/workspace/project';
import { CLIENT_MODULE, makeWorkspace } from '../support/workspace';

const FILE = 'apps/web/src/a.ts';

function callsIn(workspace, text) {
  workspace.write(FILE, text);
  const result = lintFile(new Project(), normalizePath(workspace.path(FILE)));
  expect(result.failures).toEqual([]);
  return result.calls;
}

const finds = (workspace, specifier) =>
  callsIn(workspace, `import { redis } from '${specifier}';\nredis.get('a');`).length === 1;
const json = JSON.stringify;
const infra = (fields, source) => ({
  'package.json': json({ workspaces: ['apps/*', 'packages/*'] }),
  'packages/infra/package.json': json({ name: '@shop/infra', ...fields }),
  [`packages/infra/${source}`]: CLIENT_MODULE,
});

it.each([
  ['a .js extension', '../../../redis.js', {}],
  [
    'baseUrl',
    'lib/cache',
    {
      'apps/web/jsconfig.json': json({ compilerOptions: { baseUrl: 'src' } }),
      'apps/web/src/lib/cache.js': CLIENT_MODULE,
    },
  ],
  [
    'inherited paths',
    '@root/redis',
    {
      'base.json': '// ours\n{ "compilerOptions": { "paths": { "@root/*": ["./*"] } } }',
      'apps/web/tsconfig.json': json({ extends: '../../base.json' }),
    },
  ],
  [
    'paths beside an extends that does not resolve',
    '~/redis',
    { 'tsconfig.json': json({ extends: '@shop/none', compilerOptions: { paths: { '~/*': ['./*'] } } }) },
  ],
  [
    'paths in a referenced tsconfig',
    '~/redis',
    {
      'tsconfig.json': json({ references: [{ path: './tsconfig.app.json' }] }),
      'tsconfig.app.json': json({ compilerOptions: { paths: { '~/*': ['./*'] } } }),
    },
  ],
  [
    'a relative import under a broken tsconfig',
    '../../../redis',
    { 'tsconfig.json': '{ "compilerOptions": { "paths": { "*": 3, "~/*": [4] ' },
  ],
  ['a tsconfig that extends itself', '../../../redis', { 'tsconfig.json': json({ extends: './tsconfig.json' }) }],
  ['subpath imports', '#redis', { 'package.json': json({ imports: { '#redis': './redis.js' } }) }],
  [
    'paths in a project that is referenced through another',
    '~/redis',
    {
      'tsconfig.json': json({ files: [], references: [{ path: './other' }, { path: './.config' }] }),
      'other/tsconfig.json': json({ compilerOptions: { paths: { '~/*': ['./*'] } } }),
      'other/redis.ts': 'export const redis = new Map();',
      '.config/tsconfig.json': json({ files: [], references: [{ path: '..' }, { path: './server.json' }] }),
      '.config/server.json': json({ compilerOptions: { paths: { '~/*': ['../*'] } }, include: ['../apps'] }),
    },
  ],
  ...['@shop/infra/base.json', '@shop/infra/base', ['@shop/infra']].map((base) => [
    `paths from the workspace package ${base}`,
    '~/redis',
    {
      ...infra({ tsconfig: 'base.json' }, 'index.ts'),
      'packages/infra/base.json': json({ compilerOptions: { paths: { '~/*': ['../../*'] } } }),
      'apps/web/tsconfig.json': json({ extends: base }),
    },
  ]),
  ...[{ node: './redis.js', default: './stub.js' }, { development: './redis.js' }, './dist/redis.js'].map((target) => [
    `subpath imports of ${json(target)}`,
    '#redis',
    { 'package.json': json({ imports: { '#redis': target } }), 'stub.js': 'export const redis = new Map();' },
  ]),
  ...[{ _moduleAliases: { '@': 'none', '@/db': 'src/db' } }, { _moduleAliases: { '@': 'dist' } }].map((fields) => [
    json(fields),
    '@/db',
    { 'package.json': json(fields), 'src/db/index.js': CLIENT_MODULE },
  ]),
  ['_moduleDirectories', 'db', { 'package.json': json({ _moduleDirectories: ['own'] }), 'own/db.js': CLIENT_MODULE }],
  ...['@shop/infra@*', '../../packages/infra', 'packages/infra'].map((target) => [
    `workspace:${target}`,
    'db',
    { ...infra({}, 'index.ts'), 'apps/web/package.json': json({ dependencies: { db: `workspace:${target}` } }) },
  ]),
  ['a main that is not built', '@shop/infra', infra({ main: 'dist/index.js' }, 'src/index.ts')],
  [
    'exports that are not built',
    '@shop/infra/server',
    infra({ exports: { './server': { import: './dist/src/server/index.js' } } }, 'src/server/index.ts'),
  ],
  ['exports with a wildcard', '@shop/infra/cache', infra({ exports: { './*': './build/esm/*.mjs' } }, 'src/cache.ts')],
  ['exports that name source', '@shop/infra', infra({ exports: './lib/main.ts' }, 'lib/main.ts')],
  [
    'a pnpm workspace',
    '@shop/infra',
    { ...infra({}, 'index.ts'), 'package.json': '{}', 'pnpm-workspace.yaml': "packages:\n  - 'packages/**' # all\n" },
  ],
  [
    'a linked folder',
    'infra',
    { 'package.json': json({ dependencies: { infra: 'file:./infra' } }), 'infra/index.js': CLIENT_MODULE },
  ],
])('follows %s', (_name, specifier, files) => {
  expect(finds(makeWorkspace(files), specifier)).toBe(true);
});

it('reads nothing in node_modules', () => {
  const files = {
    'node_modules/infra/package.json': json({ name: 'infra', main: 'index.js' }),
    'node_modules/infra/index.js': CLIENT_MODULE,
  };
  expect(finds(makeWorkspace(files), 'infra')).toBe(false);
});

it('takes a declared package over a local file of its name', () => {
  const workspace = makeWorkspace({
    'package.json': json({ dependencies: { redis: '5' } }),
    'tsconfig.json': json({ compilerOptions: { baseUrl: '.' } }),
  });
  expect(callsIn(workspace, `import { createClient } from 'redis';\ncreateClient().get('a');`)).toHaveLength(1);
});

it('loses only the answers that go through a missing module, a symlink loop or a broken file', () => {
  const workspace = makeWorkspace({
    'pnpm-workspace.yaml': 'packages: [',
    'apps/web/package.json': '{ "dependencies": 3',
    'tsconfig.json': json({ compilerOptions: { paths: { '~/*': 5, '@/*': [6] } } }),
  });
  mkdirSync(workspace.path('node_modules'));
  symlinkSync('loop', workspace.path('node_modules/loop'));
  symlinkSync('loop.ts', workspace.path('loop.ts'));
  const specifiers = ['./none', 'loop', '../../../loop', '~/a', '@/a', '../../../redis'];
  const text = specifiers
    .map((specifier, index) => `import { redis as r${index} } from '${specifier}';\nr${index}.get('a');`)
    .join('\n');
  expect(callsIn(workspace, text).map(({ receiver }) => receiver.getText())).toEqual(['r5']);
});

describe('the major version', () => {
  const majorWith = (files, name = 'redis') =>
    callsIn(makeWorkspace(files), `import { createClient } from '${name}';\ncreateClient().get('a');`)[0].client.version
      ?.major;
  const declaring = (range, name = 'redis') => ({ 'package.json': json({ devDependencies: { [name]: range } }) });

  it.each([
    ['^4.6.0', 4],
    ['~5', 5],
    ['3.x', 3],
    ['6.0.0-beta.1', 6],
    ['>=4', undefined],
    ['^4 || ^5', undefined],
    ['latest', undefined],
  ])('of %s is %s', (range, major) => expect(majorWith(declaring(range))).toBe(major));

  it('is the installed one, within the declared range', () => {
    expect(majorWith({ ...declaring('>=4'), 'node_modules/redis/package.json': json({ version: '5.1.0' }) })).toBe(5);
  });

  it('comes from the nearest package.json that declares it', () => {
    expect(
      majorWith({
        ...declaring('^5'),
        'apps/package.json': json({ dependencies: { redis: '^4' } }),
        'apps/web/package.json': '{}',
      }),
    ).toBe(4);
  });

  it('is seen through an alias and a catalog', () => {
    expect(majorWith(declaring('npm:redis@^4', 'old'), 'old')).toBe(4);
    expect(majorWith({ ...declaring('catalog:'), 'pnpm-workspace.yaml': 'catalog:\n  redis: ^5.1.0\n' })).toBe(5);
  });

  it('when unknown, gives the spelling that every current major takes', () => {
    const workspace = makeWorkspace({
      [FILE]: `import { createClient } from 'redis';\ncreateClient().set('shop:a', 'b');`,
    });
    const { findings } = lintFile(new Project(), normalizePath(workspace.path(FILE)));
    expect(findings.find(({ rule }) => rule === 'require-ttl').fixes()[0].edits[0].text).toBe(', { EX: 3600 }');
  });
});
