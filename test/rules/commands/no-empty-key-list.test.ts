import { IOREDIS, MODERN, NODE_REDIS, UPSTASH } from '../../support/clients';
import { testRule } from '../../support/rule-harness';
import { RUNNERS } from '../replies/runners';
import { CHUNKED_LISTS } from './chunked-lists';
import { helperHits } from './scan-helpers';

const withKeys = (body: string) =>
  `export async function run() {\n  const keys = await redis.keys('a:*');\n  ${body}\n}`;

const throughWrappers = (find: string, many: string, name = 'many') => `
  async function find(key: string) { ${find} }
  async function many(names: string[]) { ${many} }
  export const run = async () => ${name}(await find('a:index'));`;
const FIND = 'return await redis.smembers(key);';
const MANY = 'return redis.mget(names);';

testRule('no-empty-key-list', {
  hits: {
    ...helperHits('await redis.«del»(keys);', 'if (keys.length > 0) await redis.del(keys);'),
    'a finally callback, with no fix': withKeys(`await redis.«del»(keys).finally(() => redis.quit());`),
    'a client that may be missing, with no fix': `export async function run(client?: Redis) {\n  const keys = await client?.keys('a:*');\n  await client?.«del»(keys!);\n}`,
    'a spread reply': {
      clients: [...IOREDIS, ...UPSTASH],
      code: withKeys(`await redis.«del»(...keys);`),
      fixed: `if (keys.length > 0) await redis.del(...keys);`,
      safe: false,
      manual: false,
      severity: 'warning',
    },
    'a reply that is used': {
      clients: NODE_REDIS,
      code: withKeys(`return (await redis.«mGet»(keys.map((key) => key + ':x'))).map((value) => value?.length);`),
      fixed: `(keys.length > 0 ? (await redis.mGet(keys.map((key) => key + ':x'))) : []).map(`,
    },
    'a returned promise': {
      code: withKeys(`return redis.«unlink»(keys);`),
      fixed: `return keys.length > 0 ? redis.unlink(keys) : 0;`,
    },
    'a reply in the call': {
      code: `await redis.«del»(await redis.smembers('a:b'));`,
      fixed: `const keys = await redis.smembers('a:b');\nif (keys.length > 0) await redis.del(keys);`,
    },
    'a branch without braces': {
      code: withKeys(`if (process.env.ALL) await redis.«del»(keys);\n  else console.log();`),
      fixed: `{ if (keys.length > 0) await redis.del(keys); }`,
    },
    'a test that an empty list passes': {
      code: withKeys(`if (!keys) return;\n  await redis.«del»(keys);`),
      fixed: `if (keys.length > 0) await`,
    },
    'a test that does not leave': {
      code: withKeys(`if (keys.length === 0) console.log();\n  await redis.«del»(keys);`),
      fixed: `if (keys.length > 0) await`,
    },
    'a set': { code: withKeys(`const all = new Set(keys);\n  await redis.«del»(...all);`), fixed: `if (all.size > 0)` },
    'a then': {
      code: `redis.keys('a:*').then((keys) => redis.«del»(keys));`,
      fixed: `keys.length > 0 ? redis.del(keys) : Promise.resolve(0)`,
    },
    'a page': {
      code: `let cursor = '0';\ndo {\n  const [next, found] = await redis.scan(cursor);\n  await redis.«del»(found);\n  cursor = next;\n} while (cursor !== '0');`,
      fixed: `if (found.length > 0)`,
    },
    'a page of node-redis': {
      clients: ['redis5'],
      code: `const reply = await redis.scan('0');\nawait redis.«del»(reply.keys);`,
      fixed: `if (reply.keys.length > 0)`,
    },
    'the pages of an iterator': {
      clients: ['redis5', 'redis6'],
      code: `for await (const found of redis.scanIterator()) await redis.«unlink»(found);`,
      fixed: `if (found.length > 0)`,
    },
    'the pages of a stream': {
      code: `redis.scanStream().on('data', (found: string[]) => {\n  redis.«unlink»(found);\n});`,
      fixed: `if (found.length > 0) redis`,
    },
    'collected keys': {
      clients: ['redis4'],
      code: `const all: string[] = [];\nfor await (const key of redis.scanIterator()) all.push(key);\nawait redis.«del»(all);`,
      fixed: `if (all.length > 0)`,
    },
    'a raw command': {
      clients: ['redis5'],
      code: withKeys(`await redis.«sendCommand»(['DEL', ...keys]);`),
      fixed: `if (keys.length > 0)`,
    },
    'a chained transaction, with no fix': withKeys(`await redis.multi().«del»(keys).incr('a:b').exec();`),
    'node-redis 3, with no fix': {
      clients: ['redis3'],
      code: `export const run = (done) => redis.keys('a:*', (error, keys) => redis.«del»(keys, done));`,
    },
    'a wrapper that tests only for a list': throughWrappers(FIND, `if (!names) return []; ${MANY}`, '«many»'),
    'a wrapper that adds a prefix': throughWrappers(
      FIND,
      `return redis.mget(names.map((name) => 'a:' + name));`,
      '«many»',
    ),
    'a reply through a runner': {
      code: `${RUNNERS['a loop of attempts']}export async function clear() {\n  const keys = await attempt(() => redis.smembers('a:b'));\n  await redis.«del»(keys);\n}`,
      fixed: 'keys.length',
    },
  },
  quiet: {
    'a wrapper that tests the length': throughWrappers(FIND, `if (!names.length) return []; ${MANY}`),
    'a wrapper that adds a key': throughWrappers(FIND, `return redis.mget([...names, 'a:b']);`),
    'a wrapper that gives more than the reply': throughWrappers(`return [key, ...(await redis.smembers(key))];`, MANY),
    'a call that is typed never to return': `
      declare function giveUp(): never;
      const keys = await redis.smembers('shop:index:all');
      if (!keys.length) giveUp();
      await redis.del(keys);`,
    'a call that can only throw': `
      const giveUp = () => { throw new Error('empty'); };
      const keys = await redis.smembers('shop:index:all');
      if (!keys.length) giveUp();
      await redis.del(keys);`,
    "a framework's call that never returns": `
      import { notFound } from 'next/navigation';
      import Redis from 'ioredis';
      const redis = new Redis();
      const keys = await redis.smembers('shop:index:all');
      if (!keys.length) notFound();
      await redis.del(keys);`,
    'a helper that refuses an empty list': `
      async function find(client) {
        const keys = await client.keys('a:*');
        if (keys.length === 0) throw new Error('No keys');
        return keys;
      }
      await redis.del(await find(redis));`,
    "a helper that lists a map's keys": `const find = (client, map) => [...map.keys()];\nawait redis.del(find(redis, cache));`,
    ...CHUNKED_LISTS,
    'a test of the length': { clients: MODERN, code: withKeys(`if (keys.length) await redis.del(keys);`) },
    'an early return': withKeys(`if (!keys?.length) return;\n  await redis.mget(keys.map((key) => key + ':x'));`),
    'a conditional expression': withKeys(`return keys.length > 0 ? redis.mget(keys) : [];`),
    'a named count': withKeys(`const { length } = keys;\n  if (length > 0) await redis.del(keys);`),
    'a helper that tests': withKeys(`if (!isEmpty(keys)) await redis.del(keys);`),
    'a test outside a callback': withKeys(`if (keys[0]) await retry(() => redis.del(keys));`),
    'an exit': withKeys(`if (keys.length === 0) process.exit(0);\n  await redis.del(keys);`),
    'a count from Redis': `if (await redis.scard('a:b')) await redis.del(await redis.smembers('a:b'));`,
    'another key beside them': withKeys(
      `await redis.del('a:index', ...keys);\n  await redis.del([...keys, 'a:index']);`,
    ),
    'a pushed key': withKeys(`keys.push('a:index');\n  await redis.del(keys);`),
    'one of the keys': withKeys(`for (const key of keys) await redis.del(key);\n  await redis.del(keys[0]);`),
    'the keys of an iterator': {
      clients: ['redis4', 'vercel'],
      code: `for await (const key of redis.scanIterator()) await redis.del(key);`,
    },
    'a parameter': `export const run = (keys: string[]) => redis.del(keys);`,
    'a single value': `await redis.del(await redis.get('a:b'));`,
  },
});
