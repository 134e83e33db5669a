import { IOREDIS, UPSTASH } from '../../support/clients';
import { testRule } from '../../support/rule-harness';

testRule('no-flush', {
  hits: {
    FLUSHALL: {
      clients: IOREDIS,
      code: `await redis.«flushall»();`,
      fixed: `flushall('ASYNC')`,
      severity: 'error',
      safe: true,
    },
    'node-redis': { clients: ['redis5', 'redis6'], code: `await redis.«flushDb»();`, fixed: `flushDb('ASYNC')` },
    'node-redis 4': {
      clients: ['redis4'],
      code: `await redis.«flushDb»();`,
      fixed: `flushDb(RedisFlushModes.ASYNC)`,
      safe: false,
    },
    'node-redis 4 with only its type imported, with no fix': {
      clients: ['redis4'],
      code: `import type { RedisClientType } from 'redis';\nexport const clear = (redis: RedisClientType) => redis.«flushAll»();`,
    },
    'Upstash FLUSHDB': { clients: UPSTASH, code: `await redis.«flushdb»();`, fixed: `flushdb({ async: true })` },
    'Upstash FLUSHALL': { clients: UPSTASH, code: `await redis.«flushall»();`, fixed: `flushall([{ async: true }])` },
    'a pipeline': { code: `await redis.pipeline().«flushdb»().exec();`, fixed: `flushdb('ASYNC').exec()` },
    'a raw command': { code: `await redis.«call»('FLUSHDB');`, fixed: `call('FLUSHDB', 'ASYNC')` },
    'a raw array': {
      clients: ['redis5'],
      code: `await redis.«sendCommand»(['FLUSHDB']);`,
      fixed: `['FLUSHDB', 'ASYNC']`,
    },
    'a callback': { code: `redis.«flushdb»(() => {});`, fixed: `flushdb('ASYNC', () => {})` },
    ASYNC: { code: `await redis.«flushdb»('ASYNC');`, severity: 'warning' },
    'the ASYNC of an enum': {
      clients: ['redis4'],
      code: `await redis.«flushDb»(RedisFlushModes.ASYNC);`,
      severity: 'warning',
    },
    'an option that Upstash ignores': {
      clients: ['upstash'],
      code: `await redis.«flushall»({ async: true });`,
      severity: 'error',
    },
    'SYNC, with no fix': { code: `await redis.«flushdb»('SYNC');`, severity: 'error' },
    'an old server, with no fix': { code: `await redis.«flushdb»();`, config: { redis: { version: '3.2' } } },
    'node-redis 3, with no fix': { clients: ['redis3'], code: `redis.«flushdb»();` },
  },
  quiet: {
    'a test file': { file: 'sample.test.ts', code: `await redis.flushall();` },
    'another cache': { code: `import NodeCache from 'node-cache';\nnew NodeCache().flushAll();`, hasNoCall: true },
    'a wrapper': { code: `class Cache { flushdb() {} }\nnew Cache().flushdb();`, hasNoCall: true },
    'an untyped parameter': { code: `export const clear = (client) => client.flushall();`, hasNoCall: true },
    'SCRIPT FLUSH': { clients: IOREDIS, code: `await redis.script('FLUSH');` },
    'the word as a value': {
      clients: [...IOREDIS, ...UPSTASH],
      code: `await redis.publish('shop:admin', 'FLUSHALL');`,
    },
    'a comment': { code: `// await redis.flushall();`, hasNoCall: true },
  },
});
