import { IOREDIS, NODE_REDIS } from '../../support/clients';
import { testRule } from '../../support/rule-harness';

const io = (code: string) => `import Redis from 'ioredis';\n${code}`;
const nr = (code: string) => ({
  clients: NODE_REDIS,
  code: `import { createClient, createCluster } from 'redis';\n${code}`,
});
const LISTENER = String.raw`.on('error', (error: Error) => console.error('Redis connection error:', /^[\w .:-]*/.exec(error.message)?.[0]))`;

testRule('require-error-listener', {
  isAboutClients: true,
  hits: {
    'a client beside one that another file listens to': {
      clients: ['redis5'],
      code: `import { createClient } from 'redis';\nexport const feed = «createClient»();\nawait feed.connect();`,
      files: { 'other.ts': `import { createClient } from 'redis';\ncreateClient().on('error', console.error);` },
      fixed: `feed.on('error'`,
    },
    'a module': {
      ...nr(`export const redis = «createClient»();\nredis.on('ready', console.log);\nawait redis.connect();`),
      fixed: `createClient();\nredis${LISTENER};`,
      safe: false,
      manual: false,
      severity: 'warning',
    },
    "a variable with the client's type": {
      clients: NODE_REDIS,
      code: `import { createClient, type RedisClientType } from 'redis';\nconst redis: RedisClientType = «createClient»();\nawait redis.connect();`,
      fixed: `createClient();\nredis${LISTENER};`,
    },
    'a module that is loaded on demand': {
      clients: ['redis5'],
      code: `import { createClient } from 'redis';\nexport const redis = await «createClient»().connect();`,
      files: {
        'cache.ts': `export { redis } from './sample';`,
        'main.ts': `export const cache = await import('./cache').catch(() => undefined);`,
      },
      fixed: LISTENER,
      manual: true,
    },
    'a chain': {
      ...nr(`export const open = () => «createClient»().connect();`),
      fixed: `createClient()${LISTENER}.connect()`,
      manual: true,
    },
    'a connected client in a variable': {
      ...nr(`export const redis = await «createClient»().connect();`),
      fixed: `createClient()${LISTENER}.connect()`,
      safe: false,
      manual: false,
    },
    'a connect that may run again': {
      ...nr(`const redis = «createClient»();\nexport async function open() {\n  await redis.connect();\n}`),
      fixed: `createClient();\nredis${LISTENER};`,
      manual: true,
    },
    'a script that closes its client': {
      ...nr(
        `async function main() {\n  const redis = «createClient»();\n  await redis.connect();\n  await redis.quit();\n}\nawait main();`,
      ),
      fixed: LISTENER,
      manual: true,
    },
    'a service that closes it at shutdown': {
      ...nr(`const redis = «createClient»();\nawait redis.connect();\nprocess.on('SIGTERM', () => redis.quit());`),
      fixed: LISTENER,
      manual: false,
    },
    'a cluster': { ...nr(`await «createCluster»({ rootNodes: [] }).connect();`), fixed: LISTENER },
    'a field': {
      ...nr(`export class Cache { private redis = «createClient»(); start() { return this.redis.connect(); } }`),
      fixed: LISTENER,
    },
    'a duplicate, which copies no listener': {
      clients: NODE_REDIS,
      code: `const copy = redis.«duplicate»();\nawait copy.connect();\nconsole.log(copy);`,
      fixed: `copy${LISTENER}`,
    },
    'node-redis 3': { ...nr(`export const redis = «createClient»();`), clients: ['redis3'] },
    ioredis: {
      clients: IOREDIS,
      code: io(`export const redis = «new Redis»();`),
      severity: 'hint',
      fixed: LISTENER,
      safe: false,
      manual: false,
    },
    'a client that is only bound to its commands': {
      clients: ['redis3'],
      file: 'sample.js',
      code: `const redis = require('redis');\nconst { promisify } = require('util');\nconst client = redis.«createClient»();\nexports.read = promisify(client.get).bind(client);`,
    },
  },
  quiet: {
    'a client that is bound to a function which may listen': {
      clients: ['redis3'],
      code: `import { createClient } from 'redis';\nimport { watch } from 'health';\nconst client = createClient();\nwatch.bind(client)();`,
    },
    'a listener that another file adds through a cast': {
      clients: ['redis5'],
      code: `import { createClient } from 'redis';\nexport async function open() {\n  const feed = createClient();\n  await feed.connect();\n  return { feed };\n}`,
      files: {
        'hear.ts': `import type { RedisClientType } from 'redis';\nexport const hear = (feed: RedisClientType) => (feed as unknown as NodeJS.EventEmitter).on('error', console.error);`,
      },
    },
    'a listener': nr(`const redis = createClient();\nawait redis.connect();\nredis.on('error', log);`),
    'a listener in a chain': nr(`const redis = await createClient().on('ready', log).on('error', log).connect();`),
    'a listener in another method': nr(`
      class Cache {
        constructor() { this.redis = createClient(); this.listen(); }
        listen() { this.redis?.on('error', log); }
        start() { return this.redis.connect(); }
      }`),
    'a helper that listens': nr(
      `function watch(client) { client.on('error', log); }\nconst redis = createClient();\nwatch(redis);\nredis.connect();`,
    ),
    'unseen code that gets it first': nr(`const redis = createClient();\ninstrument(redis);\nawait redis.connect();`),
    'a client that is connected elsewhere': nr(`export const redis = createClient();`),
    'events in a loop': nr(
      `const redis = createClient();\nfor (const name of events) redis.on(name, log);\nredis.connect();`,
    ),
    "a factory's caller that listens": io(`const open = () => new Redis();\nopen().on('error', log);`),
    'an ioredis client that is passed on': io(`new Queue('mail', { connection: new Redis() });`),
    Upstash: `import { Redis } from '@upstash/redis';\nexport const redis = Redis.fromEnv();`,
  },
});
