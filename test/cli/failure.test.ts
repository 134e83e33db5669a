import { spawnSync } from 'node:child_process';
import fs, { readdirSync, symlinkSync } from 'node:fs';
import { Linter } from 'eslint';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { check } from '../../server/src/cli/check';
import { plugin } from '../../server/src/eslint/plugin';
import { lintFile } from '../../server/src/linter';
import { toDiagnostics } from '../../server/src/lsp/convert';
import { noKeys } from '../../server/src/rules/commands/no-keys';
import { Project } from '../../server/src/workspace/project';
import { CLI, makeWorkspace, usingRedis } from '../support/workspace';

const SET = usingRedis(`redis.set('shop:a', 1);`);

/** Runs `check` in this process, where a test can make parts of it fail. */
async function checkHere(path: string) {
  let output = '';
  vi.spyOn(fs, 'fstatSync').mockReturnValue({ isFile: () => false } as fs.Stats);
  vi.spyOn(process.stdout, 'write').mockImplementation((text) => Boolean((output += text)));
  const errors = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => void vi.restoreAllMocks());
  const status = await check([path], { format: 'json', failOn: 'error' });
  return { status, report: JSON.parse(output), errors: errors.mock.calls.flat() };
}

describe('a run that could not look', () => {
  it.each([new Error('broken'), new RangeError('Maximum call stack size exceeded')])(
    'names a rule that throws %s and its file, reports the rest, and exits 2',
    async (error) => {
      const file = makeWorkspace({ 'a.ts': SET }).path('a.ts');
      vi.spyOn(noKeys, 'check').mockImplementation(() => {
        throw error;
      });
      const { status, report, errors } = await checkHere(file);
      expect(status).toBe(2);
      expect(errors).toEqual([expect.stringMatching(`the rule no-keys failed on .*a.ts: ${error}`)]);
      expect(report.findings).toMatchObject([{ rule: 'require-ttl' }]);
      expect(toDiagnostics(lintFile(new Project(), file))[0].message).toMatch(/^The rule no-keys failed on this file/);
    },
  );

  it.each([['check'], ['check', '--diff'], ['calls'], ['keys']])(
    '%s exits 2 at a file that cannot be read',
    (...args) => {
      const workspace = makeWorkspace();
      symlinkSync('loop.ts', workspace.path('loop.ts'));
      const { status, stdout, stderr } = workspace.run(...args);
      expect([status, stdout + stderr]).toEqual([
        2,
        expect.stringContaining('loop.ts: skipped: it cannot be read (ELOOP)'),
      ]);
      workspace.write('redis-lint.json', '{ "ignore": ["loop.ts"] }');
      expect(workspace.run(...args).status).toBe(0);
    },
  );

  it.each([
    [2, '{}'],
    [0, '{ "ignore": ["data/**"] }'],
  ])('exits %i at a folder that cannot be read, under %s', async (expected, config) => {
    const workspace = makeWorkspace({ 'data/a.ts': SET, 'redis-lint.json': config });
    // Permissions do not hold for root.
    const { readdirSync: read } = fs;
    vi.spyOn(fs, 'readdirSync').mockImplementation((folder, options) => {
      if (String(folder).endsWith('/data')) throw Object.assign(new Error(), { code: 'EACCES' });
      return read(folder, options);
    });
    const { status, report } = await checkHere(workspace.root);
    expect([status, report.skipped.length]).toEqual([expected, expected / 2]);
  });

  it('stops ESLint at a mistake in the configuration, before it deletes a disable comment', () => {
    const text = usingRedis('// eslint-disable-next-line redis-lint/no-keys', `await redis.keys('shop:*');`);
    const fix = (config: string) => {
      const workspace = makeWorkspace({ 'a.js': text, 'redis-lint.json': config });
      return new Linter({ cwd: workspace.root }).verifyAndFix(text, plugin.configs.recommended, workspace.path('a.js'));
    };
    expect(fix('{}').output).toBe(text);
    expect(() => fix('{ "preset": "nope" }')).toThrow(/redis-lint\.json:1:\d+/);
  });
});

describe.runIf(process.platform !== 'win32')('a disk that fills up', () => {
  const write = (id: number) => `await redis.set('shop:a:${id}', 1);\nawait redis.expire('shop:a:${id}', 60);`;
  const source = usingRedis(...Array.from({ length: 200 }, (_, id) => write(id)));
  const baseline = '{ "version": 1, "findings": [] }';

  it.each([
    ['check --fix', 'a.ts: not fixed: it cannot be written (EFBIG)'],
    ['check --write-baseline baseline.json', 'cannot write the baseline baseline.json (EFBIG)'],
    ['check --diff > fixes.patch', 'cannot be written (EFBIG)'],
  ])('fails %s, and loses nothing', (command, message) => {
    const workspace = makeWorkspace({ 'a.ts': source, 'baseline.json': baseline });
    const script = `ulimit -f 4; "$0" "$1" ${command}`;
    const { status, stdout, stderr } = spawnSync('sh', ['-c', script, process.execPath, CLI], {
      cwd: workspace.root,
      encoding: 'utf8',
    });
    expect([status, stdout + stderr]).toEqual([2, expect.stringContaining(message)]);
    expect([workspace.read('a.ts'), workspace.read('baseline.json')]).toEqual([source, baseline]);
    expect(readdirSync(workspace.root).filter((name) => name.startsWith('.'))).toEqual([]);
  });
});
