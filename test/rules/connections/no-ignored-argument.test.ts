import { expect, it } from 'vitest';
import { IOREDIS, MODERN, NODE_REDIS, sourceFor, UPSTASH } from '../../support/clients';
import { lintText } from '../../support/lint';
import { testRule } from '../../support/rule-harness';

const io = (code: string) => `import Redis from 'ioredis';\n${code}`;
const nr = (code: string) => `import { commandOptions, createClient } from 'redis';\n${code}`;
const made = (code: string) => `import { createClient } from 'redis';\nexport const redis = ${code};`;
const typed = (parameters: string, code: string) => `export const put = (${parameters}) => ${code};`;

testRule('no-ignored-argument', {
  hits: {
    'a score before its member': {
      clients: ['redis4', 'redis5', 'redis6'],
      code: `await redis.«zAdd»('a:b', Date.now(), 'c');`,
      severity: 'error',
    },
    'a score that a wrapper passes on': {
      clients: ['redis5'],
      file: 'sample.js',
      code: `const rank = (key, points, who) => redis.zAdd(key, points, who);\nawait «rank»('a:b', 3, user);`,
      severity: 'error',
    },
    'what may be a score and its member': {
      clients: ['redis5'],
      file: 'sample.js',
      code: `export const rank = (points, who) => redis.«zAdd»('a:b', points, who);`,
      severity: 'info',
    },
    'a callback that is never called': {
      clients: ['redis4', 'redis5'],
      code: `redis.get('a:b', «(error, text) =>» use(text));`,
      message: /never calls/,
    },
    "a batch's callback": { clients: ['redis4'], code: `redis.multi().get('a:b').exec(«(error) =>» use(error));` },
    "a store that Nest's module does not read": {
      files: {
        'package.json': JSON.stringify({
          dependencies: { '@nestjs/cache-manager': '^3.0.1', 'cache-manager': '^5.2.4' },
        }),
      },
      code: `
        import { CacheModule } from '@nestjs/cache-manager';
        import * as redisStore from 'cache-manager-redis-store';
        export const cache = CacheModule.register({ «store»: redisStore });`,
    },
    'words on node-redis 4': {
      clients: ['redis4'],
      code: `redis.set('a:b', 'c', «'EX'», 60, 'NX');`,
      fixed: `'c', { EX: 60, NX: true });`,
      message: /drops EX.*never expires/,
      manual: true,
    },
    'a fixed TTL': {
      clients: ['redis4'],
      code: `redis.set('a:b', 'c', «'EX'», 60);`,
      fixed: '{ EX: 60 }',
      manual: true,
    },
    'a TTL of zero': {
      clients: ['redis4'],
      code: `redis.set('a:b', 'c', «{ ex: 0 }»);`,
    },
    'a fraction': {
      clients: ['redis4'],
      code: `redis.set('a:b', 'c', «{ ex: 1.5 }»);`,
    },
    'a second lifetime': {
      clients: ['redis4'],
      code: `redis.set('a:b', 'c', «{ ex: 9, KEEPTTL: true }»);`,
    },
    'a rejected pattern that may be empty': {
      code: typed('match: string', `redis.scan('0', «{ match }»)`),
      fixed: `'MATCH', match`,
      manual: true,
    },
    'a member that may be missing': {
      clients: ['redis5'],
      code: typed('y: any', `redis.sAdd('a:b', 'x', «y»)`),
      fixed: `['x', y]`,
      manual: true,
    },
    'words on later versions': {
      clients: ['redis5', 'redis6'],
      code: `redis.multi().set('a:b', 'c', «'PX'», /* brief */ '60').exec();`,
      fixed: `/* brief */ { expiration: { type: 'PX', value: 60 } })`,
    },
    'words on Upstash': {
      clients: UPSTASH,
      code: `redis.set('a:b', 'c', «'EX'», 60);`,
      fixed: `{ ex: 60 }`,
      message: /fails/,
    },
    'an object on ioredis': {
      clients: IOREDIS,
      code: `redis.set('a:b', 'c', «{ NX: true, EX: 60 }»);`,
      fixed: `'c', 'EX', 60, 'NX');`,
      manual: true,
    },
    'an object on node-redis 3': { clients: ['redis3'], code: `redis.set('a:b', 'c', «{ EX: 60 }», redis.print);` },
    'lower case': {
      clients: NODE_REDIS,
      code: typed('ex: number', `redis.set('a:b', 'c', «{ ex }»)`),
      fixed: `{ EX: ex }`,
      manual: true,
    },
    'upper case': {
      clients: UPSTASH,
      code: `redis.set('a:b', 'c', «{ KEEPTTL: true, xx: true }»);`,
      fixed: `{ keepTtl: true, xx: true }`,
    },
    'a newer spelling': {
      clients: ['redis4'],
      code: `redis.set('a:b', 'c', «{ expiration: { type: 'EX', value: 60 }, condition: 'NX' }»);`,
      fixed: `{ EX: 60, NX: true }`,
    },
    'one branch': {
      clients: ['upstash'],
      code: typed('ttl?: number', `redis.set('a:b', 'c', «ttl ? { EX: ttl } : undefined»)`),
      fixed: `ttl ? { ex: ttl } : undefined`,
    },
    'mixed case': { clients: UPSTASH, code: `redis.set('a:b', 'c', «{ keepTTL: true }»);`, fixed: `{ keepTtl: true }` },
    'a TTL as text': { clients: UPSTASH, code: `redis.set('a:b', 'c', «{ ex: '60' }»);`, fixed: `{ ex: 60 }` },
    'a second object': {
      clients: ['redis4'],
      code: `redis.set('a:b', 'c', { EX: 60 }, «{ NX: true }»);`,
      fixed: `'c', { EX: 60, NX: true });`,
    },
    'a number before its word': `redis.set('a:b', 'c', «60», 'EX');`,
    'a constant': { clients: ['redis5'], code: `const options = { ex: 60 };\nredis.set('a:b', 'c', «options»);` },
    "a cache library's option": { clients: ['redis5', 'upstash'], code: `redis.set('a:b', 'c', «{ ttl: 60 }»);` },
    'a bare number': { code: `redis.set('a:b', 'c', «60 as any»);`, fixed: `'c', 'EX', 60);`, manual: true },
    'a bare number in a raw call': { code: `redis.call('SET', 'a:b', 'c', «60»);`, fixed: `'c', 'EX', 60);` },
    'a number parameter': { code: typed('ttlMs: number', `redis.set('a:b', 'c', «ttlMs»)`), fixed: `'PX', ttlMs)` },
    'an optional one': {
      clients: NODE_REDIS,
      code: typed('ttl?: number', `redis.set('a:b', 'c', «ttl»)`),
      fixed: `ttl ? { EX: ttl } : undefined`,
    },
    'an optional one, which words cannot carry': typed('ttl?: number', `redis.set('a:b', 'c', «ttl»)`),
    arithmetic: {
      clients: ['upstash'],
      code: typed('hours: number', `redis.set('a:b', 'c', «hours * 3600»)`),
      fixed: `{ ex: hours * 3600 }`,
    },
    'words for a scan': {
      clients: ['redis5', 'redis6'],
      code: `redis.scan('0', «'MATCH'», 'a:*', 'COUNT', '100');`,
      fixed: `{ MATCH: 'a:*', COUNT: 100 }`,
      message: /returns everything/,
    },
    'an object for a scan': {
      code: `redis.hscan('a:b', '0', «{ count: 9, match: 'a*' }»);`,
      fixed: `'0', 'MATCH', 'a*', 'COUNT', 9)`,
    },
    'an iterator': {
      clients: NODE_REDIS,
      code: `redis.scanIterator(«{ match: 'a:*' }»);`,
      fixed: `{ MATCH: 'a:*' }`,
      manual: true,
    },
    'a stream': {
      clients: IOREDIS,
      code: `redis.scanStream(«{ MATCH: 'a:*', count: 5 }»);`,
      fixed: `{ match: 'a:*', count: 5 }`,
    },
    'extra keys': {
      clients: NODE_REDIS,
      code: `redis.del('a:b', «'a:c', 'a:d'»);`,
      fixed: `del(['a:b', 'a:c', 'a:d'])`,
      manual: true,
    },
    'spread keys': {
      clients: NODE_REDIS,
      code: typed('keys: string[]', `redis.unlink(...«keys»)`),
      fixed: `unlink([...keys])`,
    },
    'extra members': {
      clients: NODE_REDIS,
      code: `redis.sAdd('a:b', 'x', «'y'»);`,
      fixed: `sAdd('a:b', ['x', 'y'])`,
      manual: true,
    },
    'extra fields': { clients: NODE_REDIS, code: `redis.hSet('a:b', 'x', 1, «'y', 2»);`, fixed: `['x', 1, 'y', 2]` },
    'a host at the top level': {
      clients: NODE_REDIS,
      code: made(`createClient({ «host»: 'cache', password: 'x', port: '7000', db: 2 })`),
      fixed: `{ socket: { host: 'cache', port: 7000 }, password: 'x', database: 2 }`,
      manual: true,
    },
    'a host beside other socket options': {
      clients: ['redis5'],
      code: made(`createClient({ socket: { connectTimeout: 900 }, «host»: 'cache' })`),
      fixed: `({ socket: { host: 'cache', connectTimeout: 900 } })`,
    },
    'a host in legacy mode': {
      clients: ['redis4'],
      code: made(`createClient({ legacyMode: true, «host»: 'cache' })`),
      fixed: `socket: { host: 'cache' }`,
    },
    'a host that is spread in': {
      clients: ['redis5'],
      code: nr(`const at = { host: 'cache' };\ncreateClient(«{ ...at }»);`),
    },
    'a URL alone': {
      clients: NODE_REDIS,
      code: made(`createClient(«process.env.REDIS_URL»)`),
      fixed: `({ url: process.env.REDIS_URL })`,
      manual: true,
    },
    'a port and a host': {
      clients: ['redis4'],
      code: made(`createClient(«7000», 'cache')`),
      fixed: `{ socket: { host: 'cache', port: 7000 } }`,
    },
    'a URL option on ioredis': {
      clients: IOREDIS,
      code: io(`new Redis({ «url»: process.env.REDIS_URL, db: 1 });`),
      fixed: `new Redis(process.env.REDIS_URL!, { db: 1 })`,
    },
    "a cluster's password": {
      code: io(`new Redis.Cluster([], { «password»: 'x' });`),
      fixed: `{ redisOptions: { password: 'x' } }`,
      manual: true,
    },
    'a newer option on node-redis 3': {
      clients: ['redis3'],
      code: made(`createClient({ «socket»: { host: 'cache' } })`),
    },
    'a bare pattern': {
      clients: NODE_REDIS,
      code: `redis.scanIterator(«'shop:*'»);`,
      fixed: `scanIterator({ MATCH: 'shop:*' })`,
      message: /drops a bare pattern, so the scan returns everything/,
    },
    'a bare pattern in a parameter': {
      code: typed('pattern: string', `redis.hscanStream('a:b', «pattern»)`),
      fixed: `'a:b', { match: pattern })`,
    },
    'a bare pattern after the cursor': { code: `redis.scan('0', «'shop:*'»);`, fixed: `'0', 'MATCH', 'shop:*')` },
  },
  quiet: {
    'members and options for ZADD': {
      clients: ['redis5'],
      file: 'sample.js',
      code: `export const rank = (entries, options) => redis.zAdd('a:b', entries, options);\nawait redis.zAdd('a:b', [{ score: 1, value: 'c' }], { NX: true });`,
    },
    "a subscriber's listener": { clients: ['redis4'], code: `await redis.subscribe('news', (text) => use(text));` },
    'a word after the cursor': `redis.hscan('a:b', '0', 'NOVALUES');`,
    'scan options in a parameter': typed('pattern: { match: string }', 'redis.scanStream(pattern)'),
    words: {
      clients: [...IOREDIS, 'redis3'],
      code: `redis.set('a:b', 'c', 'ex', 60, 'NX'); redis.scan('0', 'MATCH', 'a*');`,
    },
    'upper case': {
      clients: NODE_REDIS,
      code: `redis.set('a:b', 'c', { EX: 60 }); redis.scanIterator({ MATCH: 'a*' });`,
    },
    'lower case': {
      clients: UPSTASH,
      code: `redis.set('a:b', 'c', { ex: 60 }); redis.scan(0, { match: 'a*', withType: true });`,
    },
    'the newest spellings': {
      clients: ['redis5', 'redis6'],
      code: `redis.set('a:b', 'c', { condition: 'IFEQ', matchValue: 'd' }); redis.getEx('a:b', { type: 'EX', value: 60 });`,
    },
    'both spellings': { clients: ['redis5', 'upstash'], code: `redis.set('a:b', 'c', { EX: 60, ex: 60 });` },
    'a word that is chosen': `(ttl: number, mode: string) => [redis.set('a:b', 'c', ttl ? 'EX' : 'PX', 60), redis.set('a:b', 'c', mode, ttl)];`,
    'words that are spread': `(ttl?: number) => redis.set('a:b', 'c', ...(ttl ? ['EX', ttl] : []));`,
    'options that are not visible': { clients: MODERN, code: `(options) => redis.set('a:b', 'c', options);` },
    'a raw call': {
      clients: NODE_REDIS,
      code: `redis.sendCommand(['SET', 'a:b', 'c', 'EX', '60']); redis.sendCommand(['DEL', 'a', 'b']);`,
    },
    'legacy mode': {
      clients: ['redis4'],
      code: nr(
        `const old = createClient({ legacyMode: true });\nold.set('a:b', 'c', 'EX', 60);\nold.duplicate().del('a', 'b');\nold.v4.set('a:b', 'c', { EX: 60 });`,
      ),
    },
    'several keys where they work': { clients: [...IOREDIS, ...UPSTASH, 'redis3'], code: `redis.del('a:b', 'a:c');` },
    'an array, and one field': { clients: NODE_REDIS, code: `redis.del(['a:b', 'a:c']); redis.hSet('a:b', 'c', 1);` },
    'forwarded arguments': { clients: ['redis5'], code: `(...args) => redis.del(...args);` },
    'command options': {
      clients: ['redis4'],
      code: nr(`const own = commandOptions({ isolated: true });\ncreateClient().del(own, 'a:b');`),
    },
    'a socket': {
      clients: NODE_REDIS,
      code: made(`createClient({ socket: { host: 'cache' }, database: 1 })`),
      hasNoCall: true,
    },
    'a host beside a URL': {
      clients: ['redis5'],
      code: made(`createClient({ url: process.env.REDIS_URL, host: 'cache' })`),
      hasNoCall: true,
    },
    'shared settings': {
      clients: ['redis5'],
      code: nr(`const settings = { url: 'redis://cache', prefix: 'a' };\ncreateClient(settings);`),
      hasNoCall: true,
    },
    'options from a function': {
      clients: ['redis5'],
      code: made(`createClient(parseRedisUrl(process.env.REDIS_URL))`),
      hasNoCall: true,
    },
    'node-redis 3': {
      clients: ['redis3'],
      code: nr(`createClient({ host: 'cache' });\ncreateClient('redis://cache');`),
      hasNoCall: true,
    },
    ioredis: {
      code: io(`new Redis({ host: 'cache', url: 'redis://cache' });\nnew Redis('redis://cache', { db: 1 });`),
      hasNoCall: true,
    },
  },
});

it('is reported in place of require-ttl', () => {
  const { findings } = lintText(sourceFor('redis5', `redis.set('shop:banner', 'on', 'EX', 60);`));
  const rules = findings.map(({ rule }) => rule);
  expect(rules).toContain('no-ignored-argument');
  expect(rules).not.toContain('require-ttl');
});

it.each([
  [`flushall([{ async: true }])`, true],
  [`flushall({ async: true })`, false],
  [`flushdb({ async: true })`, true],
])("reads ASYNC in Upstash's %s as %s", (code, isAsync) => {
  expect(lintText(sourceFor('upstash', `redis.${code};`)).calls[0].options.has('ASYNC')).toBe(isAsync);
});

it.each([
  `function done() {}\nredis.set('a:b', 'c', done);`,
  `(callback) => redis.set('a:b', 'c', callback);`,
  `(next: (error: Error) => void) => redis.set('a:b', 'c', next);`,
])('takes a function that is passed by name for a callback: %s', (code) => {
  expect(lintText(sourceFor('redis3', code)).calls[0]).toMatchObject({
    hasExtraArguments: true,
    hasUnknownOptions: false,
  });
});
