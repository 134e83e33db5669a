import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { CLI, CLIENT_MODULE, makeWorkspace, usingRedis } from '../support/workspace';

const searching = (from) =>
  `import { redis } from '${from}'; // the client\n\nexport const all = () => redis.keys('shop:*');\n// the end\n`;

describe('a helper', () => {
  const FILES = { 'src/a.ts': searching('../redis.js'), 'src/b/c.ts': searching('../../redis.js') };

  it("exists once, in the client's module, and no file is created", () => {
    const { run, read, write, root } = makeWorkspace(FILES);
    const listing = () => readdirSync(root, { recursive: true });
    const before = listing();
    const { stdout: patch } = run('check', '--diff', '--unsafe-fixes');
    expect(patch.match(/^\+.*function scanKeys\w*/gm)).toEqual(['+export async function scanKeys']);
    expect(read('redis.ts')).toBe(CLIENT_MODULE);

    expect(run('check', '--unsafe-fixes').status).toBe(0);
    expect(listing()).toEqual(before);
    expect(read('redis.ts').match(/.*function scanKeys\w*/g)).toEqual(['export async function scanKeys']);
    expect(read('src/b/c.ts')).toBe(
      `import { redis, scanKeys } from '../../redis.js'; // the client\n\nexport const all = () => scanKeys(redis, 'shop:*');\n// the end\n`,
    );
    write('src/a.ts', `${read('src/a.ts')}export const more = () => redis.keys('till:*');\n`);
    run('check', '--unsafe-fixes', 'src/a.ts');
    expect(read('src/a.ts').match(/scanKeys\w*/g)).toEqual(['scanKeys', 'scanKeys', 'scanKeys']);
  });

  it("stays in its file when the client's module is not among the paths", () => {
    const { run, read } = makeWorkspace(FILES);
    run('check', '--unsafe-fixes', 'src');
    expect(read('src/a.ts')).toContain('function scanKeys');
    expect(read('redis.ts')).toBe(CLIENT_MODULE);
  });

  it('is written to both files or to neither', () => {
    const files = { 'a.ts': `${searching('./redis')}${'// More than the limit.\n'.repeat(400)}` };
    const { read, root } = makeWorkspace(files);
    const limited = ['-c', 'ulimit -f 4; exec "$@"', 'bash', process.execPath, CLI, 'check', '--unsafe-fixes'];
    spawnSync('bash', limited, { cwd: root });
    expect([read('a.ts'), read('redis.ts')]).toEqual([files['a.ts'], CLIENT_MODULE]);
  });

  it("goes to the client's module only where one more export is harmless", () => {
    const made = `const Redis = require('ioredis');\nconst redis = new Redis();\n`;
    const requiring = (code) => `${code}\nexports.all = () => redis.keys('shop:*');\n`;
    const required = (client, others = {}) => ({
      'db.js': made + client,
      'a.js': requiring(`const { redis } = require('./db');`),
      ...others,
    });
    const imported = (others) => ({ 'db.ts': CLIENT_MODULE, 'a.ts': searching('./db'), ...others });
    const asDefault = searching('./db').replace('{ redis }', 'redis');
    const inFolder = (loader) => ({
      'parts/db.js': `${made}exports.redis = redis;\n`,
      'a.js': requiring(`const { redis } = require('./parts/db');`),
      ...loader,
    });
    const shared = {
      plugins: required('exports.redis = redis;\n', {
        'boot/b.js': 'exports.load = (name) => require(`./plugins/${name}`);',
      }),
      object: required('module.exports = { redis };\n'),
      members: required('exports.redis = redis;\n'),
      default: { 'db.ts': `${CLIENT_MODULE.replace('export ', '')}export default redis;\n`, 'a.ts': asDefault },
      alias: imported({
        'a.ts': searching('@/db'),
        'tsconfig.json': '{ "compilerOptions": { "paths": { "@/*": ["./*"] } } }',
      }),
    };
    const kept = {
      client: required('module.exports = redis;\n', { 'a.js': requiring(`const redis = require('./db');`) }),
      returning: required('exports.redis = redis;\nif (process.env.QUIET) return;\n'),
      frozen: required('module.exports = Object.freeze({ redis });\n'),
      cycle: required(`exports.redis = redis;\nrequire('./a');\n`),
      enumerated: required('exports.redis = redis;\n', { 'b.js': `Object.values(require('./db'));` }),
      stubbed: required('exports.redis = redis;\n', { 'a.test.js': `require.cache[require.resolve('./db')] = {};` }),
      listed: inFolder({ 'b.js': `fs.readdirSync('parts').map((name) => require('./parts/' + name));` }),
      indexed: inFolder({ 'parts/all.js': 'fs.readdirSync(__dirname).map((name) => require(`./${name}`));' }),
      autoloaded: inFolder({ 'b.js': `require('require-all')(path.join(__dirname, 'parts'));` }),
      assigned: { 'db.ts': `${CLIENT_MODULE.replace('export ', '')}export = redis;\n`, 'a.ts': asDefault },
      mocked: imported({ 'a.test.ts': `vi.mock('./db', () => ({}));` }),
      mapped: imported({ 'jest.config.json': '{ "moduleNameMapper": { "/db$": "./fake.js" } }' }),
      barrel: imported({ 'a.ts': searching('./all'), 'all.ts': `export { redis } from './db';` }),
      starred: imported({ 'all.ts': `export * from './db';` }),
      generated: imported({ 'db.ts': `// Generated by a tool.\n${CLIENT_MODULE}` }),
      built: imported({ 'source/db.ts': CLIENT_MODULE }),
      action: imported({ 'db.ts': `'use server';\n${CLIENT_MODULE}` }),
      taken: imported({ 'db.ts': `${CLIENT_MODULE}export const scanKeys = 1;\n` }),
      typed: imported({
        'a.ts': `import type { redis } from './db';\nexport const all = (client: typeof redis) => client.keys('shop:*');\n`,
      }),
      foreign: { 'b/package.json': '{}', 'b/db.ts': CLIENT_MODULE, 'a.ts': searching('./b/db') },
    };
    const layouts = Object.entries({ ...shared, ...kept });
    // Each layout is a workspace of its own, and one run fixes them all.
    const files = layouts.flatMap(([name, own]) =>
      Object.entries({ '.git/HEAD': '', 'package.json': '{}', ...own }).map(([file, text]) => [
        `${name}/${file}`,
        text,
      ]),
    );
    const { run, read } = makeWorkspace(Object.fromEntries(files));
    run('check', '--unsafe-fixes', '--rule', 'no-keys');
    const holders = files.map(([file]) => file).filter((file) => read(file).includes('function scanKeys'));
    expect(holders.map((file) => file.replace(/\.\w+$/, ''))).toEqual([
      ...Object.keys(shared).map((name) => `${name}/db`),
      ...Object.keys(kept).map((name) => `${name}/a`),
    ]);
    expect(read('object/db.js')).toMatch(/}\n\nmodule.exports = { redis, scanKeys };\n$/);
    expect(read('members/db.js')).toMatch(/}\n\nexports.scanKeys = scanKeys;\n$/);
    expect(read('members/a.js')).toContain(`const { redis, scanKeys } = require('./db');`);
    expect(read('default/a.ts')).toContain(`import redis, { scanKeys } from './db';`);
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
