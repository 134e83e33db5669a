import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { expect, it } from 'vitest';
import { FLUSH, makeWorkspace, usingRedis } from '../support/workspace';

const FAULTS = usingRedis(`await redis.keys('shop:*');`, FLUSH, `await redis.get('banner');`);

it('applies safe fixes, then with --unsafe-fixes the rest, but never renames a key', () => {
  const { run, read, json } = makeWorkspace({ 'a.ts': FAULTS });
  expect(run('check', '--fix')).toMatchObject({ status: 1, stdout: expect.stringContaining('1 fix applied.') });
  expect(read('a.ts')).toBe(FAULTS.replace('flushdb()', `flushdb('ASYNC')`));
  run('check', '--unsafe-fixes');
  expect(read('a.ts')).toContain(`await scanKeys(redis, 'shop:*');`);
  expect(read('a.ts')).toContain(`await redis.get('banner');`);
  expect(json('check', '--unsafe-fixes').summary.fixesApplied).toBe(0);
});

it.each([
  ['user?.id', 'redis.smembers('],
  ['id', 'scanSet(redis, '],
])('moves a command into a helper only when that hides no other fault: %s', (part, call) => {
  const { run, read } = makeWorkspace({
    'a.ts': usingRedis(
      'export const add = (id: string, tag: string) => redis.sadd(`shop:tags:${id}`, tag);',
      `export const all = (id: string, user?: { id: string }) => redis.smembers(\`shop:tags:\${${part}}\`);`,
    ),
  });
  run('check', '--unsafe-fixes', '--preset', 'strict');
  expect(read('a.ts')).toContain(`=> ${call}`);
});

it('leaves a suppressed finding alone', () => {
  const text = usingRedis(`await redis.keys('*'); // redis-lint-disable-line no-keys`);
  const { run, read } = makeWorkspace({ 'a.ts': text });
  expect([run('check', '--fix').status, read('a.ts')]).toEqual([0, text]);
});

it.each([
  ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
  ['a BOM', (text) => `\uFEFF${text}`],
  ['a shebang', (text) => `#!/usr/bin/env node\n${text}`],
  ['no final newline', (text) => text.trimEnd()],
  [
    'Chinese and emoji before the call',
    (text) => text.replace(/^await (?=redis.(?:set|get)|\w+.*shop:\*)/gm, '/* 用户😀 */ await '),
  ],
])('fixes a file with %s as it fixes a clean one', (_name, save) => {
  const { run, read } = makeWorkspace({ 'clean.ts': FAULTS, 'saved.ts': save(FAULTS) });
  run('check', '--unsafe-fixes');
  expect(read('clean.ts')).not.toBe(FAULTS);
  expect(read('saved.ts')).toBe(save(read('clean.ts')));
});

it('keeps the mode and a symlink, and leaves no other file behind', () => {
  const workspace = makeWorkspace({ 'real.txt': FAULTS });
  chmodSync(workspace.path('real.txt'), 0o751);
  symlinkSync('real.txt', workspace.path('link.ts'));
  workspace.run('check', '--fix');
  expect(lstatSync(workspace.path('link.ts')).isSymbolicLink()).toBe(true);
  expect(workspace.read('real.txt')).toContain('ASYNC');
  expect(statSync(workspace.path('real.txt')).mode & 0o777).toBe(0o751);
  expect(readdirSync(workspace.root).sort()).toEqual(['link.ts', 'package.json', 'real.txt', 'redis.ts']);
});

it.each([
  ['GBK', [0xd3, 0xc3, 0xbb, 0xa7]],
  ['Latin-1', [0x63, 0x61, 0x66, 0xe9]],
])('reports on a file with a %s comment, leaves it untouched and says why', (_name, comment) => {
  const bytes = Buffer.concat([Buffer.from('// '), Buffer.from(comment), Buffer.from(`\n${FAULTS}`)]);
  const workspace = makeWorkspace({ 'a.ts': bytes });
  const { stdout, status } = workspace.run('check', '--fix');
  expect([status, readFileSync(workspace.path('a.ts'))]).toEqual([1, bytes]);
  expect(stdout).toMatch(/a.ts:3:13 error no-keys[^]*a.ts: not fixed: it is not UTF-8/);
});

it('rewrites nothing when any configuration is broken', () => {
  const { run, read } = makeWorkspace({ 'a.ts': FAULTS, 'z/redis-lint.json': '{', 'z/a.ts': '' });
  expect([run('check', '--fix').status, read('a.ts')]).toEqual([2, FAULTS]);
});
