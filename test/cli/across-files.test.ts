import { existsSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { makeWorkspace, usingRedis } from '../support/workspace';

const searching = (from) =>
  `import { redis } from '${from}'; // the client\n\nexport const all = () => redis.keys('shop:*');\n// the end\n`;

describe('a helper', () => {
  const FILES = {
    'src/a.ts': searching('../redis.js'),
    'src/b/c.ts': searching('../../redis.js'),
    'src/d.ts': searching('../redis.js'),
  };

  it('exists once after fixing, and each file imports it in its own style', () => {
    const { run, read, write } = makeWorkspace(FILES);
    expect(run('check', '--unsafe-fixes').status).toBe(0);
    expect(read('src/redis-helpers.ts').match(/function scanKeys/g)).toHaveLength(1);
    expect(read('src/b/c.ts')).toBe(
      `import { redis } from '../../redis.js'; // the client\nimport { scanKeys } from '../redis-helpers.js';\n\nexport const all = () => scanKeys(redis, 'shop:*');\n// the end\n`,
    );
    write('src/a.ts', `${read('src/a.ts')}export const more = () => redis.keys('till:*');\n`);
    run('check', '--unsafe-fixes', 'src/a.ts');
    expect(read('src/a.ts').match(/scanKeys\w*/g)).toEqual(['scanKeys', 'scanKeys', 'scanKeys']);
  });

  it('is shown by --diff, which writes nothing', () => {
    const { run, path } = makeWorkspace(FILES);
    expect(run('check', '--diff', '--unsafe-fixes').stdout).toContain('--- /dev/null\n+++ b/src/redis-helpers.ts');
    expect(existsSync(path('src/redis-helpers.ts'))).toBe(false);
  });

  it('stays in its file when no other is named', () => {
    const { run, read } = makeWorkspace(FILES);
    for (const file of ['src/a.ts', 'src/d.ts']) run('check', '--unsafe-fixes', file);
    for (const file of ['src/a.ts', 'src/d.ts']) expect(read(file)).toContain('function scanKeys');
  });

  it('is not put above the folders of a build', () => {
    const files = {
      'tsconfig.json': '{ "include": ["src"] }',
      'src/a.ts': FILES['src/a.ts'],
      'jobs/b.ts': FILES['src/a.ts'],
    };
    const { run, read } = makeWorkspace(files);
    run('check', '--unsafe-fixes');
    for (const file of ['src/a.ts', 'jobs/b.ts']) expect(read(file)).toContain('function scanKeys');
  });

  it('is required in CommonJS, and kept out of a folder that a framework loads whole', () => {
    const text = `const Redis = require('ioredis');\nconst redis = new Redis();\nexports.all = () => redis.keys('shop:*');\n`;
    const { run, read } = makeWorkspace({ 'routes/a.js': text, 'routes/b.js': text });
    run('check', '--unsafe-fixes');
    expect(read('routes/a.js')).toContain(`const { scanKeys } = require('../redis-helpers');`);
    expect(read('redis-helpers.js')).toContain('module.exports.scanKeys = scanKeys;');
  });
});

describe('redis-lint keys', () => {
  const FILES = {
    'cache.ts': usingRedis(`export const put = (key: string, ttl: number) => redis.set('shop:' + key, 1, 'EX', ttl);`),
    'a.ts': "import { put } from './cache';\nexport const save = (id: string) => put(`user:${id}`, 600);\n",
    'b.ts': usingRedis(
      'export const load = (id: string) => redis.get(`shop:user:${id}`);',
      `redis.hset('shop:a|[b]', 'c', 1);`,
      'redis.del(process.argv[2]);',
    ),
  };

  it('gives each shape its type, expiry and uses, at the outermost place', () => {
    const { keys, unknown } = makeWorkspace(FILES).json('keys');
    expect(keys).toMatchObject([
      { shape: 'shop:a|[b]', type: 'hash', expiry: 'never' },
      {
        ...{ shape: 'shop:user:<id>', type: 'string', expiry: 'always', ttlSeconds: [600] },
        uses: [
          { file: 'a.ts', access: 'write', via: [{ file: 'cache.ts', line: 2 }] },
          { file: 'b.ts', access: 'read', via: [] },
        ],
      },
    ]);
    expect(unknown).toMatchObject([{ file: 'b.ts', command: 'DEL' }]);
  });

  it.each([
    [`redis.eval("return redis.call('GET', 'a:' .. ARGV[1])", 0, id)`, ['a:<id>']],
    [`redis.eval("return redis.call('DEL', unpack(KEYS))", 2, 'a:b', 'a:c')`, ['a:b', 'a:c']],
    [`redis.eval("return redis.call('GET', KEYS[tonumber(ARGV[1])])", 1, 'a:b', id)`, ['a:b']],
    [`redis.pipeline([['get', 'a:b']]).exec()`, ['a:b']],
    [`{ const args = ['a:b', 'c']; if (id) args.push('EX', 9); redis.set(...args); }`, ['a:b']],
  ])('finds the keys of %s', (code, shapes) => {
    const { keys } = makeWorkspace({ 'a.ts': usingRedis(`export const run = (id: string) => ${code};`) }).json('keys');
    expect(keys.map(({ shape }) => shape)).toEqual(shapes);
  });

  it('takes a key from the call of a factory, and from what a subclass hands its base', () => {
    const { keys } = makeWorkspace({
      'make.ts': usingRedis(
        'export function cached(load: Function, ttl: number) { const read = (id) => redis.setex(`${load.name}:${id}`, ttl, 1); return read; }',
        'export class Job { key: string; constructor(name: string) { this.key = `lock:${name}`; } lock() { return redis.del(this.key); } }',
      ),
      'a.ts': `import { cached, Job } from './make';\nfunction user() {}\nexport const read = cached(user, 60);\nexport class Mail extends Job { constructor() { super('mail'); } }\n`,
    }).json('keys');
    expect(keys).toMatchObject([{ shape: 'lock:mail' }, { shape: 'user:<id>', ttlSeconds: [60] }]);
  });

  it('writes a registry in which a key stays text, and which moving code leaves alone', () => {
    const { run, write } = makeWorkspace(FILES);
    const registry = run('keys', '--format', 'markdown').stdout;
    expect(registry).toContain('| `shop:a\\|[b]` | hash | never expires |');
    write('b.ts', `\n\n${FILES['b.ts']}`);
    expect(run('keys', '--format', 'markdown').stdout).toBe(registry);
  });
});

it('reports in Chinese with --locale, and changes no field but message and title', () => {
  const { run, json } = makeWorkspace({ 'a.ts': usingRedis(`redis.keys('*');`) });
  expect(run('check', '--locale', 'zh-CN').stdout).toMatch(/错误 no-keys\n.*请改用 SCAN[^]*1 个问题/);
  const withoutWords = (report) =>
    JSON.stringify(report, (name, value) => (/^(?:message|title)$/.test(name) ? '' : value));
  expect(withoutWords(json('check', '--locale', 'zh-CN'))).toBe(withoutWords(json('check')));
});
