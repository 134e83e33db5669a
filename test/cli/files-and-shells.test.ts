import { afterEach, describe, expect, it } from 'vitest';
import { check } from '../../server/src/cli/check';
import { noteLines, summaryLines } from '../../server/src/cli/reporters/summary';
import { filesUnder, lintPaths } from '../../server/src/cli/run';
import { readConfig } from '../../server/src/config/read';
import { setLocale } from '../../server/src/messages';
import { relativePath } from '../../server/src/workspace/paths';
import { Project } from '../../server/src/workspace/project';
import { fixText, lintText } from '../support/lint';
import { FLUSH, makeWorkspace, usingRedis } from '../support/workspace';

/** What a check says below its findings. */
async function closingLines(...paths: string[]) {
  const run = await lintPaths(paths, {}, () => undefined);
  return [...noteLines(run), ...summaryLines({ findings: [], run, hiddenHints: 0, baseline: undefined })];
}

it('says that `ignore` covers a file only when the file is named', async () => {
  const { root, path } = makeWorkspace({ 'old/a.ts': usingRedis(FLUSH), 'redis-lint.json': '{ "ignore": ["old"] }' });
  expect(await closingLines(path('old/a.ts'))).toEqual([
    expect.stringMatching(/old\/a\.ts: skipped: it is under "ignore" in the configuration$/),
    '0 files, 0 Redis calls, no findings.',
  ]);
  expect((await closingLines(root)).join()).not.toContain('skipped');
});

it('does not miss Redis calls in a redis.conf', async () => {
  const { path } = makeWorkspace({ 'redis.conf': 'port 6379\r\nmaxmemory 1gb\r\n' });
  expect(await closingLines(path('redis.conf'))).toEqual(['1 file, 0 Redis calls, no findings.']);
});

describe('a pattern that the shell did not expand', () => {
  const NAMES = ['src/a.ts', 'src/b.js', 'src/deep/c.ts', 'src/out.ts', 'src/node_modules/x/d.ts', 'src/notes.md'];
  const ROUTES = ['app/[id]/route.ts', 'app/i/route.ts', 'app/(shop)/page.ts', 'app/shop/page.ts'];
  function expand(pattern: string) {
    const empty = Object.fromEntries([...NAMES, ...ROUTES].map((name) => [name, '']));
    const { root, path } = makeWorkspace({ ...empty, '.git/HEAD': '', '.gitignore': 'out.ts\n' });
    const files = filesUnder(new Project(), [path(pattern)], {}, { skipped: [], hasFailed: false });
    return [...files].map((file) => relativePath(root, file));
  }

  it.each([
    ['src/*.ts', ['src/a.ts']],
    ['src/**/*.ts', ['src/a.ts', 'src/deep/c.ts']],
    ['src/?.{ts,js}', ['src/a.ts', 'src/b.js']],
    ['src/[bc].js', ['src/b.js']],
    ['*/de*', ['src/deep/c.ts']],
    ['app/[id]/route.ts', ['app/[id]/route.ts']],
    ['app/[id]/*.ts', ['app/[id]/route.ts']],
    ['**/(shop)/*.ts', ['app/(shop)/page.ts']],
  ])('%s names %j', (pattern, files) => expect(expand(pattern)).toEqual(files));

  it('is a mistake when it matches nothing to check', () => {
    expect(() => expand('src/*.md')).toThrow('no file to check matches the pattern');
    expect(() => expand('app/[id]/gone.ts')).toThrow('no such file or folder');
  });
});

it('checks and fixes a file whose extension is in capitals', async () => {
  const typed = usingRedis('export const size = <number>1;', FLUSH);
  const { root, read } = makeWorkspace({ 'cart.TS': typed, 'old.JS': usingRedis(FLUSH), 'types.D.TS': typed });
  const run = await lintPaths([root], { fix: {} }, () => undefined);
  expect(run).toMatchObject({ fileCount: 3, fixCount: 2, skipped: [], notFixed: [], hasFailed: false });
  for (const name of ['cart.TS', 'old.JS']) expect(read(name)).toContain("flushdb('ASYNC')");
});

describe('a redis.conf with bare CR line ends', () => {
  const LINES = ['# A cache', 'port 6379', 'appendonly yes', 'appendfsync always', 'maxmemory 1gb', ''];
  const file = 'redis.conf';
  const found = (text: string) => lintText(text, { file }).findings.map(({ rule, start }) => `${rule} ${start}`);

  it('has the findings that it would have with line feeds', () => {
    expect(found(LINES.join('\r')).join()).toContain('conf-appendfsync');
    expect(found(LINES.join('\r'))).toEqual(found(LINES.join('\n')));
    expect(found(`${LINES.join('\r')}\n`)).toEqual(found(LINES.join('\n')));
  });

  it('gets a note that Redis cannot use it', async () => {
    const [note] = await closingLines(makeWorkspace({ [file]: LINES.join('\r') }).path(file));
    expect(note).toMatch(/redis\.conf: note: its lines end in a bare CR/);
  });

  it('keeps them when a fix adds a line', () => {
    const fixed = (newline: string) => fixText(LINES.join(newline), 'conf-eviction-policy', { file });
    expect(fixed('\r')).toBe(fixed('\n').replaceAll('\n', '\r'));
  });
});

describe('in Chinese', () => {
  afterEach(() => setLocale('en'));

  it('says why a file is skipped', async () => {
    const { path } = makeWorkspace({ 'wide.ts': Buffer.from(usingRedis(FLUSH), 'utf16le'), 'notes.md': '' });
    setLocale('zh-CN');
    const { skipped } = await lintPaths([path('notes.md'), path('wide.ts')], {}, () => undefined);
    expect(skipped.map(({ reason }) => reason)).toEqual([
      '不属于会被检查的文件类型',
      '是二进制或 UTF-16 文件，不是 UTF-8 文本',
    ]);
  });

  it.each([
    ['{ "preset": "strict" "app": "a" }', '不是有效的 JSON：缺少逗号。'],
    ['{ "rules": { "no-key": "off" } }', '未知的规则 "no-key"。是不是想写 "no-keys"？'],
    ['{ "preset": "strct" }', '"preset" 必须是 recommended、strict 之一。是不是想写 "strict"？'],
    ['{ "redis": { "version": "new" } }', '"redis.version" 无效：应为 "7.0" 这样的版本号。'],
  ])('says what is wrong with %s', (text, message) => {
    setLocale('zh-CN');
    expect(readConfig(text)).toMatchObject({ problems: [{ message }] });
  });

  it('takes --locale before the command', () => {
    const { status, stdout } = makeWorkspace().run('--locale', 'zh-CN', 'calls');
    expect({ status, stdout }).toEqual({ status: 0, stdout: '1 个文件中共有 0 处 Redis 调用。\n' });
  });

  it.each([
    [['nowhere'], {}, '文件或目录不存在：nowhere'],
    [[], { rule: ['no-key'] }, '没有名为 "no-key" 的规则'],
    [[], { config: 'nowhere' }, '配置文件不存在：nowhere'],
    [[], { baseline: 'nowhere' }, '无法使用基线 nowhere：无法读取（ENOENT）'],
  ])('refuses %j with %j', async (paths, options, message) => {
    setLocale('zh-CN');
    await expect(check(paths, { format: 'text', failOn: 'warning', ...options })).rejects.toThrow(message);
  });

  it.each([
    ['--hint --locale zh-CN', "未知的选项 '--hint'（是否想输入 --hints？）"],
    ['--fail-on x --locale=zh-CN', "选项 '--fail-on <level>' 的取值 'x' 无效。可选值为 warning, error。"],
    ['--locale zh-CN --config', "选项 '--config <file>' 缺少取值"],
    ['--locale zh-CN --diff --write-baseline b', "选项 '--diff' 不能与选项 '--write-baseline <file>' 同时使用"],
  ])('refuses check %s', (flags, message) => {
    const { status, stderr } = makeWorkspace().run('check', ...flags.split(' '));
    expect({ status, stderr }).toEqual({ status: 2, stderr: `redis-lint: ${message}\n` });
  });
});
