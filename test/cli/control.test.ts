import { spawnSync } from 'node:child_process';
import { existsSync, symlinkSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { CACHE_FILL, FLUSH, makeWorkspace, usingRedis } from '../support/workspace';

const KEYS = `await redis.keys('shop:*');`;
const SET = `await redis.set('shop:cache:banner', 'on');`;
const GET = 'export const user = (id: string) => redis.get(`shop:user:${id}`);';
const FAULTS = usingRedis(KEYS, SET, GET);
const rulesOf = ({ findings }) => findings.map(({ rule }) => rule);

describe('--rule', () => {
  it('reports only the rules that it names, hints included', () => {
    const { run, json } = makeWorkspace({ 'a.ts': FAULTS, 'b.ts': usingRedis(GET) });
    expect(rulesOf(json('check', '--rule', 'no-keys', '--rule', 'require-ttl'))).toEqual(['no-keys', 'require-ttl']);
    expect(run('check', '--rule', 'prefer-key-builder')).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/^a.ts:4:\d+ hint prefer-key-builder/),
    });
  });

  it('refuses an unknown rule before it fixes anything', () => {
    const { run, read } = makeWorkspace({ 'a.ts': FAULTS });
    expect(run('check', '--fix', '--rule', 'no-keys', '--rule', 'require-tll')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('Did you mean "require-ttl"?'),
    });
    expect(read('a.ts')).toBe(FAULTS);
  });

  it('fixes only that rule, even a hint', () => {
    const { run, read } = makeWorkspace({ 'a.ts': FAULTS });
    run('check', '--unsafe-fixes', '--rule', 'prefer-key-builder');
    expect(read('a.ts')).toContain('redis.get(userKey(id))');
    expect(read('a.ts')).toContain(`${KEYS}\n${SET}`);
  });

  it("does not call another rule's suppression unused", () => {
    const { run } = makeWorkspace({ 'a.ts': usingRedis(`${KEYS} // redis-lint-disable-line no-keys`) });
    expect(run('check', '--rule', 'unused-suppression').status).toBe(0);
  });

  it('says when the rule is off', () => {
    const { run } = makeWorkspace({ 'a.ts': FAULTS, 'redis-lint.json': '{ "rules": { "no-keys": "off" } }' });
    expect(run('check', '--rule', 'no-keys', '--rule', 'require-ttl').stderr).toBe(
      'redis-lint: no-keys is off for every file that was checked.\n',
    );
  });

  it("rewrites only that rule's entries of a baseline", () => {
    const { run, json, write } = makeWorkspace({ 'a.ts': usingRedis(KEYS, KEYS) });
    run('check', '--write-baseline', 'base.json');
    write('a.ts', usingRedis(KEYS, KEYS, SET, GET));
    run('check', '--write-baseline', 'base.json', '--rule', 'require-ttl');
    expect(rulesOf(json('check', '--baseline', 'base.json'))).toEqual(['no-unwritten-key']);
  });
});

describe('--diff', () => {
  const TEXT = usingRedis(KEYS, FLUSH);
  const FILES = {
    'a.ts': TEXT,
    'crlf.ts': `\uFEFF${TEXT.replaceAll('\n', '\r\n')}`,
    'no final newline.ts': TEXT.trimEnd(),
    '用户.ts': TEXT,
  };

  it.each([
    [['git', 'apply'], []],
    [['patch', '-p1', '--binary'], ['--unsafe-fixes']],
  ])('writes nothing, and prints a patch with which %j does what fixing does', ([tool, ...args], flags) => {
    const [patched, fixed] = [makeWorkspace(FILES), makeWorkspace(FILES)];
    symlinkSync('a.ts', patched.path('link.ts'));
    const contents = ({ read }) => Object.keys(FILES).map(read);
    const { status, stdout, stderr } = patched.run('check', '--diff', ...flags);
    expect([status, contents(patched)]).toEqual([1, Object.values(FILES)]);
    // The helper for SCAN goes into the module of the client.
    expect(stderr).toContain(`would change ${flags.length > 0 ? 5 : 4} files`);
    expect(spawnSync(tool, args, { cwd: patched.root, input: stdout }).status).toBe(0);
    fixed.run('check', '--fix', ...flags);
    expect(contents(patched)).toEqual(contents(fixed));
  });

  it('prints nothing and exits 0 when there is nothing to fix', () => {
    expect(makeWorkspace({ 'a.ts': usingRedis(SET) }).run('check', '--diff', '--fix')).toMatchObject({
      status: 0,
      stdout: '',
    });
  });

  it.each([
    ['--write-baseline', 'base.json'],
    ['--format', 'json'],
  ])('does not go with %s', (...flags) => {
    const { run, path } = makeWorkspace({ 'a.ts': FAULTS });
    expect([run('check', '--diff', ...flags).status, existsSync(path('base.json'))]).toEqual([2, false]);
  });
});

describe('--unsafe-fixes', () => {
  it('leaves an info alone until its rule is named', () => {
    const { run, read } = makeWorkspace({
      'a.ts': usingRedis(CACHE_FILL),
      'redis-lint.json': '{ "rules": { "require-ttl": "info" } }',
    });
    run('check', '--unsafe-fixes');
    expect(read('a.ts')).toBe(usingRedis(CACHE_FILL));
    run('check', '--unsafe-fixes', '--rule', 'require-ttl');
    expect(read('a.ts')).toContain(`'EX'`);
  });

  it('lists the keys that got a TTL', () => {
    const files = { 'a.ts': usingRedis(CACHE_FILL) };
    expect(makeWorkspace(files).run('check', '--unsafe-fixes').stdout).toMatch(
      /got a TTL.*\n {2}shop:cache:banner {2}\(a.ts\)\n/,
    );
    expect(makeWorkspace(files).json('check', '--unsafe-fixes').expiringKeys).toEqual([
      { file: 'a.ts', key: 'shop:cache:banner' },
    ]);
  });

  it('neither removes nor respells a suppression comment', () => {
    const text = usingRedis(
      '// redis-lint-disable-next-line no-keys -- why',
      'start();',
      '// redis-lint-disable no-key',
    );
    const { json, read } = makeWorkspace({ 'a.ts': text });
    expect(json('check', '--unsafe-fixes', '--rule', 'unused-suppression').findings).toHaveLength(2);
    expect(read('a.ts')).toBe(text);
  });
});

it('inserts more key builders than there are passes', () => {
  const uses = Array.from({ length: 150 }, (_, index) => {
    const word = `item${String.fromCharCode(97 + (index % 26), 97 + Math.floor(index / 26))}`;
    return `export const ${word} = (id: string) => redis.get(\`shop:${word}:\${id}\`);`;
  });
  const { json } = makeWorkspace({ 'a.ts': usingRedis(...uses) });
  expect(json('check', '--unsafe-fixes', '--rule', 'prefer-key-builder')).toMatchObject({
    findings: [],
    notFixed: [],
    summary: { fixesApplied: 150 },
  });
});
