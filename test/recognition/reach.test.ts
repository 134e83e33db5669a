import { describe, expect, it } from 'vitest';
import { describeParts } from '../../server/src/resolve/value';
import { lintText } from '../support/lint';

const CLIENTS = {
  ioredis: `import Redis from 'ioredis';\nexport const redis = new Redis();`,
  redis: `import { createClient } from 'redis';\nexport const redis = createClient();`,
  upstash: `import { Redis } from '@upstash/redis';\nexport const redis = Redis.fromEnv();`,
};
const IMPORT = `import { redis } from './client';\n`;

function sent(text: string, files = {}, file = 'sample.ts') {
  const { operations } = lintText(text, { file, files: { 'client.ts': CLIENTS.ioredis, ...files } });
  return operations.flatMap(({ command, key }) => (key ? `${command} ${describeParts(key.parts)}` : []));
}

describe.each(Object.entries(CLIENTS))('a client of %s', (_, client) => {
  const MINI = `export interface Mini { get(key: string): Promise<string | null> }\n`;
  const withMain = (text, main, file?) =>
    sent(text, { 'client.ts': client, 'main.ts': `${IMPORT}import * as sample from './sample';\n${main}` }, file);

  it.each([
    ['a result of its own type', `${IMPORT}${MINI}const open = (): Mini => redis;\nopen().get('a:b');`, ''],
    [
      'a promise of its own type',
      `${IMPORT}${MINI}async function open(): Promise<Mini> { return redis; }\n(await open()).get('a:b');`,
      '',
    ],
    ['a parameter of its own type', `${MINI}export const read = (db: Mini) => db.get('a:b');`, 'sample.read(redis);'],
    [
      'an option of its own type',
      `${MINI}export class A { constructor(private deps: { db: Mini }) {} read() { return this.deps.db.get('a:b'); } }`,
      'new sample.A({ db: redis });',
    ],
    [
      'a picked option',
      `${MINI}export const read = ({ db }: { db: Mini }) => db.get('a:b');`,
      'sample.read({ db: redis });',
    ],
    [
      'app.locals',
      `export const route = (req) => req.app.locals.store.get('a:b');`,
      `import express from 'express';\nconst server = express();\nserver.locals.store = redis;\nserver.use(sample.route);`,
    ],
    [
      "a field of a package's subclass",
      `export const read = (db) => db.get('a:b');`,
      `import Base from 'base';\nclass Sdk extends Base { open() { this.db = this.settings.db || redis; sample.read(this.db); } }`,
    ],
    ['a list', `export function read(all) { for (const db of all) db.get('a:b'); }`, 'sample.read([redis, redis]);'],
    ['a made list', `${IMPORT}const pool = Array.from({ length: 4 }, () => redis);\npool[n % 4].get('a:b');`, ''],
  ])('is followed through %s', (_, text, main) => expect(withMain(text, main)).toEqual(['GET a:b']));

  it.each([
    [
      'its type is also given a class',
      `${MINI}export const read = (db: Mini) => db.get('a:b');`,
      'class Memory { get() {} }\nsample.read(redis);\nsample.read(new Memory());',
    ],
    [
      'other locals hold it',
      `export const route = (req, res) => res.locals.store.get('a:b');`,
      `export const use = (app) => { app.locals.store = redis; };`,
    ],
  ])('is not taken for one when %s', (_, text, main) => expect(withMain(text, main)).toEqual([]));
});

it.each([
  'npm:ioredis',
  'npm:ioredis@5.4.1',
  'https://esm.sh/ioredis@^5?target=deno',
  'https://cdn.jsdelivr.net/npm/ioredis@5/+esm',
])('knows a client from %s', (from) =>
  expect(sent(`import Client from '${from}';\nnew Client().get('a:b');`)).toEqual(['GET a:b']),
);

it('follows a promisified command into a typed field', () => {
  const text = `${IMPORT}import { promisify } from 'util';
class A { private read: (key: string) => unknown; constructor() { this.read = promisify(redis.get.bind(redis)); } one() { return this.read('a:b'); } }`;
  expect(sent(text)).toEqual(['GET a:b']);
});

describe('a key', () => {
  const NAMES = 'export interface Names { user(id: string): string }';
  const implementation = (prefix) =>
    `import { Names } from './names';\nexport class Own implements Names { user(id: string) { return '${prefix}:' + id; } }`;
  const READER = `${IMPORT}import { Names } from './names';\nexport const read = (names: Names, id) => redis.get(names.user(id));`;

  it('is built by the only implementation of an interface', () => {
    const files = { 'names.ts': NAMES, 'a.ts': implementation('user'), 'a.test.ts': implementation('mock') };
    expect(sent(READER, files)).toEqual(['GET user:<id>']);
    expect(sent(READER, { ...files, 'b.ts': implementation('other') }).join()).not.toMatch(/user:|other:/);
  });

  it('is built by an object that a constructor is handed', () => {
    const text = `${IMPORT}export class A { constructor({ names }) { this.names = names; } read(id) { return redis.get(this.names.user(id)); } }`;
    const main = `import { A } from './sample';\nnew A({ names: { user: (id) => 'user:' + id } });`;
    expect(sent(text, { 'main.js': main }, 'sample.js')).toEqual(['GET user:<id>']);
  });

  const BOX = `${IMPORT}export class Box { constructor(private name: string) {} read(id: string) { return redis.get(this.name + ':' + id); } }`;

  it.each([
    ['one caller', `new Shop({ box: new Box('cart') });`, true],
    [
      'callers that agree',
      `const open = () => new Box('cart');\nnew Shop({ box: open() });\nnew Shop({ box: new Box('cart') });`,
      true,
    ],
    ['callers that differ', `new Shop({ box: new Box('cart') });\nnew Shop({ box: new Box('user') });`, false],
    ['a caller that is lost', `new Shop({ box: new Box('cart') });\nnew Shop(load());`, false],
  ])('has the prefix of a wrapper that is handed in by %s: %#', (_, main, isKnown) => {
    const text = `import { Box } from './box';
export class Shop { private box: Box; constructor({ box }: { box: Box }) { this.box = box; } top() { return this.box.read('top'); } }`;
    const files = {
      'box.ts': BOX,
      'main.ts': `import { Box } from './box';\nimport { Shop } from './sample';\n${main}`,
    };
    expect(sent(text, files)).toEqual([isKnown ? 'GET cart:top' : 'GET <name>:top']);
  });

  it('is built by an overloaded helper', () => {
    const text = `${IMPORT}interface Team { id: string }
function keyOf(team: Team | string, tag?: string) { if (typeof team !== 'string') return ['team', team.id].concat(tag ? tag : []).join(':'); return team; }
export const read = (team: Team) => redis.get(keyOf(team));`;
    expect(sent(text)).toEqual(['GET team:<id>']);
  });

  it('is given to a method that the code adds to a client', () => {
    const json = `import Redis from 'ioredis';\ninterface Json extends Redis { getJson: (key: string) => unknown }
export const client = new Redis() as Json;\nclient.getJson = (key) => client.get(key);`;
    expect(sent(`import { client } from './json';\nclient.getJson('a:b');`, { 'json.ts': json })).toEqual(['GET a:b']);
  });

  it('is handed to a callback', () => {
    const text = `${IMPORT}const withKey = (id, use) => use('user:' + id);\nwithKey(user, (key) => redis.get(key));`;
    expect(sent(text)).toEqual(['GET user:<user>']);
  });

  it.each([
    ['an imported client', '', 'redis.get'],
    ["the class's client", '', 'this.db.get'],
    ['an injected wrapper', `Inject(Store)(target, 'store');`, 'this.store.read'],
  ])('is settled by a decorator that uses %s', (_, setup, read) => {
    const files = {
      'store.ts': `${IMPORT}export class Store { read(key: string) { return redis.get(key); } }`,
      'memo.ts': `${IMPORT}import { Inject } from '@nestjs/common';\nimport { Store } from './store';
export const Memo = (prefix: string) => (target, name, descriptor) => { ${setup} descriptor.value = function (id) { return ${read}(prefix + id); }; };`,
    };
    const text = `${IMPORT}import { Memo } from './memo';\nclass Titles { db = redis; @Memo('title:') title(id) {} }`;
    expect(sent(text, files)).toEqual(['GET title:<id>']);
  });
});

describe('a script', () => {
  const LUA = `return redis.call('INCR', KEYS[1])`;

  it.each([
    `fs.readFileSync(path.join(__dirname, 'lua', 'hit.lua'), 'utf8')`,
    'fs.readFileSync(`${__dirname}/lua/hit.lua`).toString()',
    `await fs.promises.readFile(new URL('./lua/hit.lua', import.meta.url), 'utf8')`,
    `load('hit')`,
  ])('is read from %s', (source) => {
    const text = `${IMPORT}const load = (name) => fs.readFileSync('lua/' + name + '.lua', 'utf8');\nconst lua = ${source};\nredis.eval(lua, 1, 'a:b');`;
    expect(sent(text, { 'lua/hit.lua': LUA })).toEqual(['EVAL a:b', 'INCR a:b']);
  });

  it('is not read from another kind of file', () => {
    expect(sent(`${IMPORT}redis.eval(fs.readFileSync('.env', 'utf8'), 1, 'a:b');`, { '.env': LUA })).toEqual([
      'EVAL a:b',
    ]);
  });

  it('is called through a cast', () => {
    const scripts = `${IMPORT}redis.defineCommand('hit', { numberOfKeys: 1, lua: "${LUA}" });
export const scripts = redis as unknown as { hit(key: string): Promise<number> };`;
    expect(sent(`import { scripts } from './scripts';\nscripts.hit('a:b');`, { 'scripts.ts': scripts })).toContain(
      'INCR a:b',
    );
  });

  it('has the key that parseCommand builds', () => {
    const text = `import { createClient, defineScript } from 'redis';
const hit = defineScript({ NUMBER_OF_KEYS: 1, SCRIPT: "${LUA}", parseCommand(parser, id) { parser.pushKey('hits:' + id); } });
createClient({ scripts: { hit } }).hit(page);`;
    expect(sent(text)).toContain('INCR hits:<page>');
  });
});

it.each([
  ['src/app.ts', true],
  ['src/app.test.ts', false],
  ['src/vitest.setup.ts', false],
])('judges a file in an inner tests folder that %s imports: %s', (importer, isJudged) => {
  const files = {
    'client.ts': CLIENTS.ioredis,
    [importer]: `import './tests/index';`,
    'src/tests/index.ts': `import './results';`,
  };
  const { findings } = lintText(`import { redis } from '../../client';\nexport const all = () => redis.keys('a:*');`, {
    file: 'src/tests/results.ts',
    files,
  });
  expect(findings.some(({ rule }) => rule === 'no-keys')).toBe(isJudged);
});
