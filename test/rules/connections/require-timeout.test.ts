import { IOREDIS } from '../../support/clients';
import { testRule } from '../../support/rule-harness';

const io = (code: string) => `import Redis from 'ioredis';\n${code}`;
const nr = (code: string) => `import { createClient, createCluster } from 'redis';\n${code}`;
const upstash = (code: string) => `import { Redis } from '@upstash/redis';\n${code}`;

testRule('require-timeout', {
  isAboutClients: true,
  hits: {
    'a URL alone': {
      clients: IOREDIS,
      code: io(`export const redis = «new Redis»(process.env.REDIS_URL!);`),
      fixed: `new Redis(process.env.REDIS_URL!, { commandTimeout: 500 })`,
      manual: true,
    },
    'no arguments': { code: io(`const redis = «new Redis»();`), fixed: `new Redis({ commandTimeout: 500 })` },
    'a URL in a parameter': {
      code: io(`export const open = (address: string) => «new Redis»(address);`),
      fixed: `new Redis(address, { commandTimeout: 500 })`,
    },
    'shared options': {
      code: io(`const options = { port: 7000 };\nconst redis = «new Redis»(options);`),
      fixed: `new Redis({ ...options, commandTimeout: 500 })`,
    },
    'unlimited retries on a client that stays here': {
      code: io(`const redis = «new Redis»({ maxRetriesPerRequest: null });\nredis.get('a:b');`),
      fixed: `null, commandTimeout: 500 }`,
    },
    'a cluster': {
      code: io(`const redis = «new Redis.Cluster»([], { redisOptions: { password: 'x' } });`),
      fixed: `{ redisOptions: { password: 'x', commandTimeout: 500 } }`,
    },
    'node-redis 5': {
      clients: ['redis5'],
      code: nr(`const redis = «createClient»({ url: process.env.REDIS_URL });`),
      fixed: `REDIS_URL, commandOptions: { timeout: 500 } })`,
    },
    'a node-redis 5 cluster': {
      clients: ['redis5'],
      code: nr(`const redis = «createCluster»({ rootNodes: [] });`),
      fixed: `[], commandOptions: { timeout: 500 } })`,
    },
    Upstash: {
      code: upstash(`const redis = Redis.«fromEnv»();`),
      fixed: `fromEnv({ signal: () => AbortSignal.timeout(500) })`,
    },
  },
  quiet: {
    'a timeout': io(`const redis = new Redis({ commandTimeout: 200 });\nconst copy = redis.duplicate();`),
    'options that are not visible': io(`export const open = (options) => new Redis(options);`),
    'options that are parsed from a URL': io(`export const open = (url) => new Redis(parseRedisUrl(url));`),
    'a spread that is not visible': io(`export const open = (more) => new Redis({ port: 1, ...more });`),
    'a client that the file blocks on': io(`const redis = new Redis();\nredis.blpop('a:b', 0);`),
    'a client whose duplicate blocks': io(
      `const redis = new Redis();\nredis.duplicate().xread('BLOCK', 0, 'STREAMS', 'a:b', '$');`,
    ),
    'an exported worker connection': io(`export const connection = new Redis({ maxRetriesPerRequest: null });`),
    'a worker connection that is passed on': io(
      `const connection = new Redis({ maxRetriesPerRequest: null });\nnew Worker('mail', send, { connection });`,
    ),
    'a returned worker connection': io(`function open() { return new Redis({ maxRetriesPerRequest: null }); }`),
    'versions with no timeout, or one by default': {
      clients: ['redis3', 'redis4', 'redis6'],
      code: nr(`createClient();`),
    },
    'no offline queue': { clients: ['redis5'], code: nr(`createClient({ disableOfflineQueue: true });`) },
    'no offline queue on a cluster': {
      clients: ['redis5'],
      code: nr(`createCluster({ rootNodes: [], defaults: { disableOfflineQueue: true } });`),
    },
    'a signal': upstash(`Redis.fromEnv({ signal: () => AbortSignal.timeout(900) });`),
  },
});
