import { describe, expect, it } from 'vitest';
import { applyEdits } from '../../server/src/fixes/edits/edit';
import { describeParts } from '../../server/src/resolve/value';
import { calledName, callsInOrder } from '../../server/src/syntax/nodes';
import { parseSource } from '../../server/src/syntax/parse';
import { everythingIn } from '../support/everything';
import { lintText } from '../support/lint';
import { makeWorkspace } from '../support/workspace';

const CLIENT = `import Redis from 'ioredis';\nexport const redis = new Redis();\n`;
const REQUIRED = `const Redis = require('ioredis');\nconst redis = new Redis();\n`;

describe('a client that is handed in', () => {
  const commandsIn = (text, main) =>
    lintText(text, { file: 'store.js', files: { 'main.js': REQUIRED + main } }).calls.map(({ command }) => command);

  it.each([
    ['a parameter', `exports.read = (db) => db.get('a:b');`, `require('./store').read(redis);`],
    [
      'an option',
      `module.exports = class { constructor(options) { this.db = options.db; } read() { return this.db.get('a:b'); } };`,
      `const Store = require('./store');\nnew Store({ db: redis });`,
    ],
    [
      'a setter',
      `let db;\nexports.use = (given) => { db = given; };\nexports.read = () => db.get('a:b');`,
      `require('./store').use(redis);`,
    ],
    [
      'a mixin',
      `module.exports = function (db) { db.read = () => db.client.get('a:b'); };`,
      `const db = module.exports;\ndb.client = redis;\nrequire('./store')(db);`,
    ],
  ])('is followed into %s', (_, store, main) => expect(commandsIn(store, main)).toEqual(['GET']));

  it('is not one when another caller passes a Map', () => {
    const main = `const { read } = require('./store');\nread(redis);\nread(new Map());`;
    expect(commandsIn(`exports.read = (db) => db.get('a:b');`, main)).toEqual([]);
  });
});

describe('a rival to a client', () => {
  const STORE = `exports.all = (db) => db.keys('*');
class Store { list(db) { return db.hgetall('a:b'); } }
exports.Store = Store;`;
  const FILES = {
    'main.js': `${REQUIRED}require('./store').all(redis);\nrequire('./instance').store.list(redis);`,
    'index.js': `module.exports = require('./store');`,
    'all.js': `module.exports = { ...require('./index') };`,
    'instance.js': `const { Store } = require('./store');\nexports.store = new Store();`,
  };
  const FORWARDS = `const { all } = require('./store');\nconst outer = (db) => all(db);\n`;
  const commandsWith = (other) =>
    lintText(STORE, { file: 'store.js', files: { ...FILES, 'other.js': other } }).calls.map(({ command }) => command);

  it.each([
    ['through a barrel', `const { all } = require('./index');\nall(VALUE);`, 'HGETALL'],
    ['through two barrels', `import { all } from './all';\nall(VALUE);`, 'HGETALL'],
    ['under another name', `const { all: each } = require('./store');\neach(VALUE);`, 'HGETALL'],
    ['under an imported name', `import { all as each } from './store';\neach(VALUE);`, 'HGETALL'],
    ['on an instance from a third file', `require('./instance').store.list(VALUE);`, 'KEYS'],
    ['through a function that gets both', `${REQUIRED}${FORWARDS}outer(redis);\nouter(VALUE);`, 'HGETALL'],
  ])('counts %s', (_, other, left) => {
    expect(commandsWith(other.replace('VALUE', 'new Map()'))).toEqual([left]);
    expect(commandsWith(other.replace('VALUE', 'globalThis.unknown'))).toEqual(['KEYS', 'HGETALL']);
  });

  it.each([
    ['a mock of one', `const Mock = require('ioredis-mock');\nrequire('./index').all(new Mock());`],
    ["a queue's client", `const Queue = require('bull');\nrequire('./index').all(new Queue('a').client);`],
    [
      'a callback in its place',
      `${REQUIRED}const { all } = require('./store');\nconst outer = (db) => (typeof db === 'function' ? db() : all(db));\nouter(redis);\nouter(() => 1);`,
    ],
  ])('is not %s', (_, other) => expect(commandsWith(other)).toEqual(['KEYS', 'HGETALL']));

  it('is a value from any other package', () =>
    expect(commandsWith(`const Lru = require('quick-lru');\nrequire('./index').all(new Lru());`)).toEqual(['HGETALL']));
});

describe('an object that a third file puts a client on', () => {
  const FILES = {
    'boot.js': `${REQUIRED}const { shared } = require('./shared');\nshared.db = redis;`,
    'user.js': `const { shared } = require('./shared');\nshared.db.get('a:b');`,
    'shared.js': 'exports.shared = {};',
  };

  it('gives calls in its importers', () =>
    expect(everythingIn(makeWorkspace(FILES).root, false)).toContainEqual(
      expect.stringMatching(/^user\.js@\d+ direct GET/),
    ));

  it.each(['user.js', 'other.js'])('gives none when %s puts a Map there', (name) => {
    const rival = `require('./shared').shared.db = new Map();\n${FILES[name] ?? ''}`;
    expect(everythingIn(makeWorkspace({ ...FILES, [name]: rival }).root, false).join()).not.toContain('GET');
  });
});

describe('a function that is called under no name', () => {
  const handing = (value) => `${REQUIRED}require('./store')(${value});`;
  const lintWith = (files) => lintText(`module.exports = (db) => db.get('a:b');`, { file: 'store.js', files });
  const commandsWith = (files) => lintWith(files).calls.map(({ command }) => command);

  it('is handed a client', () => expect(commandsWith({ 'a.js': handing('redis') })).toEqual(['GET']));

  it.each([
    ['a.js', 'z.js'],
    ['z.js', 'a.js'],
  ])('has the callers %s and %s, whichever is read first', (first, second) => {
    const otherClient = `require('./store')(require('redis').createClient());`;
    // With clients of two packages, the call is listed and not judged.
    const { calls, operations } = lintWith({ [first]: handing('redis'), [second]: otherClient });
    expect([calls.length, operations.length]).toEqual([1, 0]);
    expect(commandsWith({ [first]: handing('redis'), [second]: `require('./store')(new Map());` })).toEqual([]);
  });
});

it.each([
  ['client.sleep()', 'sleep'],
  [`client['sleep']()`, 'sleep'],
  ['client[sleep]()', ''],
])('takes %s for a call of "%s"', (code, name) => {
  expect(callsInOrder(parseSource('a.js', code)).map(calledName)).toEqual([name]);
});

describe('a wrapper', () => {
  const lintCaller = (wrapper, call) => {
    const text = `import * as cache from './cache';\nexport const run = (id: string) => ${call};\n`;
    return { text, ...lintText(text, { files: { 'cache.ts': CLIENT + wrapper } }) };
  };
  const OPTIONAL = `export const put = (key: string, ms?: number) => (ms ? redis.set(key, 1, 'PX', ms) : redis.set(key, 1));`;

  it.each([
    [
      'a default',
      `export const put = (key, ttl = 60) => redis.set('shop:' + key, 1, 'EX', ttl);`,
      'cache.put(`user:${id}`)',
      'SET shop:user:<id> 60',
    ],
    ['a branch', OPTIONAL, `cache.put('a:b', 5000)`, 'SET a:b 5'],
    [
      'an options object',
      `export const put = (key, { minutes }) => redis.setex(key, minutes * 60, 1);`,
      `cache.put('a:b', { minutes: 2 })`,
      'SETEX a:b 120',
    ],
    [
      'four levels',
      `const a = (key) => redis.del(key), b = (key) => a(key), c = (key) => b(key);\nexport const drop = (key) => c(key);`,
      `cache.drop('a:b')`,
      'DEL a:b undefined',
    ],
    [
      'a prefix from a constructor',
      'class Box { constructor(private prefix: string) {} read(id) { return redis.get(`${this.prefix}:${id}`); } }\nexport const users = new Box("user");',
      'cache.users.read(id)',
      'GET user:<id> undefined',
    ],
    [
      'an interface',
      `interface Store { drop(key: string): unknown }\nclass Remote implements Store { drop(key: string) { return redis.del(key); } }\nexport declare const store: Store;`,
      `cache.store.drop('a:b')`,
      'DEL a:b undefined',
    ],
    [
      'a script',
      `export const hit = (key, ttl) => redis.eval("redis.call('EXPIRE', KEYS[1], ARGV[1])", 1, key, ttl);`,
      `cache.hit('a:b', 30)`,
      'EXPIRE a:b 30',
    ],
    [
      'a switch',
      `export function put(key, ttl, unit) { switch (unit) { case 'ms': case 'milli': return redis.psetex(key, ttl, 1); default: return redis.setex(key, ttl, 1); } }`,
      `cache.put('a:b', 5000, 'ms')`,
      'PSETEX a:b 5',
    ],
    [
      'a loop over the keys of a script',
      `export const hit = (a, b) => redis.eval("for i = 1, #KEYS do redis.call('EXPIRE', KEYS[i], 30) end", 2, a, b);`,
      `cache.hit('a:b', 'a:c')`,
      'EXPIRE a:c 30',
    ],
  ])('is seen through %s', (_, wrapper, call, expected) => {
    const { command, key, expiry } = lintCaller(wrapper, call).operations.at(-1);
    expect(`${command} ${describeParts(key.parts)} ${expiry?.seconds}`).toBe(expected);
  });

  it.each([
    ['ttl?: number', 'ttl', true],
    ['options?: { ttl: number; tag?: string }', 'options?.ttl', true],
    ['options?: { ttl: number; tag: string }', 'options?.ttl', false],
    ['ttl?: string', 'ttl', false],
    ['ttl?: 60 | 600', 'ttl', false],
  ])('offers a TTL for %s only if that compiles', (parameter, ttl, isOffered) => {
    const wrapper = `export const put = (key: string, ${parameter}) => (${ttl} ? redis.set(key, 1, 'EX', ${ttl}) : redis.set(key, 1));`;
    const [finding] = lintCaller(wrapper, `cache.put('shop:page')`).findings;
    expect([finding.rule, finding.fixes().length > 0]).toEqual(['require-ttl', isOffered]);
  });

  it("reports at a caller that leaves the TTL out, and adds one in the wrapper's unit", () => {
    const { text, findings } = lintCaller(OPTIONAL, `cache.put('shop:page')`);
    expect(findings).toMatchObject([
      { rule: 'require-ttl', related: [{ file: expect.stringMatching(/cache\.ts$/), line: 3 }] },
    ]);
    expect(applyEdits(text, findings[0].fixes()[0].edits)).toContain(`cache.put('shop:page', 3600000)`);
  });

  it('leaves a fault that no argument causes to the wrapper', () => {
    expect(lintCaller(`export const put = (key) => redis.set(key, 1);`, `cache.put('shop:page')`).findings).toEqual([]);
  });

  it('ends on recursion, and keeps the other answers', () => {
    const ring = `export const a = (key) => [redis.get(key), b(key), b(key)];\nconst b = (key) => [a(key), a(key), b(key)];`;
    const { operations } = lintCaller(ring, `cache.a('a:b')`);
    expect(new Set(operations.map(({ command, key }) => `${command} ${key.shape}`))).toEqual(new Set(['GET a:b']));
    expect(operations.length).toBeLessThanOrEqual(32);
  });
});
