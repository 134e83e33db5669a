import { spawnSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { expect, it } from 'vitest';
import { CLI, CLIENT_MODULE, makeWorkspace, usingRedis } from '../support/workspace';

const OLD = `await redis.keys('shop:old:*');`;

// Users have files like this in their repositories. It must keep matching, so never regenerate it.
const VERSION_1 = `{
  "version": 1,
  "findings": [
    {"file":"a.ts","rule":"no-keys","fingerprint":"b3986810bea257c3","count":1}
  ]
}
`;

const RECORDED_AT_CALLER = `{ "version": 1, "findings": [
{"file":"use.ts","rule":"no-unwritten-key","fingerprint":"2d711642b726b044","count":1},
{"file":"use.ts","rule":"no-unwritten-key","fingerprint":"a56145270ce6b3be","count":1}
] }`;

it('writes format version 1, and exits 0', () => {
  const { run, read } = makeWorkspace({ 'a.ts': usingRedis(OLD) });
  expect(run('check', '--write-baseline', 'base.json')).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('1 finding is in the baseline'),
  });
  expect(read('base.json')).toBe(VERSION_1);
});

it('covers a finding that has been moved and reformatted', () => {
  const moved = usingRedis(
    '',
    'export async function all() {',
    '  return redis',
    '    .keys(',
    '      "shop:old:*",',
    '    );',
    '}',
  );
  const { run } = makeWorkspace({ 'a.ts': moved, 'base.json': `\uFEFF${VERSION_1.replaceAll('\n', '\r\n')}` });
  expect(run('check', '--baseline', 'base.json').status).toBe(0);
});

it.each([
  ['another finding', usingRedis(`await redis.keys('shop:new:*');`, OLD), 2],
  ['a second copy', usingRedis(OLD, OLD), 3],
])('fails on %s', (_name, text, line) => {
  const { run, json } = makeWorkspace({ 'a.ts': text, 'base.json': VERSION_1 });
  expect(run('check', '--baseline', 'base.json').status).toBe(1);
  expect(json('check', '--baseline', 'base.json').findings).toMatchObject([{ line }]);
});

it('works from another folder', () => {
  const workspace = makeWorkspace({ 'a.ts': usingRedis(OLD), 'base.json': VERSION_1, 'sub/x': '' });
  expect(
    spawnSync(process.execPath, [CLI, 'check', '..', '--baseline', '../base.json'], { cwd: workspace.path('sub') })
      .status,
  ).toBe(0);
});

it.each([
  ['{ "version": 2 }', /needs a newer redis-lint/],
  ['<<<<<<< HEAD', /not valid JSON/],
  ['{ "version": 1, "findings": [{}] }', /not a file that --write-baseline wrote/],
])('refuses %s', (text, message) => {
  const result = makeWorkspace({ 'base.json': text }).run('check', '--baseline', 'base.json');
  expect(result).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
});

it.each(['a.ts', 'package.json', 'empty.ts', 'sub'])('refuses to overwrite %s, and fixes nothing', (name) => {
  const { run, read } = makeWorkspace({ 'a.ts': usingRedis(OLD), 'empty.ts': '', 'sub/x': '' });
  const contents = () => ['a.ts', 'package.json', 'empty.ts'].map(read);
  const before = contents();
  expect(run('check', '--fix', '--write-baseline', name)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(`will not overwrite ${name}`),
  });
  expect(contents()).toEqual(before);
});

it.each(['', VERSION_1.replace('a.ts', 'gone.ts')])('overwrites %j', (text) => {
  const { run, read } = makeWorkspace({ 'a.ts': usingRedis(OLD), 'base.json': text });
  run('check', '--write-baseline', 'base.json');
  expect(read('base.json')).toBe(VERSION_1);
});

function linkedCheckout(baseline) {
  const workspace = makeWorkspace({
    'deep/real/a.ts': usingRedis(OLD),
    'deep/real/redis.ts': CLIENT_MODULE,
    'deep/real/base.json': baseline,
  });
  symlinkSync('deep/real', workspace.path('link'));
  const runIn = (cwd, ...args) =>
    spawnSync(process.execPath, [CLI, 'check', ...args], { cwd: workspace.path(cwd), encoding: 'utf8' });
  return { ...workspace, runIn };
}

it.each([
  ['link', 'link', undefined],
  ['link', undefined, 'link'],
  ['.', 'link', 'link'],
  ['.', 'deep/real', 'link'],
])('reads and writes the same in %s, with the files in %s and the baseline in %s', (cwd, files, home) => {
  const { runIn, path, read } = linkedCheckout(VERSION_1);
  const [folder, baseline] = [files ? path(files) : '.', home ? path(`${home}/base.json`) : 'base.json'];
  expect(runIn(cwd, folder, '--baseline', baseline)).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('1 finding is in the baseline'),
  });
  expect(runIn(cwd, folder, '--write-baseline', baseline).status).toBe(0);
  expect(read('deep/real/base.json')).toBe(VERSION_1);
});

it('matches an entry that climbs out of a link', () => {
  const { runIn, path } = linkedCheckout(VERSION_1.replace('a.ts', '../deep/real/a.ts'));
  expect(runIn('link', '--baseline', path('link/base.json')).status).toBe(0);
});

it('covers a misspelt key that was recorded at a caller, and is now reported where it is spelt', () => {
  const { json } = makeWorkspace({
    'carts.ts': usingRedis(
      "export const put = (id) => redis.set(`shop:user_cart:${id}`, '1', 'EX', 60);",
      'export const read = (id) => redis.get(`shop:usercart:${id}`);',
    ),
    'use.ts': `import { read } from './carts';\nexport const both = async (id) => [await read('x'), await read(id)];`,
    'base.json': RECORDED_AT_CALLER,
  });
  const slips = (...args) => json('check', ...args).findings.filter(({ rule }) => rule === 'no-unwritten-key');
  expect(slips()).toMatchObject([{ file: 'carts.ts', line: 3, severity: 'warning' }]);
  expect(slips('--baseline', 'base.json')).toEqual([]);
});
