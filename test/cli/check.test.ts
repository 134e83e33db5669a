import { symlinkSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { makeWorkspace, usingRedis } from '../support/workspace';

const KEYS = usingRedis(`redis.keys('shop:*');`);
const NO_TTL = usingRedis(`redis.set('shop:banner', 'on');`);
const HINT = usingRedis(
  'export const read = (id: string) => redis.get(`shop:user:${id}`);',
  'export const drop = (id: string) => redis.del(`shop:user:${id}`);',
);
const filesOf = ({ findings }) => findings.map(({ file }) => file);

describe('exit status', () => {
  it.each([
    [HINT, [], 0],
    [HINT, ['--preset', 'strict'], 1],
    [NO_TTL, [], 1],
    [NO_TTL, ['--fail-on', 'error'], 0],
    [KEYS, ['--fail-on', 'error'], 1],
  ])('follows the severities (%#)', (text, flags, status) => {
    expect(makeWorkspace({ 'a.ts': text }).run('check', 'a.ts', ...flags).status).toBe(status);
  });

  it.each([
    [['check', 'nowhere'], /no such file or folder: nowhere/],
    [['check', '--fixx'], /unknown option '--fixx'.*--fix/],
    [['check', '--format', 'xml'], /text, json, sarif, github/],
    [['check', '--config', 'none.json'], /no such configuration file/],
    [['check', '--baseline', 'none.json'], /--write-baseline/],
    [['explain', 'no-key'], /Did you mean "no-keys"/],
    [['explain', 'no-key', '--locale', 'zh-CN'], /没有名为 "no-key" 的规则/],
    [['chek'], /unknown command/],
  ])('is 2, with one line, for %s', (args, message) => {
    const { status, stdout, stderr } = makeWorkspace().run(...args);
    expect([status, stdout, stderr.trimEnd().split('\n').length]).toEqual([2, '', 1]);
    expect(stderr).toMatch(message);
  });
});

it('prints JSON with the documented fields, hints included', () => {
  const report = makeWorkspace({ 'a.ts': KEYS, 'b.ts': HINT }).json('check');
  expect(report).toMatchObject({ version: 1, skipped: [] });
  expect(report.findings).toMatchObject([
    {
      file: 'a.ts',
      line: 2,
      column: 7,
      endLine: 2,
      endColumn: 11,
      rule: 'no-keys',
      severity: 'error',
      fixes: [{ title: 'Replace KEYS with SCAN', safe: false, editorOnly: false }],
    },
    { file: 'b.ts', rule: 'prefer-key-builder', severity: 'hint' },
    { file: 'b.ts', rule: 'prefer-key-builder', severity: 'hint' },
  ]);
});

it('prints a code frame and a summary, and hints only on request', () => {
  const { run } = makeWorkspace({ 'a.ts': usingRedis(`\t/* 用户 */ redis.keys('*');`), 'b.ts': HINT });
  const { stdout } = run('check');
  expect(stdout).toContain(`a.ts:2:17 error no-keys\n`);
  expect(stdout).toContain(`  2 |   /* 用户 */ redis.keys('*');\n    | ${' '.repeat(19)}^^^^\n`);
  expect(stdout).toContain('3 files, 3 Redis calls, 1 finding (1 error).');
  expect(stdout).not.toContain('prefer-key-builder');
  expect(run('check', '--hints').stdout).toContain('prefer-key-builder');
});

it('tells a fix that --unsafe-fixes applies from one that only the editor offers', () => {
  const text = usingRedis(`await redis.keys('shop:*');`, `await redis.set('shop:a', 1, 'EX', 60 * 60 * 1000);`);
  const { stdout } = makeWorkspace({ 'a.ts': text }).run('check', '--locale', 'zh-CN');
  expect(stdout.match(/修复（.*?）/g)).toEqual(['修复（不安全）', '修复（仅限编辑器）']);
});

it('says so when it recognised no call', () => {
  expect(makeWorkspace().run('check').stdout).toContain('No Redis call was recognised');
});

it('lists calls', () => {
  const text = usingRedis(
    "export const put = (id: string, key: string) => [redis.psetex(`shop:user:${id}`, 1500, 'x'), redis.get(key)];",
  );
  const workspace = makeWorkspace({ 'a.ts': text });
  expect(workspace.json('calls').calls).toEqual([
    { file: 'a.ts', line: 2, column: 56, command: 'PSETEX', client: 'ioredis', key: 'shop:user:<id>', ttlSeconds: 1.5 },
    { file: 'a.ts', line: 2, column: 100, command: 'GET', client: 'ioredis', key: null, ttlSeconds: null },
  ]);
  expect(workspace.run('calls').stdout).toContain('a.ts:2:56  PSETEX  shop:user:<id>  TTL 1.5 s  (ioredis)');
});

it('explains a rule, and has help and a version', () => {
  const { run } = makeWorkspace();
  expect(run('explain', 'no-keys').stdout).toMatch(/^# no-keys\n[^]*## Why/);
  expect(run('check', '--help')).toMatchObject({ status: 0, stdout: expect.stringContaining('--write-baseline') });
  expect(run('--version').stdout).toMatch(/^\d+\.\d+\.\d+\n$/);
});

describe('which files are checked', () => {
  const fault = `import type Redis from 'ioredis';\nexport const all = (r: Redis) => r.keys('*');`;

  it('leaves out ignored files, node_modules and declaration files', () => {
    const names = [
      'a.ts',
      'dist/a.js',
      'src/gen.ts',
      'src/keep.gen.ts',
      'src/x.gen.ts',
      'node_modules/p/a.ts',
      'a.d.ts',
      'old/a.ts',
    ];
    const workspace = makeWorkspace({
      ...Object.fromEntries(names.map((name) => [name, fault])),
      '.gitignore': 'dist/\r\n*.gen.ts\r\n',
      'src/.gitignore': '/gen.ts\n!keep.gen.ts',
      'redis-lint.json': '{ "ignore": ["old"] }',
    });
    expect(filesOf(workspace.json('check'))).toEqual(['a.ts', 'src/keep.gen.ts']);
  });

  it('takes a path literally', () => {
    const name = 'app/(shop)/[id]/订单 a.ts';
    const workspace = makeWorkspace({ [name]: fault, 'app/shop/i/a.ts': fault });
    for (const path of [name, 'app/(shop)/[id]']) expect(filesOf(workspace.json('check', path))).toEqual([name]);
  });

  it('names what it skips, with the reason, and goes on', () => {
    const workspace = makeWorkspace({
      'a-big.ts': `${KEYS}//${'x'.repeat(2 * 1024 * 1024)}`,
      'b-deep.ts': `${KEYS}${'('.repeat(50_000)}`,
      'b-long.ts': `${KEYS}redis.multi()${'.get(1)'.repeat(501)};`,
      'c-binary.ts': Buffer.from([0x47, 0, 0, 0, 0, 0xff]),
      'd-utf16.ts': Buffer.from(`\uFEFF${KEYS}`, 'utf16le'),
      'z.ts': KEYS,
    });
    symlinkSync('.', workspace.path('again'));
    const { status, stdout } = workspace.run('check', '--format', 'json');
    const report = JSON.parse(stdout);
    expect(status).toBe(1);
    expect(report.skipped).toEqual([
      { file: 'a-big.ts', reason: 'it is larger than the limit of 2 MB' },
      { file: 'b-deep.ts', reason: 'it is nested too deeply to parse' },
      { file: 'b-long.ts', reason: 'it has a chain of more than 500 calls' },
      { file: 'c-binary.ts', reason: 'it is binary or UTF-16, not UTF-8 text' },
      { file: 'd-utf16.ts', reason: 'it is binary or UTF-16, not UTF-8 text' },
    ]);
    expect(filesOf(report)).toEqual(['z.ts']);
  });
});

describe('configuration', () => {
  it('takes the nearest file, its overrides, and the flags over it', () => {
    const fault = `import type Redis from 'ioredis';\nexport const put = (r: Redis) => r.set('shop:a:b', 1);`;
    const workspace = makeWorkspace({
      'redis-lint.json':
        '\uFEFF// ours\r\n{ "overrides": [{ "files": ["scripts/**"], "rules": { "require-ttl": "off" } }], }',
      'api/redis-lint.json': '{ "rules": { "require-ttl": "error" } }',
      'other.json': '{ "rules": { "require-ttl": "info" } }',
      ...Object.fromEntries(['a.ts', 'api/a.ts', 'scripts/a.ts'].map((name) => [name, fault])),
    });
    const severities = (...flags) =>
      workspace.json('check', ...flags).findings.map(({ file, severity }) => `${file} ${severity}`);
    expect(severities()).toEqual(['a.ts warning', 'api/a.ts error']);
    expect(severities('--config', 'other.json')).toEqual(['a.ts info', 'api/a.ts info', 'scripts/a.ts info']);
  });

  it.each([
    ['{\n  "rules": { "require-tll": "off" }\n}', '2:14: Unknown rule "require-tll". Did you mean "require-ttl"?'],
    [
      '{ "rules": { "no-keys": "warn" } }',
      '1:25: "rules.no-keys" must be one of off, hint, info, warning, error. Did you mean "warning"?',
    ],
    ['{ "limits": { "maxTTLSeconds": 1 } }', '1:15: Unknown setting "maxTTLSeconds". Did you mean "maxTtlSeconds"?'],
    [
      '{ "overrides": [{ "file": [], "files": [], "rules": {} }] }',
      '1:19: Unknown setting "file". Did you mean "files"?',
    ],
    ['{ "defaultTtlSeconds": 0 }', '1:24: "defaultTtlSeconds" must be at least 1.'],
    ['{ "redis": { "version": 7 } }', '1:25: "redis.version" must be a string.'],
    ['{ "clients": [{ "module": "a", "package": "ioredis" }] }', '1:15: "clients.0.export" is missing.'],
    ['{ "preset": "strict" "app": "a" }', '1:22: Not valid JSON: comma expected.'],
    ['[]', '1:1: The configuration must be an object.'],
  ])('refuses %s', (config, message) => {
    const { status, stderr } = makeWorkspace({ 'redis-lint.json': config }).run('check');
    expect([status, stderr]).toEqual([2, `redis-lint: redis-lint.json:${message}\n`]);
  });
});
