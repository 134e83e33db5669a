import { rmSync } from 'node:fs';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { lintFile } from '../../server/src/linter';
import { indexesOf } from '../../server/src/indexing/indexes';
import { normalizePath } from '../../server/src/workspace/paths';
import { Project } from '../../server/src/workspace/project';
import { editor, eventually } from '../language-server/support';
import { CLIENT_MODULE } from '../support/workspace';

const user = (from) => `import { redis, TTL } from '${from}';\nredis.keys('*');\nredis.set('shop:a', 1, 'EX', TTL);\n`;

const caller = (passed, key) =>
  `const { redis } = require('./lib/client');\nconst { all, put } = require('./store');\nall(${passed});\nput(${passed}, '${key}');\n`;

/** The texts that each file may take. The first is the one in which everything is connected. */
const VERSIONS = {
  'a.ts': [user('./lib'), user('@/lib'), user('./lib/client')],
  'b.ts': [user('@/lib/index'), user('./lib'), ''],
  'lib/index.ts': [
    `export * from './client';\nexport * from './ttl';`,
    `export * from './ttl';`,
    `export * from './deep';`,
  ],
  'lib/deep.ts': [`export * from './index';\nexport { redis } from './client';`, `export const TTL = 1 / 3;`],
  'lib/client.ts': [CLIENT_MODULE, `export { redis } from '../redis';`, 'export const redis = new Map();'],
  'lib/ttl.ts': ['export const TTL = 99999;', 'export const TTL = 60;'],
  'store.js': [
    'exports.all = (db) => db.keys("*");\nexports.put = (db, key) => db.get(key);',
    'exports.all = (db) => db.flushall();',
  ],
  'main.js': [caller('redis', 'shop:b'), caller('new Map()', 'shop:b'), caller('redis', 'shop:a'), ''],
  'tsconfig.json': ['{ "compilerOptions": { "paths": { "@/*": ["./*"] } } }', '{ "compilerOptions": ', '{}'],
  'redis-lint.json': ['{}', '{ "rules": { "no-keys": "off" } }', '{ "rules": 1 }'],
};

const step = fc.record({
  action: fc.constantFrom('type', 'type', 'save', 'save', 'close', 'remove'),
  version: fc.constantFrom(
    ...Object.entries(VERSIONS).flatMap(([name, texts]) => texts.map((text) => ({ name, text }))),
  ),
});

it.each([1, 2, 3])('shows what a fresh start shows, after any edits (seed %i)', async (seed) => {
  const { client, workspace, diagnostics } = await editor(
    Object.fromEntries(Object.entries(VERSIONS).map(([name, [text]]) => [name, text])),
  );
  const buffers = new Map();
  const outcomes = new Set();

  const type = (name, text) => {
    const sent = buffers.has(name)
      ? client.change(workspace.uri(name), text)
      : client.open(
          workspace.uri(name),
          text,
          { ts: 'typescript', js: 'javascript' }[name.split('.').at(-1)] ?? 'json',
        );
    buffers.set(name, text);
    return sent;
  };
  const close = (name) => buffers.delete(name) && client.close(workspace.uri(name));
  const save = (name, text) => (workspace.write(name, text), client.changedOnDisk(workspace.uri(name)));
  const remove = (name) => (rmSync(workspace.path(name), { force: true }), client.changedOnDisk(workspace.uri(name)));

  const freshProject = () => {
    const project = new Project();
    for (const [other, text] of buffers) project.setBuffer(normalizePath(workspace.path(other)), text);
    return project;
  };
  const fresh = (name) =>
    (lintFile(freshProject(), normalizePath(workspace.path(name))).findings ?? []).map(({ rule }) => rule);
  const described = (keys) => keys.map(({ shape, ttlSeconds, uses }) => `${shape} ${ttlSeconds} ${uses.length}`);
  const freshKeys = () =>
    indexesOf(freshProject()).of(normalizePath(workspace.path('a.ts'))).workspace.keyspace.entries;

  const actions = { type, save, close, remove };
  // The server lives on from run to run. Each run reconnects the project, which soon falls apart.
  const property = fc.asyncProperty(fc.array(step, { minLength: 1, maxLength: 10 }), async (steps) => {
    for (const [name, [text]] of Object.entries(VERSIONS)) {
      await save(name, text);
      await (/^[abs]/.test(name) ? type(name, text) : close(name));
    }
    for (const { action, version } of steps) {
      await actions[action](version.name, version.text);
      for (const open of ['a.ts', 'b.ts', 'store.js'].filter((each) => buffers.has(each))) {
        outcomes.add(fresh(open).join());
        await eventually(() => diagnostics(open)?.map(({ code }) => code)).toEqual(fresh(open));
      }
      expect(described((await client.connection.sendRequest('redisLint/keys')).keys)).toEqual(described(freshKeys()));
    }
  });
  await fc.assert(property, { seed, numRuns: 28, unbiased: true });
  expect(outcomes.size).toBeGreaterThan(2);
});
