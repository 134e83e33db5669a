import { IOREDIS, NODE_REDIS, UPSTASH } from '../../support/clients';
import { testRule } from '../../support/rule-harness';

testRule('no-read-to-count', {
  hits: {
    'a set': {
      clients: [...IOREDIS, ...UPSTASH],
      code: `export const size = async () => (await redis.«smembers»('a:b')).length;`,
      fixed: `scard('a:b')`,
    },
    'a hash': {
      code: `export const size = async () => Object.keys(await redis.«hgetall»('a:b')).length;`,
      fixed: `hlen('a:b')`,
    },
    'a hash whose read has parentheses of its own': {
      code: `export const size = async () => Object.keys((await redis.«hgetall»('a:b'))).length;`,
      fixed: `=> await redis.hlen('a:b');`,
    },
    'a count of fields that is raised to a power, where a bare await would not parse': {
      code: `export const pairs = async () => Object.keys(await redis.«hgetall»('a:b')).length ** 2;`,
    },
    'a length that is raised to a power': {
      code: `export const pairs = async () => (await redis.«smembers»('a:b')).length ** 2;`,
      fixed: `(await redis.scard('a:b')) ** 2`,
    },
    'node-redis': {
      clients: NODE_REDIS,
      code: `export const size = async () => (await redis.«lRange»('a:b', 0, -1)).length;`,
      fixed: `lLen('a:b')`,
    },
  },
  quiet: {
    'elements that are used too': `const all = await redis.smembers('a:b');\nconsole.log(all.length, all[0]);`,
    'one page': `export const size = async () => (await redis.lrange('a:b', 0, 9)).length;`,
  },
});
