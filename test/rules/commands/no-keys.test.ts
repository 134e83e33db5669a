import { IOREDIS, MODERN, NODE_REDIS } from '../../support/clients';
import { testRule } from '../../support/rule-harness';

testRule('no-keys', {
  hits: {
    'an awaited call': {
      clients: MODERN,
      code: `export const all: string[] = await redis.«keys»('shop:*');`,
      fixed: `await scanKeys(redis, 'shop:*');`,
      title: /^Replace KEYS with SCAN$/,
      safe: false,
      manual: false,
      severity: 'error',
    },
    'a chained call': {
      code: `export const size = (p: string) => redis.«keys»(p).then((keys) => keys.length);`,
      fixed: `scanKeys(redis, p).then((keys) => keys.length)`,
    },
    'declared text in JavaScript': {
      clients: MODERN,
      file: 'sample.js',
      code: `/** @param {string} pattern */\nexport async function all(pattern) {\n  const keys = await redis.«keys»(pattern);\n  await redis.del(keys[0]);\n}`,
      fixed: `scanKeys(redis, pattern)`,
      safe: false,
      manual: false,
    },
    'an untyped pattern': {
      code: `export const all = (pattern: any) => redis.«keys»(pattern);`,
      fixed: `scanKeys(redis, pattern)`,
      safe: false,
      manual: false,
    },
    'a pattern that may be binary, with no fix': {
      clients: ['redis5'],
      code: `export const all = (pattern: string | Buffer) => redis.«keys»(pattern);`,
    },
    'reads side by side': {
      code: `await Promise.all([redis.«keys»('a:*'), redis.get('a:b')]);\nawait Promise.all(['a', 'b'].map((id) => redis.«keys»(id + ':*')));`,
      fixed: `scanKeys(redis, 'a:*')`,
      safe: false,
      manual: false,
    },
    ...Object.fromEntries(
      Object.entries({
        'a delete beside it': `await Promise.all([redis.«keys»('a:*'), redis.del('a:b')]);`,
        'a delete before its await': `const found = redis.«keys»('a:*');\nawait redis.del('a:b');\nawait found;`,
        'a quit after it': `redis.«keys»('a:*').then(console.log);\nredis.quit();`,
        'a finally block': `export function all() {\n  try {\n    return redis.«keys»('a:*');\n  } finally {\n    redis.quit();\n  }\n}`,
        'a delete in its caller': `const all = async () => await redis.«keys»('a:*');\nawait Promise.all([all(), redis.del('a:b')]);`,
      }).map(([name, code]) => [
        `a KEYS that is overtaken by ${name}`,
        { code, fixed: 'scanKeys(redis', manual: true },
      ]),
    ),
    'an open MULTI, with no fix': `await redis.call('MULTI');\nawait redis.«keys»('a:*');\nawait redis.call('EXEC');`,
    'a helper that takes any pattern': {
      code: `export const all = () => redis.«keys»('a:*');\nexport async function scanKeys(client: Redis, pattern: string) {\n  return (await client.scan('0', 'MATCH', pattern))[1];\n}`,
      fixed: `scanKeys2(redis, 'a:*')`,
    },
    'a count of every key': {
      clients: MODERN,
      code: `export const size: number = (await redis.«keys»('*')).length;`,
      fixed: `size: number = await redis.db`,
      title: /DBSIZE/,
      safe: false,
      manual: false,
    },
    'a variable that is only counted': {
      code: `const keys = await redis.«keys»('*');\nconsole.log(keys.length);`,
      fixed: `const keyCount = await redis.dbsize();\nconsole.log(keyCount);`,
    },
    'a count in a callback': {
      code: `export const size = () => redis.«keys»('*').then((keys) => keys.length);`,
      fixed: `() => redis.dbsize();`,
    },
    'a variable that is counted and read': {
      code: `const keys = await redis.«keys»('*');\nconsole.log(keys.length, keys);`,
      fixed: `scanKeys(redis, '*')`,
    },
    'a count on a cluster': {
      code: `import { Cluster } from 'ioredis';\nexport const size = (await new Cluster([]).«keys»('*')).length;`,
      fixed: `scanClusterKeys(`,
    },
    'a call with comments in it': {
      code: `
        export const all = redis // the shared client
          .«keys»(/* everything */ '*');`,
      fixed: `scanKeys(redis, // the shared client\n  /* everything */ '*');`,
    },
    'an argument on its own line': {
      code: `export const all = await redis.«keys»(\n  'shop:*',\n);`,
      fixed: `await scanKeys(\n  redis,\n  'shop:*',\n);`,
    },
    'an optional client': {
      code: `export const all = async (client?: Redis) => (await client?.«keys»('*')) ?? [];`,
      fixed: `(await (client ? scanKeys(client, '*') : undefined)) ?? []`,
    },
    'a subclass': {
      code: `export class Store extends Redis { all() { return super.«keys»('*'); } }`,
      fixed: `return scanKeys(this, '*');`,
    },
    'a taken name': {
      code: `export const all = (scanKeys: string) => redis.«keys»(scanKeys);`,
      fixed: `scanKeys2(redis, scanKeys)`,
    },
    'tabs, double quotes and no semicolons': {
      code: `import Redis from "ioredis"\n\nexport function all(redis: Redis) {\n\treturn redis.«keys»("*")\n}\n`,
      fixed: `\tlet cursor = "0"\n\tdo {\n\t\tconst [next, page] = await client.scan(cursor, "MATCH", pattern, "COUNT", 1000)\n`,
    },
    'node-redis without semicolons': {
      clients: NODE_REDIS,
      code: `import type { RedisClientType } from 'redis'\nexport const all = (redis: RedisClientType) => redis.«KEYS»('*')\n`,
      fixed: `const keys = new Set<string>()\n`,
    },
    JavaScript: {
      clients: ['ioredis5', 'redis5', 'upstash'],
      file: 'sample.js',
      code: `export const all = () => redis.«keys»('*');`,
      fixed: `async function scanKeys(client, pattern) {`,
    },
    'an ioredis cluster': {
      clients: IOREDIS,
      code: `import { Cluster } from 'ioredis';\nexport const all = (cluster: Cluster) => cluster.«keys»('*');`,
      fixed: `client.nodes?.('master')`,
    },
    'a client or a cluster': {
      clients: IOREDIS,
      code: `import { Cluster, Redis } from 'ioredis';\nexport const all = (redis: Redis | Cluster) => redis.«keys»('*');`,
      fixed: `scanClusterKeys(redis, '*')`,
    },
    'a node-redis cluster': {
      clients: ['redis5', 'redis6'],
      code: `import { createCluster } from 'redis';\nexport const all = createCluster({ rootNodes: [] }).«keys»('*');`,
      fixed: `cluster.nodeClient(master)`,
    },
    'a pool and a sentinel': {
      clients: ['redis5', 'redis6'],
      code: `
        import { createClientPool, createSentinel } from 'redis';
        export const pooled = createClientPool().«keys»('*');
        export const watched = createSentinel({ name: 'main', sentinelRootNodes: [] }).«keys»('*');`,
      fixed: `cursor = page.cursor;`,
    },
    'a pipeline, with no fix': `await redis.pipeline().«keys»('*').exec();`,
    'a raw command': {
      clients: IOREDIS,
      code: `export const all = (await redis.«call»('keys', /* all */ '*')) as string[];`,
      fixed: `(await scanKeys(redis, /* all */ '*')) as string[]`,
    },
    'a raw command in an array': {
      clients: NODE_REDIS,
      code: `export const all = (p: string) => redis.«sendCommand»<string[]>(['KEYS', p]);`,
      fixed: `=> scanKeys(redis, p);`,
    },
    'a raw command with options, with no fix': {
      clients: ['redis4'],
      code: `await redis.«sendCommand»(['KEYS', '*'], { returnBuffers: true });`,
    },
    'a raw command in a constant, with no fix': {
      clients: ['redis5'],
      code: `const command = ['KEYS', '*'];\nawait redis.«sendCommand»(command);`,
    },
    'raw buffers, with no fix': `await redis.«callBuffer»('keys', '*');`,
    'a named callback, with no fix': `export const all = (done) => [redis.«keys»('*', done), redis.«call»('KEYS', ['*'], done)];`,
    'buffers, with no fix': `await redis.«keysBuffer»('*');`,
    'a callback, with no fix': `redis.«keys»('*', (error, keys) => console.log(error, keys));`,
    'a type that hides scan, with no fix': `export const all = (client: Pick<Redis, 'keys'>) => client.«keys»('*');`,
    'node-redis 3, with no fix': { clients: ['redis3'], code: `redis.«keys»('*');` },
  },
  quiet: {
    'Object.keys': { code: `Object.keys(redis.options);`, hasNoCall: true },
    'a Map': { code: `new Map<string, Redis>().keys();`, hasNoCall: true },
    'a Map called redis': { code: `export const all = (redis: Map<string, string>) => redis.keys();`, hasNoCall: true },
    'a client or a Map': {
      code: `export const all = (store: Redis | Map<string, string>) => store instanceof Map && store.keys();`,
      hasNoCall: true,
    },
    'an untyped parameter called redis': { code: `export const all = (redis) => redis.keys('*');`, hasNoCall: true },
    'a wrapper': {
      code: `class Cache { keys(pattern: string) { return [pattern]; } }\nnew Cache().keys('*');`,
      hasNoCall: true,
    },
    'an override': { code: `class Safe extends Redis { keys(): any {} }\nnew Safe().keys();`, hasNoCall: true },
    HKEYS: `await redis.hkeys('shop:stock');`,
    'a reply': `(await redis.smembers('shop:tags')).keys();`,
    'a comment': { code: `// redis.keys('*')`, hasNoCall: true },
    'a test file': { file: 'sample.test.ts', code: `await redis.keys('*');` },
  },
});
