import { IOREDIS, UPSTASH } from '../../support/clients';
import { testRule } from '../../support/rule-harness';

testRule('require-ttl', {
  hits: {
    'positional options': {
      clients: [...IOREDIS, 'redis3'],
      code: `redis.«set»('shop:banner', 'on');`,
      fixed: `redis.set('shop:banner', 'on', 'EX', 3600);`,
      title: /^Add TTL/,
      safe: false,
    },
    'positional NX': {
      clients: [...IOREDIS, 'redis3'],
      code: `redis.«set»('shop:banner', 'on', 'NX');`,
      fixed: `redis.set('shop:banner', 'on', 'EX', 3600, 'NX');`,
    },
    'a callback': {
      clients: ['redis3'],
      code: `redis.«set»('shop:banner', 'on', (error) => console.log(error));`,
      fixed: `'on', 'EX', 3600, (error)`,
    },
    'node-redis 4': { clients: ['redis4'], code: `redis.«set»('shop:banner', 'on');`, fixed: `'on', { EX: 3600 });` },
    'node-redis 5 and 6': {
      clients: ['redis5', 'redis6'],
      code: `redis.«set»('shop:banner', 'on', { condition: 'NX' });`,
      fixed: `{ condition: 'NX', expiration: { type: 'EX', value: 3600 } }`,
    },
    'the older spelling, which it keeps to': {
      clients: ['redis4', 'redis5', 'redis6'],
      code: `redis.«set»('shop:banner', 'on', { NX: true });`,
      fixed: `{ NX: true, EX: 3600 }`,
    },
    Upstash: {
      clients: UPSTASH,
      code: `redis.«set»('shop:banner', 'on', { nx: true });`,
      fixed: `{ nx: true, ex: 3600 }`,
    },
    'options in a constant': {
      clients: ['upstash'],
      code: `const IF_NEW = { nx: true } as const;\nredis.«set»('shop:banner', 'on', IF_NEW);`,
      fixed: `{ ...IF_NEW, ex: 3600 }`,
    },
    'arguments on their own lines': {
      code: `
        await redis.«set»(
          'shop:banner',
          'on', // for now
        );`,
      fixed: `  'on', // for now\n  'EX',\n  3600,\n);`,
    },
    'a configured TTL': {
      config: { defaultTtlSeconds: 90 },
      code: `await redis.multi().«set»('shop:banner', 'on').exec();`,
      fixed: `'on', 'EX', 90)`,
    },
    'a raw command': {
      clients: ['redis4', 'redis5'],
      code: `await redis.«sendCommand»(['SET', 'shop:banner', 'on']);`,
      fixed: `['SET', 'shop:banner', 'on', 'EX', '3600']`,
    },
    'SETNX as a condition': {
      code: `if (await redis.«setnx»('shop:banner', 'on')) console.log('first');`,
      fixed: `redis.set('shop:banner', 'on', 'EX', 3600, 'NX')`,
    },
    'SETNX whose number is used, with no fix': `export const added = (await redis.«setnx»('shop:banner', 'on')) === 1;`,
    'MSET, with no fix': `await redis.«mset»({ 'shop:a': 1, 'shop:b': 2 });`,
    'an expiry on another key': {
      code: `await redis.«set»('shop:a', 'on');\nawait redis.expire('shop:b', 60);`,
      fixed: `'on', 'EX', 3600)`,
    },
    'the sound part of half-typed code': {
      file: 'sample.js',
      code: `export function a() {\n  redis.«mset»('shop:a', 'on');\n}\nexport function b() {\n  redis.set('shop:b', 'on', \n}`,
    },
  },
  quiet: {
    EX: `await redis.set('shop:banner', 'on', 'EX', 60);`,
    'px in lower case': `await redis.set('shop:banner', 'on', 'px', 60);`,
    KEEPTTL: `await redis.set('shop:banner', 'on', 'KEEPTTL');`,
    SETEX: `await redis.setex('shop:banner', 60, 'on');`,
    'spread arguments': `export const put = (...rest: ['EX', number]) => redis.set('shop:banner', 'on', ...rest);`,
    'a spread of everything': `export const put = (...all: [string, string]) => redis.set(...all);`,
    'unknown options': {
      clients: ['redis5', 'upstash'],
      code: `export const put = (o: object) => redis.set('shop:a', 'on', o);`,
    },
    'options that are filled in later': {
      clients: ['redis5'],
      code: `export function put(ttl?: number) {\n  const o = { NX: true };\n  if (ttl) o.EX = ttl;\n  redis.set('shop:a', 'on', o);\n}`,
    },
    'a later EXPIRE': `export async function put(id: string) {\n  await redis.set('a:' + id, 1);\n  await redis.expire(\`a:\${id}\`, 9);\n}`,
    'the other branch of an optional TTL': `
      export function put(key: string, ttl?: number) {
        if (ttl) return redis.set(key, 'on', 'EX', ttl);
        return redis.set(key, 'on');
      }`,
    'a permanent key': {
      config: { persistentKeys: ['shop:config:*'] },
      code: 'export const put = (name: string) => redis.set(`shop:config:${name}`, 1);',
    },
    'a counter': `await redis.incr('shop:visits');`,
    'a Map': `new Map().set('shop:banner', 'on');`,
    'a test file': { file: '__tests__/sample.ts', code: `await redis.set('shop:banner', 'on');` },
  },
});
