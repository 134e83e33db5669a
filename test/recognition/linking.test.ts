import { expect, it } from 'vitest';
import { everythingIn } from '../support/everything';
import { makeWorkspace, usingRedis } from '../support/workspace';

const REQUIRE = `const { redis } = require('./redis');`;
const TYPES = `import type Redis from 'ioredis';\nexport type Conn = Redis;`;
const levels = <T>(count: number, level: (at: number) => T): T[] =>
  Array.from({ length: count }, (_, at) => level(at + 1));

/** In each, `main` reads `shop:a`. */
const APPLICATIONS = {
  'an export that calls another as `this`': {
    'store.js': `${REQUIRE}\nmodule.exports = { read(key) { return redis.get(key); }, load(key) { return this.read(key); } };`,
    'main.js': `require('./store').load('shop:a');`,
  },
  "a prototype's method with a command's name": {
    'store.js': `${REQUIRE}\nfunction Store() {}\nStore.prototype.get = function (key) { return redis.get(key); };\nmodule.exports = Store;`,
    'app.js': `const Store = require('./store');\nmodule.exports = new Store();`,
    'main.js': `require('./app').get('shop:a');`,
  },
  'a wrapper that a callback is given': {
    'store.ts': usingRedis(
      'class Store { get(key: string) { return redis.get(key); } }',
      'export function withStore<T>(use: (store: Store) => T) { return use(new Store()); }',
    ),
    'main.ts': `import { withStore } from './store';\nwithStore((store) => store.get('shop:a'));`,
  },
  "options that callers spread into one another's": {
    'main.js': [
      REQUIRE,
      `function run(options) {`,
      ...levels(14, (at) => `if (options.step === ${at}) run({ ...options, step: ${at + 1} });`),
      `return options.redis.get('shop:a'); }`,
      `run({ redis, step: 1 });`,
    ].join('\n'),
  },
  "a namespace import's type": {
    'types.ts': TYPES,
    'main.ts': `import type * as types from './types';\nexport const load = (conn: types.Conn) => conn.get('shop:a');`,
  },
  'a type that is imported in place': {
    'types.ts': TYPES,
    'main.ts': `export const load = (conn: import('./types').Conn) => conn.get('shop:a');`,
  },
  "a type parameter's constraint": {
    'types.ts': TYPES,
    'repo.ts': `import type { Conn } from './types';\nexport class Repo<T extends Conn = Conn> { constructor(public store: T) {} }`,
    'main.ts': `import type { Repo } from './repo';\nexport const load = (repo: Repo) => repo.store.get('shop:a');`,
  },
  'a client that is passed through 250 functions': {
    'main.js': [
      REQUIRE,
      `function load0(client) { client.get('shop:a'); }`,
      ...levels(250, (at) => `function load${at}(client) { load${at - 1}(client); }`),
      'load250(redis);',
    ].join('\n'),
  },
  'a client that is exported again by 120 files': {
    'm0.js': `${REQUIRE}\nexports.client = redis;`,
    ...Object.fromEntries(
      levels(120, (at) => [`m${at}.js`, `const { client } = require('./m${at - 1}');\nexports.client = client;`]),
    ),
    'main.js': `const { client } = require('./m120');\nclient.get('shop:a');`,
  },
  'promisified methods that keep their names': {
    'store.js': `${REQUIRE}\nconst { promisify } = require('util');\nmodule.exports = { get: promisify(redis.get).bind(redis) };`,
    'main.js': `const store = require('./store');\nstore.get('shop:a');`,
  },
  '20 wrappers that are written alike': {
    'm0.ts': usingRedis('export const load = (key) => redis.get(key);'),
    ...Object.fromEntries(
      levels(20, (at) => [
        `m${at}.ts`,
        `import { load as inner } from './m${at - 1}';\nexport const load = (key) => inner(key);`,
      ]),
    ),
    'main.ts': `import { load } from './m20';\nload('shop:a');`,
  },
};

it.each(Object.entries(APPLICATIONS))('follows %s', (_, files) => {
  expect(everythingIn(makeWorkspace(files).root, false)).toContainEqual(
    expect.stringMatching(/^main\.\w+@\d+ \w+ GET shop:a$/),
  );
});

it('checks a file whose wrappers double the keys at every level', () => {
  const { root } = makeWorkspace({
    'main.ts': usingRedis(
      'function load0(key) { redis.get(key); }',
      ...levels(16, (at) => `function load${at}(key) { load${at - 1}(key + ':a'); load${at - 1}(key + ':b'); }`),
      `load16('shop');`,
      `redis.keys('*');`,
    ),
  });
  expect(everythingIn(root, false)).toContainEqual(expect.stringMatching(/ no-keys$/));
});
