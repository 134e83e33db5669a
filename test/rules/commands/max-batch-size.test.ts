import { IOREDIS, NODE_REDIS, UPSTASH } from '../../support/clients';
import { testRule } from '../../support/rule-harness';
import { CHUNKED_LISTS } from './chunked-lists';

const withKeys = (body: string) => `export const run = (keys: string[]) => ${body};`;
const many = (count: number) => Array.from({ length: count }, (_, index) => `'a:${index}'`).join(', ');

testRule('max-batch-size', {
  hits: {
    'arguments on their own lines': {
      code: `export const add = (ids: string[]) => redis.«sadd»(\n  'shop:ids',\n  ...ids,\n);`,
      fixed: `saddInChunks(\n  redis,\n  'shop:ids',\n  ids,\n);`,
    },
    'a variadic wrapper, with no fix': {
      file: 'sample.js',
      code: `export const del = (...keys) => redis.«del»(...keys);`,
    },
    'a push, which must stay whole': {
      code: withKeys(`redis.«rpush»('a:b', ...keys)`),
      fixed: `rpushInChunks(`,
      manual: true,
    },
    'a read that a delete overtakes': {
      code: withKeys(`Promise.all([redis.«mget»(keys), redis.del('a:b')])`),
      fixed: `mgetInChunks(`,
      manual: true,
    },
    'a spread cast': {
      code: withKeys(`redis.«del»(...(keys as [string]))`),
      fixed: `delInChunks(redis, keys as [string])`,
      manual: true,
    },
    'a list that a counted loop fills': {
      code: `const keys: string[] = [];\nfor (let n = 0; n < 500; n++) keys.push('a:' + n);\nexport const run = () => redis.«del»(keys);`,
      message: /500 elements/,
      fixed: `delInChunks(redis, keys)`,
    },
    'a hash that is made from a list': withKeys(`redis.«hset»('a:b', Object.fromEntries(keys.map((key) => [key, 1])))`),
    'a spread list': {
      clients: [...IOREDIS, ...UPSTASH],
      code: withKeys(`redis.«mget»(...keys)`),
      fixed: `mgetInChunks(redis, keys)`,
      severity: 'info',
      safe: false,
    },
    'a mapped list': {
      clients: NODE_REDIS,
      code: withKeys(
        `[redis.«mGet»(keys.map((id) => 'a:' + id)), redis.«del»(keys), redis.«sAdd»('a:b', keys), redis.«rPush»('a:c', keys), redis.«hmGet»('a:d', keys)]`,
      ),
      fixed: `mGetInChunks(redis, keys.map(`,
    },
    'deletes and members': {
      clients: [...IOREDIS, ...UPSTASH],
      code: withKeys(
        `[redis.«unlink»(...keys), redis.«srem»('a:b', ...keys), redis.«lpush»('a:c', ...keys), redis.«hdel»('a:d', ...keys)]`,
      ),
      fixed: `unlinkInChunks(redis, keys)`,
    },
    'a type argument': {
      clients: UPSTASH,
      code: withKeys(`redis.«mget»<number[]>(keys)`),
      fixed: `mgetInChunks<number[]>(redis, keys)`,
    },
    'a whole reply': {
      code: `const keys = await redis.smembers('a:b');\nif (keys.length > 0) await redis.«del»(keys);`,
      fixed: `delInChunks(redis, keys)`,
    },
    'a record': {
      clients: [...IOREDIS, ...UPSTASH],
      code: `export const run = (values: Record<string, string>) => redis.«mset»(values);`,
      fixed: `msetInChunks(redis, values)`,
    },
    'a record on node-redis': {
      clients: NODE_REDIS,
      code: `export const run = (values: Record<string, string>) => redis.«mSet»(values);`,
      fixed: `mSetInChunks(redis, values)`,
    },
    'every page of a scan': {
      code: `const all: string[] = [];\nfor await (const found of redis.scanStream()) all.push(...found);\nif (all.length) await redis.«del»(all);`,
      fixed: `delInChunks(redis, all)`,
    },
    'a wrapper of the same name': {
      code: `export class Cache {\n  del(keys: string[]) {\n    return redis.«del»(keys);\n  }\n}`,
      fixed: `delInChunks(redis, keys)`,
    },
    'a known count': {
      code: `await redis.«del»(Array.from({ length: 500 }, (_, n) => 'a:' + n));`,
      message: /500 elements/,
      fixed: `delInChunks(`,
    },
    'a configured limit': {
      code: `await redis.«del»([${many(11)}]);`,
      config: { limits: { maxBatchSize: 10 } },
      fixed: `at += 10)`,
    },
    JavaScript: {
      file: 'sample.js',
      code: `export const run = (keys) => redis.«mget»(keys);`,
      fixed: `function mgetInChunks(client, items) {`,
    },
    'many arguments, with no fix': `await redis.«del»(${many(101)});`,
    'a pipeline, with no fix': withKeys(`redis.pipeline().«del»(...keys).exec()`),
    'a raw command, with no fix': { clients: ['redis5'], code: withKeys(`redis.«sendCommand»(['DEL', ...keys])`) },
    'MSETNX, which must stay whole': withKeys(`redis.«msetnx»(...keys)`),
    'a named callback, with no fix': `export const run = (keys: string[], done) => redis.«mget»(keys, done);`,
  },
  quiet: {
    'a short counted loop': `const keys = [];\nfor (let n = 0; n < 50; n++) keys.push('a:' + n);\nawait redis.del(keys);`,
    'a buffer in a counted loop': `let keys = [];\nfor (let n = 0; n < 500; n++) {\nkeys.push('a:' + n);\nif (keys.length === 50) { await redis.del(keys); keys = []; }\n}`,
    ...CHUNKED_LISTS,
    'one key': {
      clients: [...IOREDIS, ...NODE_REDIS, ...UPSTASH],
      code: `export const run = (key) => redis.del(key);`,
    },
    'a key or a list': `export const run = (key: string | string[]) => redis.del(key);`,
    'exactly the limit': `await redis.del(${many(100)});`,
    'as many pairs as the limit': `await redis.mset(${many(200)});`,
    'a short constant': {
      clients: NODE_REDIS,
      code: `const KINDS = ['a', 'b'];\nawait redis.mGet(KINDS.map((kind) => 'a:' + kind));`,
    },
    'a few pushed keys': `const keys = ['a:b'];\nif (process.env.ALL) keys.push('a:c');\nawait redis.del(keys);`,
    'a checked length': `export function run(keys: string[]) {\n  if (keys.length > 100) throw new Error();\n  return redis.mget(keys);\n}`,
    'a page of a list': {
      clients: [...IOREDIS, ...UPSTASH],
      code: `await redis.mget(await redis.lrange('a:b', 0, 19));`,
    },
    'a page of node-redis': {
      clients: NODE_REDIS,
      code: `const reply = await redis.scan('0');\nawait redis.del(reply.keys);`,
    },
    'a limited query': `const rows = await db.user.findMany({ take: 20 });\nawait redis.mget(rows.map((row) => row.key));`,
    'a record in a hash': `export const run = (user: Record<string, string>) => redis.hset('a:b', user);`,
    'an array that Upstash stores as one value': { clients: UPSTASH, code: withKeys(`redis.lpush('a:b', keys)`) },
  },
});
