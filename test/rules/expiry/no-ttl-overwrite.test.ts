import { expect, it } from 'vitest';
import { IOREDIS, sourceFor, UPSTASH } from '../../support/clients';
import { lintText } from '../../support/lint';
import { testRule } from '../../support/rule-harness';

const pair = (first: string, second: string) =>
  `const TTL = 600;\nexport async function open(id: string, ttl: number) {\n  ${first}\n}\nexport async function update(cart: string, ttl?: number) {\n  ${second}\n}`;
const TIMED = `await redis.set('shop:cart:' + id, 'new', 'EX', TTL);`;
const PLAIN = 'await redis.«set»(`shop:cart:${cart}`, 1);';
const UNMARKED = PLAIN.replace(/[«»]/g, '');

testRule('no-ttl-overwrite', {
  hits: {
    words: { clients: IOREDIS, code: pair(TIMED, PLAIN), fixed: [`1, 'EX', TTL)`, `1, 'KEEPTTL', 'XX')`], safe: false },
    'node-redis 4': {
      clients: ['redis4'],
      code: pair(`await redis.setEx('shop:cart:' + id, TTL, 'new');`, PLAIN),
      fixed: [`1, { EX: TTL })`, `1, { KEEPTTL: true, XX: true })`],
    },
    'node-redis 5 and 6': {
      clients: ['redis5', 'redis6'],
      code: pair(`await redis.pSetEx('shop:cart:' + id, 500, 'new');`, PLAIN),
      fixed: [`{ expiration: { type: 'PX', value: 500 } }`, `{ expiration: 'KEEPTTL', condition: 'XX' }`],
    },
    Upstash: {
      clients: UPSTASH,
      code: pair(`await redis.set('shop:cart:' + id, 'new', { ex: TTL });`, PLAIN),
      fixed: [`1, { ex: TTL })`, `1, { keepTtl: true, xx: true })`],
    },
    'node-redis 3, which only gets a TTL': {
      clients: ['redis3'],
      code: pair(TIMED, PLAIN.replace('1)', `'a')`)),
      fixed: `'a', 'EX', TTL)`,
    },
    'Redis 5, which has no KEEPTTL': {
      config: { redis: { version: '5.0' } },
      code: pair(TIMED, PLAIN),
      fixed: `1, 'EX', TTL)`,
    },
    'a local constant': {
      code: pair(`const life = 60;\n  await redis.setex('shop:cart:' + id, life, 'new');`, PLAIN),
      fixed: ['setex(`shop:cart:${cart}`, 60, 1)', `'KEEPTTL'`],
    },
    "another function's parameter": {
      code: pair(`await redis.setex('shop:cart:' + id, ttl, 'new');`, PLAIN),
      fixed: `1, 'KEEPTTL', 'XX')`,
      title: /only if the key exists/,
    },
    'a write with its EXPIRE': {
      code: pair(`await redis.multi().incr('shop:cart:' + id).expire('shop:cart:' + id, TTL).exec();`, PLAIN),
      fixed: [`1, 'EX', TTL)`, `'KEEPTTL'`],
    },
    XX: { code: pair(TIMED, PLAIN.replace('1)', `1, 'XX')`)), fixed: [`1, 'EX', TTL, 'XX')`, `1, 'KEEPTTL', 'XX')`] },
    'GETSET, with no fix': pair(TIMED, PLAIN.replace('set', 'getset')),
  },
  quiet: {
    KEEPTTL: pair(TIMED, UNMARKED.replace('1)', `1, 'KEEPTTL')`)),
    NX: pair(TIMED, UNMARKED.replace('1)', `1, 'NX')`)),
    SETNX: pair(TIMED, UNMARKED.replace('set', 'setnx')),
    'another shape': pair(TIMED, UNMARKED.replace('shop:cart', 'shop:order')),
    'no fixed text': pair(`await redis.setex(id, 60, 'new');`, `await redis.set(cart, 1);`),
    'no TTL anywhere': pair(`await redis.set('shop:cart:' + id, 'new');`, UNMARKED),
    'an optional TTL': pair(TIMED, `if (ttl) await redis.setex('shop:cart:' + cart, ttl, 1);\n  else ${UNMARKED}`),
    'a later EXPIRE': pair(TIMED, `${UNMARKED}\n  await redis.expire('shop:cart:' + cart, TTL);`),
    'a write that keeps the TTL': pair(TIMED, `await redis.incr('shop:cart:' + cart);`),
    'one function': pair(`${TIMED}\n  await redis.set('shop:cart:' + id, 1);`, ''),
    'another server':
      pair(TIMED, UNMARKED.replace('redis', 'archive')) + `\nconst archive = new Redis(process.env.ARCHIVE_URL!);`,
    'a permanent key': { config: { persistentKeys: ['shop:cart:*'] }, code: pair(TIMED, UNMARKED) },
  },
});

it('is reported in place of require-ttl', () => {
  const rules = lintText(sourceFor('ioredis5', pair(TIMED, UNMARKED))).findings.map(({ rule }) => rule);
  expect(rules).toContain('no-ttl-overwrite');
  expect(rules).not.toContain('require-ttl');
});
