import { MODERN } from '../../support/clients';
import { testRule } from '../../support/rule-harness';

const inFunction = (...lines: string[]) =>
  `export async function allow(user: string, seconds: number) {\n  const key = 'shop:hits:' + user;\n${lines.map((line) => `  ${line}\n`).join('')}}\n`;
const COUNT = 'const hits = await redis.incr(key);';
const EXPIRE = 'await redis.expire(key, seconds);';
const MARKED = 'await redis.«expire»(key, seconds);';
const DECIDE = 'return hits <= 10;';
const fixed = `expire(key, seconds, 'NX')`;

testRule('no-window-reset', {
  hits: {
    'separate commands': { clients: MODERN, code: inFunction(COUNT, MARKED, DECIDE), fixed, title: /Redis 7\.0\+/ },
    MULTI: {
      clients: ['redis4', 'redis5', 'upstash'],
      code: inFunction(
        'const [hits] = await redis.multi().incr(key).«expire»(key, seconds).exec();',
        'return Number(hits) < 10;',
      ),
      fixed,
    },
    'a pipeline in a variable': {
      code: inFunction(
        'const batch = redis.pipeline();',
        'batch.incr(key);',
        'batch.«pexpire»(key, 500);',
        'const results = await batch.exec();',
        'const hits = Number(results?.[0]?.[1]);',
        DECIDE,
      ),
      fixed: `pexpire(key, 500, 'NX')`,
    },
    'a count that is read first': {
      code: inFunction('if (Number(await redis.get(key)) >= 10) return false;', 'await redis.incr(key);', MARKED),
      fixed,
    },
    'every hit that is let through': {
      code: inFunction(COUNT, `if (hits > 10) throw new Error('Slow down');`, MARKED),
      fixed,
    },
    'what remains': { code: inFunction(COUNT, MARKED, 'const left = 10 - hits;', 'return left >= 0;'), fixed },
    'a count that a limiter hands back': {
      code: inFunction(COUNT, MARKED, 'return hits;').replace('shop:hits', 'shop:ratelimit'),
      fixed,
    },
    'a raw command': {
      code: inFunction(COUNT, `await redis.«call»('EXPIRE', key, seconds);`, DECIDE),
      fixed: `'EXPIRE', key, seconds, 'NX')`,
    },
    'Redis 6, with no fix': { config: { redis: { version: '6.2' } }, code: inFunction(COUNT, MARKED, DECIDE) },
    'node-redis 3, with no fix': {
      clients: ['redis3'],
      code: inFunction(
        'redis.incr(key, (error, hits) => {',
        '  redis.«expire»(key, seconds);',
        '  console.log(hits > 10);',
        '});',
      ),
    },
  },
  quiet: {
    NX: inFunction(COUNT, `await redis.expire(key, seconds, 'NX');`, DECIDE),
    'the first hit': inFunction(COUNT, `if (hits === 1) ${EXPIRE}`, DECIDE),
    'an early exit on later hits': inFunction(COUNT, `if (hits > 1) ${DECIDE}`, EXPIRE),
    'a key with no TTL yet': inFunction(COUNT, `if ((await redis.ttl(key)) < 0) ${EXPIRE}`, DECIDE),
    'a branch for new keys': inFunction(
      'const hits = Number(await redis.get(key));',
      'if (hits === 0) await redis.multi().incr(key).expire(key, seconds).exec();',
      'else await redis.incr(key);',
      DECIDE,
    ),
    'a ban past the limit': inFunction(COUNT, `if (hits > 10) ${EXPIRE}`, DECIDE),
    'a counter with no limit': inFunction(COUNT, EXPIRE, 'return hits;'),
    'a test for a repeat': inFunction(COUNT, EXPIRE, 'return hits > 1;'),
    'a key for each window': inFunction(COUNT, EXPIRE, DECIDE).replace(
      '+ user',
      '+ user + Math.floor(Date.now() / 60_000)',
    ),
    'a key for each day': inFunction(COUNT, EXPIRE, DECIDE).replaceAll('user', 'day'),
    'the time left in the window': inFunction(COUNT, 'await redis.expire(key, 60 - new Date().getSeconds());', DECIDE),
    'a fixed end': inFunction(COUNT, 'await redis.expireat(key, seconds);', DECIDE),
    'a sliding log': inFunction(
      'await redis.zadd(key, Date.now(), user);',
      EXPIRE,
      'return (await redis.zcard(key)) <= 10;',
    ),
    'a run of failures': inFunction(COUNT, EXPIRE, DECIDE).replace('shop:hits', 'shop:failures'),
    'work in progress':
      inFunction(COUNT, EXPIRE, DECIDE) + `export const leave = (id: string) => redis.decr('shop:hits:' + id);`,
    'another key': inFunction(COUNT, 'await redis.expire(user, seconds);', DECIDE),
  },
});
