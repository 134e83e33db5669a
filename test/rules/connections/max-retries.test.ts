import { IOREDIS, MODERN } from '../../support/clients';
import { testRule } from '../../support/rule-harness';

const io = (code: string) => `import Redis from 'ioredis';\n${code}`;
const upstash = (code: string) => `import { Redis } from '@upstash/redis';\n${code}`;
const strict = { preset: 'strict' };
const retried = (code: string) => `
  export async function attempt(key: string) {
    for (let tries = 0; tries < 3; tries++) {
      try {
        ${code}
      } catch (error) {
        if (tries === 2) throw error;
      }
    }
  }`;

testRule('max-retries', {
  isAboutClients: true,
  hits: {
    'a high number': {
      clients: IOREDIS,
      code: io(`export const redis = new Redis({ «maxRetriesPerRequest»: 10 });`),
      fixed: `{ maxRetriesPerRequest: 3 }`,
      manual: true,
    },
    'no limit': {
      code: io(`const redis = new Redis({ «maxRetriesPerRequest»: null });\nredis.get('a:b');`),
      message: /without limit/,
      fixed: `{ maxRetriesPerRequest: 3 }`,
    },
    'shared options, which the fix leaves alone': {
      code: io(`export const options = { maxRetriesPerRequest: null };\nconst redis = «new Redis»(options);`),
      fixed: `new Redis({ ...options, maxRetriesPerRequest: 3 })`,
    },
    'the default, under strict': { config: strict, code: io(`«new Redis»();`), fixed: `{ maxRetriesPerRequest: 3 }` },
    Upstash: { code: upstash(`Redis.fromEnv({ retry: { «retries»: 8 } });`), fixed: `{ retry: { retries: 3 } }` },
    "Upstash's default": { config: strict, code: upstash(`Redis.«fromEnv»();`), fixed: `({ retry: { retries: 3 } })` },
    'a retry loop': { clients: MODERN, code: retried(`return await redis.«incr»(key);`) },
    'a loop that ends by a flag': `
      let isSaved = false;
      while (!isSaved) {
        try {
          await redis.«hset»('a:b', 'c', 1);
          isSaved = true;
        } catch {}
      }`,
    'a retry helper': `pRetry(() => redis.«lpush»('a:b', 'c'));`,
  },
  quiet: {
    'three retries': io(`new Redis({ maxRetriesPerRequest: 3 });`),
    'a higher limit': { config: { limits: { maxRetries: 10 } }, code: io(`new Redis({ maxRetriesPerRequest: 10 });`) },
    'the default': io(`new Redis();`),
    'a worker connection': { config: strict, code: io(`export default new Redis({ maxRetriesPerRequest: null });`) },
    'a worker connection in a field': io(`
      class Jobs {
        private connection = new Redis({ maxRetriesPerRequest: null });
        start() { return new Worker('mail', send, { connection: this.connection }); }
      }`),
    'retries switched off': { config: strict, code: upstash(`Redis.fromEnv({ retry: false });`) },
    'a retried read': retried(`return await redis.get(key);`),
    'a retried delete': retried(`return await redis.del(key);`),
    'a lock': retried(`return await redis.set(key, 'me', 'PX', 500, 'NX');`),
    'an optimistic transaction': retried(`await redis.watch(key); return await redis.multi().incr(key).exec();`),
    'a loop that goes on after success': retried(`await redis.incr(key);`),
    'a loop over keys': `for (const key of keys) { try { await redis.incr(key); break; } catch {} }`,
  },
});
