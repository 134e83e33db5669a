import { IOREDIS, NODE_REDIS, UPSTASH } from '../../support/clients';
import { testRule } from '../../support/rule-harness';

const STRICT = { preset: 'strict' };

testRule('require-ttl', {
  hits: {
    'positional options': {
      clients: IOREDIS,
      code: `redis.«set»('shop:banner', 'on');`,
      fixed: [
        `redis.set('shop:banner', 'on', 'EX', 3600);`,
        `redis.set('shop:banner', 'on', 'EX', 3600 + Math.floor(Math.random() * 360));`,
      ],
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
    'node-redis 4': {
      clients: ['redis4'],
      code: `redis.«set»('shop:banner', 'on');`,
      fixed: [`'on', { EX: 3600 });`, `'on', { EX: 3600 + Math.floor(Math.random() * 360) });`],
    },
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
      fixed: [
        `  'on', // for now\n  'EX',\n  3600,\n);`,
        `  'on', // for now\n  'EX',\n  3600 + Math.floor(Math.random() * 360),\n);`,
      ],
    },
    'a configured TTL': {
      config: { defaultTtlSeconds: 90 },
      code: `await redis.multi().«set»('shop:banner', 'on').exec();`,
      fixed: [`'on', 'EX', 90)`, `'on', 'EX', 90 + Math.floor(Math.random() * 9))`],
    },
    'a raw command': {
      clients: ['redis4', 'redis5'],
      code: `await redis.«sendCommand»(['SET', 'shop:banner', 'on']);`,
      fixed: [
        `['SET', 'shop:banner', 'on', 'EX', '3600']`,
        `['SET', 'shop:banner', 'on', 'EX', String(3600 + Math.floor(Math.random() * 360))]`,
      ],
    },
    'SETNX as a condition': {
      code: `if (await redis.«setnx»('shop:banner', 'on')) console.log('first');`,
      fixed: `redis.set('shop:banner', 'on', 'EX', 3600, 'NX')`,
    },
    'SETNX that is compared with 1': {
      clients: UPSTASH,
      code: `export const added = (await redis.«setnx»('shop:banner', 'on')) === 1;`,
      fixed: `})) === 'OK';`,
    },
    'SETNX whose number is kept': {
      clients: ['ioredis5', 'upstash'],
      code: `export const added: number = await redis.«setnx»('shop:banner', 'on');`,
      fixed: `export const added: number = addedReply === 'OK' ? 1 : 0;`,
    },
    'a key that is read back, mildly': {
      code: `await redis.«getset»('shop:sync:last-run', 1);`,
      fixed: `'EX', 3600, 'GET')`,
      severity: 'info',
    },
    'the id of something created elsewhere, mildly': {
      code: `export async function open(user: string, createThread: () => Promise<string>) {
        if (await redis.get('shop:thread:' + user)) return;
        const threadId = await createThread();
        await redis.«set»('shop:thread:' + user, threadId);
      }`,
      fixed: [`'EX', 3600)`, 'Math.random()'],
      severity: 'info',
      manual: true,
    },
    'a list, which may be a queue': {
      config: STRICT,
      code: `await redis.«rpush»('shop:events', 1);`,
      fixed: `.expire('shop:events', 3600)`,
      manual: true,
    },
    'a key that changes before the EXPIRE': {
      fixed: `'EX', 3600, 'GET')`,
      code: `export async function put(key: string) {
      await redis.«getset»(key, 1);
      key += ':meta';
      await redis.expire(key, 60);
    }`,
    },
    'a token, with no jitter': {
      code: 'export const put = (id: string) => redis.«set»(`shop:reset-token:${id}`, 1);',
      fixed: `1, 'EX', 3600)`,
    },
    'a lock, with no jitter': {
      code: `export const takeLock = (name: string) => redis.«set»(name, 1);`,
      fixed: `1, 'EX', 3600)`,
    },
    'an EXPIRE in the other branch': {
      fixed: `'EX', 3600, 'GET')`,
      code: `
      export async function put(key: string, isKnown: boolean) {
        if (isKnown) await redis.expire(key, 60);
        else await redis.«getset»(key, 'on');
      }`,
    },
    'a counter under strict': {
      config: STRICT,
      clients: ['ioredis5', 'redis4', 'redis5', 'upstash'],
      code: `export const visits: number = await redis.«incr»('shop:visits');`,
      fixed: `redis.multi().incr('shop:visits').expire('shop:visits', 3600, 'NX').exec()`,
      title: /^Add TTL.*Redis 7\.0\+/,
    },
    'a counter on Redis 6, with no fix': {
      config: { ...STRICT, redis: { version: '6.2' } },
      code: `await redis.«incr»('shop:visits');`,
    },
    'a collection under strict': {
      config: STRICT,
      code: `await redis.«sadd»('shop:tags', 'new');`,
      fixed: `await redis.multi().sadd('shop:tags', 'new').expire('shop:tags', 3600).exec().then(repliesOrThrow);`,
    },
    'a collection in a MULTI': {
      config: STRICT,
      clients: ['redis5'],
      code: `await redis.multi().«hSet»('shop:cart', 'a', 1).exec();`,
      fixed: `.hSet('shop:cart', 'a', 1).expire('shop:cart', 3600).exec()`,
    },
    'a batch whose replies are read, with no fix': {
      config: STRICT,
      code: `export const replies = await redis.multi().«sadd»('shop:tags', 'new').scard('shop:tags').exec();`,
    },
    'GETSET on Redis 6.0, with no fix': {
      config: { redis: { version: '6.0' } },
      code: `await redis.«getset»('shop:a', 1);`,
    },
    GETSET: {
      clients: NODE_REDIS,
      code: `export const old: string | null = await redis.«getSet»('shop:a', 'on');`,
      fixed: `GET: true })`,
      title: /6\.2/,
    },
    'SETNX that is returned': {
      clients: ['ioredis5', 'upstash'],
      code: `export const add = (): Promise<number> => redis.«setnx»('shop:a', 'on');`,
      fixed: `.then((reply) => (reply === 'OK' ? 1 : 0));`,
    },
    'SETNX whose boolean is returned': {
      clients: ['redis4'],
      code: `export const add = (): Promise<boolean> => redis.«setNX»('shop:a', 'on');`,
      fixed: `.then((reply) => reply === 'OK');`,
    },
    MSET: {
      clients: ['ioredis5', 'upstash'],
      code: `export const reply: 'OK' = await redis.«mset»({ 'shop:a': 1, b: 2 });`,
      fixed: `.expire('shop:a', 3600).expire('b', 3600).exec()`,
      manual: true,
    },
    'MSET in a pipeline': {
      code: `await redis.pipeline().«mset»('shop:a', 1, 'shop:b', 2).exec();`,
      fixed: `2).expire('shop:a', 3600).expire('shop:b', 3600).exec();`,
    },
    'MSET of any entries': {
      clients: [...IOREDIS, ...UPSTASH],
      code: `export async function put(all: Record<string, string>) {\n  await redis.«mset»(all);\n}`,
      fixed: `await msetAndExpire(redis.multi(), all, 3600).exec()`,
    },
    'MSET of any pairs': {
      clients: NODE_REDIS,
      code: `export const put = (all: [string, string][]) => redis.«mSet»(all);`,
      fixed: `msetAndExpire(redis.multi(), all, 3600).exec().then(() => 'OK' as const)`,
    },
    'MSET of a spread, in JavaScript': {
      file: 'sample.js',
      code: `export async function put(all) {\n  await redis.«mset»(...all);\n}`,
      fixed: `function msetAndExpire(batch, entries, seconds) {`,
    },
    'SET in Lua': {
      code: `await redis.eval("redis.call(«'SET'», KEYS[1], ARGV[1])", 1, 'shop:a', 'on');`,
      fixed: `ARGV[1], 'EX', 3600)"`,
      manual: true,
    },
    'SETNX in Lua, whose reply is read': {
      code: `await redis.eval('return redis.call(«"setnx"», KEYS[1], "on") == 1', 1, 'shop:a');`,
      fixed: `return (redis.call("set", KEYS[1], "on", "EX", 3600, "NX") and 1 or 0) == 1`,
    },
    ...Object.fromEntries(
      [
        [`'on', undefined`, `'on', 3600)`],
        [`'on', 0`, `'on', 3600)`],
      ].map(([given, fixed]) => [
        `a wrapper that is given ${given}`,
        {
          code: `const put = (key: string, text: string, ttl?: number) => ttl ? redis.set(key, text, 'EX', ttl) : redis.set(key, text);
await «put»('shop:a', ${given});`,
          fixed,
        },
      ]),
    ),
    ...Object.fromEntries(
      ['', ', true, undefined', ', true, { ttl: 0 }'].map((given) => [
        `a wrapper's options after 'on'${given}`,
        {
          code: `function put(key: string, text: string, isLoud?: boolean, options?: { ttl?: number }) {
  if (isLoud) console.log(key);
  return options?.ttl ? redis.set(key, text, 'PX', options.ttl) : redis.set(key, text);
}
await «put»('shop:a', 'on'${given});`,
          fixed: `, { ttl: 3600000 });`,
        },
      ]),
    ),
    'a wrapper that hands on the rest': {
      file: 'sample.js',
      code: `const put = (key, text, ...rest) => redis.set(key, text, ...rest);\nawait «put»('shop:a', 'on');`,
      fixed: `put('shop:a', 'on', 'EX', 3600);`,
    },
    'an expiry on another key': {
      code: `await redis.«set»('shop:a', 'on');\nawait redis.expire('shop:b', 60);`,
      fixed: [`'on', 'EX', 3600)`, `'on', 'EX', 3600 + Math.floor(Math.random() * 360))`],
    },
    'the sound part of half-typed code': {
      file: 'sample.js',
      code: `export function a() {\n  redis.«msetnx»('shop:a', 'on');\n}\nexport function b() {\n  redis.set('shop:b', 'on', \n}`,
    },
  },
  quiet: {
    'a key that each branch chooses, with one EXPIRE after them': `export async function put(isNew: boolean) {
      let key;
      if (isNew) { key = 'shop:new'; await redis.set(key, 1); } else { key = 'shop:old'; await redis.set(key, 2); }
      await redis.expire(key, 60);
    }`,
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
    'a spread into SETEX': `export const put = (...all: [string, number, string]) => redis.setex(...all);`,
    'an EXPIRE in a callback': `redis.set('shop:a', 'on').then(() => redis.expire('shop:a', 60));`,
    'a later loop of EXPIREs': `
      export async function put(entries: Record<string, string>) {
        await redis.mset(entries);
        for (const key of Object.keys(entries)) await redis.expire(key, 60);
      }`,
    'a helper that expires the key': `
      const touch = (id: string) => redis.expire('shop:cart:' + id, 60);
      export async function put(id: string) {
        await redis.set('shop:cart:' + id, 1);
        await touch(id);
      }`,
    PERSIST: `await redis.set('shop:a', 'on');\nawait redis.persist('shop:a');`,
    'a collection whose shape is expired elsewhere': {
      config: STRICT,
      code: `
        export const add = (id: string) => redis.sadd('shop:cart:' + id, 1);
        export const keep = (cart: string) => redis.expire('shop:cart:' + cart, 60);`,
    },
    'a counter that starts with a TTL': {
      config: STRICT,
      code: `await redis.set('shop:hits', 0, 'EX', 60, 'NX');\nawait redis.incr('shop:hits');`,
    },
    'a queue': {
      config: STRICT,
      code: `export const add = () => redis.rpush('shop:jobs', 1);\nexport const take = () => redis.lpop('shop:jobs');`,
    },
    'a permanent collection': {
      config: { ...STRICT, persistentKeys: ['shop:tags'] },
      code: `await redis.sadd('shop:tags', 'new');`,
    },
    'a Map': { code: `new Map().set('shop:banner', 'on');`, hasNoCall: true },
    'a test file': { file: '__tests__/sample.ts', code: `await redis.set('shop:banner', 'on');` },
  },
});
