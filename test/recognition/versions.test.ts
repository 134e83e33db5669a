import { expect, it, vi } from 'vitest';
import { normalizePath } from '../../server/src/workspace/paths';
import { Project } from '../../server/src/workspace/project';
import { isAtLeast, packageName, packageVersion } from '../../server/src/workspace/versions';
import { makeWorkspace } from '../support/workspace';

const json = JSON.stringify;

function open(range, files = {}) {
  const manifest = json({ name: 'web', dependencies: { redis: range } });
  const workspace = makeWorkspace({ 'apps/web/package.json': manifest, ...files });
  const [project, file] = [new Project(), normalizePath(workspace.path('apps/web/a.ts'))];
  return { workspace, project, file, version: () => packageVersion(project, file, 'redis') };
}

it.each([
  ['>=5.1.0 <6', 5, {}],
  ['4.1.0 - 4.7', 4, {}],
  ['~5.1.0 || ^5.6.0', 5, {}],
  ['<6', undefined, {}],
  ['>6 <5', undefined, {}],
  ['npm:^5.8.0', 5, {}],
  ['npm:redis@>=4.1 <5', 4, {}],
  ['patch:redis@npm%3A4.7.1#./redis.patch', 4, {}],
  ['github:redis/node-redis', undefined, {}],
  ['catalog:', 5, { '.yarnrc.yml': 'catalog:\n  redis: 5' }],
  ['catalog:old', 4, { '.yarnrc.yml': 'catalog: { redis: ^5 }\ncatalogs: { old: { redis: "npm:^4" } }' }],
  ['catalog:none', undefined, { '.yarnrc.yml': 'catalog: { redis: ^5 }' }],
  ['catalog:', 5, { 'package.json': json({ workspaces: { catalog: { redis: '^5' } } }) }],
  ['catalog:old', 4, { 'package.json': json({ catalogs: { old: { redis: '^4' } } }) }],
])('takes %s for major %s', (range, major, files) => expect(open(range, files).version()?.major).toBe(major));

it.each([
  ['^4.6.0', 4],
  ['>=4', 5],
  ['latest', 5],
])('takes %s for major %s where version 5 is hoisted', (range, major) => {
  const hoisted = { 'node_modules/redis/package.json': json({ name: 'redis', version: '5.9.0' }) };
  expect(open(range, hoisted).version()?.major).toBe(major);
});

it('sees an alias in a catalog', () => {
  const { project, file } = open('catalog:', { 'pnpm-workspace.yaml': 'catalog:\n  redis: npm:ioredis@^5' });
  expect(packageName(project, file, 'redis')).toBe('ioredis');
});

const npmLock = (packages, padding = '') => json({ lockfileVersion: 3, padding, packages }, null, 2);
const PNPM = `importers:
  .:
    dependencies:
      redis: { specifier: ^4, version: 4.7.1 }
  apps/web:
    dependencies:
      redis:
        specifier: '>=4'
        version: 5.9.0(@scope/peer@1.2.3)
packages:
  redis@4.7.1: {}
`;

it.each([
  ['package-lock.json', npmLock({ 'node_modules/redis': { version: '5.9.0' } }, ' '.repeat(3_000_000))],
  [
    'package-lock.json',
    npmLock({ 'node_modules/redis': { version: '4.7.1' }, 'apps/web/node_modules/redis': { version: '5.9.0' } }),
  ],
  ['apps/web/npm-shrinkwrap.json', json({ lockfileVersion: 1, dependencies: { redis: { version: '5.9.0' } } })],
  ['pnpm-lock.yaml', PNPM],
  ['pnpm-lock.yaml', `---\nimporters: {}\npackages: {}\n---\n${PNPM}`],
  ['apps/web/pnpm-lock.yaml', 'dependencies:\n  redis: 5.9.0_peer@1.0.0\n'],
  [
    'yarn.lock',
    'ioredis@>=4:\n  version "6.0.0"\n\nredis@^4:\n  version "4.7.1"\n\n"redis@>=4", redis@^5:\n  version "5.9.0"\n',
  ],
  ['yarn.lock', '"redis@npm:5, redis@npm:>=4":\r\n  version: 5.9.0\r\n'],
  ['bun.lock', '{ "packages": { "redis": ["redis@4.7.1", ""], "web/redis": ["redis@5.9.0", ""], } }'],
])('reads the version in %s (%#)', (name, text) => {
  expect(open('>=4', { [name]: text }).version()).toEqual({ major: 5, minor: 9 });
});

it.each([
  ['package-lock.json', npmLock({ 'node_modules/redis': { version: '3.1.2' } })],
  ['package-lock.json', '{ "lockfileVersion": 1, <<<<<<<'],
  ['pnpm-lock.yaml', 'importers: ['],
])('takes nothing from a stale or broken %s (%#)', (name, text) => {
  expect(open('>=4', { [name]: text }).version()).toBeUndefined();
});

it('reads a lockfile only for a question that the range leaves open, and notices when it changes', () => {
  const lock = (version) => npmLock({ 'node_modules/redis': { version } });
  const { workspace, project, version } = open('^5.2.0', { 'package-lock.json': lock('5.9.0') });
  const reads = vi.spyOn(project, 'largeText');
  expect([isAtLeast(version(), 5, 1), isAtLeast(version(), 6, 2)]).toEqual([true, false]);
  expect(reads).not.toHaveBeenCalled();
  expect([isAtLeast(version(), 5, 9), isAtLeast(version(), 5, 10)]).toEqual([true, false]);

  workspace.write('package-lock.json', lock('5.10.0'));
  for (const file of project.outdated()) project.changed(file);
  expect(isAtLeast(version(), 5, 10)).toBe(true);
});
