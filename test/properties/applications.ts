import fc from 'fast-check';
import { CLIENT_MODULE } from '../support/workspace';

/** `PROPERTY_SCALE=20` runs twenty times as many cases, and `PROPERTY_SEED` other ones. */
export function runs(count: number) {
  const scale = Number(process.env.PROPERTY_SCALE ?? 1);
  return { seed: Number(process.env.PROPERTY_SEED ?? 1), numRuns: count * scale, unbiased: true, endOnFailure: true };
}
export const TIMEOUT = { timeout: 180_000 * Number(process.env.PROPERTY_SCALE ?? 1) };

export type Files = Record<string, string>;

const REDIS = `import { redis } from './redis';`;
const SEND = (client: string): string => `{\n  return ${client}.set(key, '1');\n}`;

/** Ways in which the client gets to the function that sends. The wiring exports `put`, and `path` leads from it to that function. */
const SUPPLIES = {
  import: {
    path: '',
    store: `${REDIS}\nexport function put(key) ${SEND('redis')}`,
    wiring: `export * from './store';`,
  },
  parameter: {
    path: '',
    store: `exports.write = function (conn, key) ${SEND('conn')};`,
    wiring: `${REDIS}\nimport { write } from './store';\nexport function put(key) {\n  return write(redis, key);\n}`,
  },
  constructor: {
    path: '.remember',
    store: `export class Store {\nconstructor(conn) {\n  this.conn = conn;\n}\nremember(key) ${SEND('this.conn')}\n}`,
    wiring: `${REDIS}\nimport { Store } from './store';\nexport const put = new Store(redis);`,
  },
  option: {
    path: '.remember',
    store: `module.exports = function ({ conn }) {\nreturn { remember(key) ${SEND('conn')} };\n};`,
    wiring: `${REDIS}\nimport create from './store';\nexport const put = create({ conn: redis });`,
  },
  setter: {
    path: '',
    store: `let held;\nexports.use = (conn) => {\n  held = conn;\n};\nexports.put = (key) => ${SEND('held')};`,
    wiring: `${REDIS}\nimport { use } from './store';\nuse(redis);\nexport { put } from './store';`,
  },
  'third file': {
    path: '.remember',
    store: `class Store {\nremember(key) ${SEND('this.conn')}\n}\nexport const put = new Store();`,
    wiring: `${REDIS}\nimport { put } from './store';\nexport function start() {\n  put.conn = redis;\n}\nexport { put };`,
  },
};

type Layer = (from: string, path: string) => { text: string; path: string };

const taking = (from: string): string => `import { put as inner } from './${from}';`;
const requiring = (from: string): string => `const { put: inner } = require('./${from}');`;
const body = (path: string): string => `{\n  return inner${path}(key);\n}`;

/** Ways to wrap, hold or pass on the `put` of the module before. None names Redis. */
const LAYERS = {
  function: (from, path) => ({ text: `${taking(from)}\nexport function put(key: string) ${body(path)}`, path: '' }),
  method: (from, path) => ({
    text: `${taking(from)}\nclass Cache {\nremember(key: string) ${body(path)}\n}\nexport const put = new Cache();`,
    path: '.remember',
  }),
  literal: (from, path) => ({
    text: `${taking(from)}\nexport const put = { set: (key: string) => ${body(path)} };`,
    path: '.set',
  }),
  exports: (from, path) => ({ text: `${requiring(from)}\nexports.put = (key) => ${body(path)};`, path: '' }),
  'module.exports': (from, path) => ({
    text: `${requiring(from)}\nfunction remember(key) ${body(path)}\nmodule.exports = { put: { remember } };`,
    path: '.remember',
  }),
  barrel: (from, path) => ({ text: `export * from './${from}';`, path }),
  'holding literal': (from, path) => ({
    text: `${taking(from)}\nexport const put = { cache: inner };`,
    path: `.cache${path}`,
  }),
  'holding class': (from, path) => ({
    text: `${taking(from)}\nclass Holder {\n  part = inner;\n}\nexport const put = new Holder();`,
    path: `.part${path}`,
  }),
} satisfies Record<string, Layer>;

export interface Application {
  supply: keyof typeof SUPPLIES;
  layers: (keyof typeof LAYERS)[];
  /** How many commands a wrapper sends before its EXPIRE. */
  commands: number;
  /** How many calls pass the client to one function, and whether one more passes a `Map`. */
  callers: number;
  hasRival: boolean;
}

const oneOf = <T extends object>(table: T) => fc.constantFrom(...(Object.keys(table) as (keyof T)[]));

export const applications: fc.Arbitrary<Application> = fc.record({
  supply: oneOf(SUPPLIES),
  layers: fc.array(oneOf(LAYERS), { maxLength: 8, size: 'max' }),
  commands: fc.constantFrom(1, 2, 3, 45),
  callers: fc.constantFrom(1, 2, 3, 210),
  hasRival: fc.boolean(),
});

/** In one folder. `shop:banner` never expires, `shop:session` always does, and `shop:queue` is both a list and a set. */
export function filesOf({ supply, layers, commands, callers, hasRival }: Application): Files {
  const { store, wiring } = SUPPLIES[supply];
  const files: Files = { 'redis.ts': CLIENT_MODULE, 'store.js': store, 'layer0.ts': wiring };
  let { path } = SUPPLIES[supply];
  for (const [at, layer] of layers.entries()) {
    const made = LAYERS[layer](`layer${at}`, path);
    files[`layer${at + 1}.ts`] = made.text;
    path = made.path;
  }
  const fields = Array.from({ length: commands }, (_, at) => `  await redis.hset(key, 'field${at}', '1');\n`).join('');
  const wiping = `${REDIS}\nimport { wipe } from './wipe';\n`;
  return {
    ...files,
    'main.ts': `${taking(`layer${layers.length}`)}\nexport function show() {\n  return inner${path}('shop:banner');\n}`,
    'names.ts': `export const TTL = 60;\nexport function sessionKey() {\n  return 'shop:session';\n}`,
    'session.ts': `${REDIS}\nimport { TTL } from './names';\nexport async function save(key: string) {\n${fields}  await redis.expire(key, TTL);\n}`,
    'login.ts': `import { sessionKey } from './names';\nimport { save } from './session';\nsave(sessionKey());`,
    'wipe.js': `export async function wipe(db) {\n  await db.flushdb();\n}`,
    'callers.js': wiping + 'wipe(redis);\n'.repeat(callers),
    'rival.js': `${wiping}wipe(${hasRival ? 'new Map()' : 'redis'});`,
    'list.ts': `${REDIS}\nexport const add = () => redis.lpush('shop:queue', '1');`,
    'set.ts': `${REDIS}\nexport const add = () => redis.sadd('shop:queue', '1');`,
  };
}

/** Files that use the names of an application's members and exports, for things of their own. */
export function unrelatedFiles(count: number): Files {
  const other = `export const put = { conn: new Map(), part: { cache: { remember: (key) => key, set: (key) => key } } };\nexport const wipe = (db) => db;`;
  const user = (at: number): string =>
    `import { put, wipe } from './other';\nput.part.cache.${at % 4 ? 'remember' : 'set'}('other:${at}');\nput.conn = wipe(new Map());`;
  return {
    'other.js': other,
    ...Object.fromEntries(Array.from({ length: count }, (_, at) => [`other${at}.js`, user(at)])),
  };
}
