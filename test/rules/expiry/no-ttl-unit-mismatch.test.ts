import { expect, it } from 'vitest';
import { IOREDIS, MODERN, NODE_REDIS, sourceFor, UPSTASH } from '../../support/clients';
import { lintText } from '../../support/lint';
import { testRule } from '../../support/rule-harness';

const given = (parameters: string, call: string) => `export const run = async (${parameters}) => redis.${call};`;
const toExpire = (parameters: string, ttl: string) => given(parameters, `expire('shop:a', ${ttl})`);
const toPexpire = (parameters: string, ttl: string) => given(parameters, `pexpire('shop:a', ${ttl})`);
const milliseconds = (parameters: string, ttl: string, before = '') => ({
  code: before + toExpire(parameters, `«${ttl}»`),
  fixed: `pexpire('shop:a', ${ttl})`,
});
const seconds = (parameters: string, ttl: string) => ({
  code: toPexpire(parameters, `«${ttl}»`),
  fixed: `.expire('shop:a', ${ttl})`,
});

testRule('no-ttl-unit-mismatch', {
  hits: {
    words: {
      clients: IOREDIS,
      code: given('ttlMs: number', `set('shop:a', 'on', 'EX', «ttlMs», 'NX')`),
      fixed: `'PX', ttlMs, 'NX'`,
      message: /^EX takes seconds but gets milliseconds/,
      safe: false,
    },
    'a property': {
      clients: NODE_REDIS,
      code: given('', `set('shop:a', 'on', { EX: «5 * 60 * 1000» })`),
      fixed: `{ PX: 5`,
    },
    'a nested option': {
      clients: ['redis5', 'redis6'],
      code: given('ttlSeconds: number', `set('shop:a', 'on', { expiration: { type: 'PX', value: «ttlSeconds» } })`),
      fixed: `type: 'EX'`,
    },
    'a shorthand': {
      clients: UPSTASH,
      code: `const ex = 30 * 1000;\n${given('', `set('shop:a', 'on', { «ex» })`)}`,
      fixed: `{ px: ex }`,
    },
    'EXPIRE on each client': {
      clients: MODERN,
      code: toExpire('ttlMs: number', '«ttlMs»'),
      fixed: `xpire('shop:a', ttlMs)`,
      title: /PEXPIRE/,
    },
    SETEX: { clients: NODE_REDIS, code: given('ms: number', `setEx('shop:a', «ms», 'on')`), fixed: `pSetEx(` },
    'a raw command': {
      clients: ['redis5'],
      code: given('ttlMs: number', `sendCommand(['EXPIRE', 'shop:a', «String(ttlMs)»])`),
      fixed: `['PEXPIRE',`,
    },
    'node-redis 3, with no fix': { clients: ['redis3'], code: toExpire('ttlMs: number', '«ttlMs»') },
    'a name behind a name': milliseconds(
      '',
      'ttl',
      'const limits = { idleMillis: 9000 };\nconst ttl = limits.idleMillis;\n',
    ),
    'a product of constants': milliseconds('', '2 * HOUR', 'const SECOND = 1000;\nconst HOUR = 3600 * SECOND;\n'),
    'a misnamed product': milliseconds('', 'TTL_SECONDS', 'const TTL_SECONDS = 60 * 1000;\n'),
    'seconds times a thousand': milliseconds('ttlSeconds: number', 'ttlSeconds * 1000'),
    'minutes in milliseconds': milliseconds('minutes: number', 'minutes * 60_000'),
    'a default': milliseconds('ttl = 15 * 60 * 1000', 'ttl'),
    'the environment': milliseconds('', 'Number(process.env.TTL_IN_MS ?? 5000)'),
    'time left by the clock': milliseconds('end: Date', 'Math.max(1, end.getTime() - Date.now())'),
    'a unit that comes first': milliseconds('msTimeout: number', 'msTimeout'),
    'an acronym': milliseconds('cacheTTLMs: number', 'cacheTTLMs'),
    'the reply of PTTL': milliseconds('', `await redis.pttl('shop:b')`),
    'milliSeconds in two words': milliseconds('milliSeconds: number', 'milliSeconds'),
    'milliseconds that were converted': seconds('ttlMs: number', 'Math.ceil(ttlMs / 1000)'),
    'minutes in seconds': seconds('ttlMinutes: number', 'ttlMinutes * 60'),
    'a timestamp as a duration': {
      code: given('', `set('shop:a', 'on', 'EX', «Math.floor(Date.now() / 1000) + 60»)`),
      fixed: `'EXAT'`,
      title: /Redis 6\.2\+/,
    },
    'a timestamp on Redis 6.0, with no fix': {
      config: { redis: { version: '6.0' } },
      code: given('', `set('shop:a', 'on', 'PX', «Date.now() + 60»)`),
    },
    "a token's exp": { code: toExpire('payload: { exp: number }', '«payload.exp»'), fixed: 'expireat(' },
    'a timestamp of unknown unit, with no fix': toExpire('expiresAt: number', '«expiresAt»'),
    'a timestamp for SETEX, with no fix': given('', `setex('shop:a', «Date.now() + 60», 'on')`),
    'a timestamp in milliseconds': {
      code: given('', `expireat('shop:a', «Date.now() + 60_000»)`),
      fixed: 'pexpireat(',
    },
    'a duration as a timestamp': { code: given('ttl: number', `expireat('shop:a', «ttl»)`), fixed: '.expire(' },
    'a small number as a timestamp': { code: given('', `pexpireat('shop:a', «3600»)`), fixed: '.pexpire(' },
    "Moment's Unix time as a duration": { code: toExpire('end: any', `«end.format('X')»`), fixed: 'expireat(' },
  },
  quiet: {
    'size alone': toExpire('', '86_400_000'),
    'a small size alone': toPexpire('', '60 * 60'),
    'a thousand seconds': toExpire('', '1000'),
    'milliseconds for PEXPIRE': toPexpire('ttlMs: number', 'ttlMs'),
    'a conversion': toExpire('ttlMs: number', 'Math.ceil(ttlMs / 1000)'),
    'a conversion by a constant': `const MS_PER_SECOND = 1000;\n${toExpire('ttlMs: number', 'Math.ceil(ttlMs / MS_PER_SECOND)')}`,
    'a conversion by a factor': toExpire('ttlMs: number', 'Math.ceil(ttlMs * 0.001)'),
    'a conversion by an unknown': toExpire('ttlMs: number, unit: number', 'Math.ceil(ttlMs / unit)'),
    'a conversion by a function': `const toSeconds = (ms: number) => Math.ceil(ms / 1e3);\n${toExpire('ttlMs: number', 'toSeconds(ttlMs)')}`,
    'whole seconds in milliseconds': toPexpire('ttl: number', 'Math.ceil(ttl / 1000) * 1000'),
    'a conversion in place': `export function run(ttlMs: number) {\n  ttlMs = Math.ceil(ttlMs / 1000);\n  return redis.expire('shop:a', ttlMs);\n}`,
    'a conversion the other way': toPexpire('ttlSeconds: number', 'ttlSeconds * 1000'),
    'a conversion by a named thousand': `const MS_PER_SECOND = 1000;\n${toPexpire('ttlSeconds: number', 'ttlSeconds * MS_PER_SECOND')}`,
    'an unknown factor': toPexpire('ttlSeconds: number, factor: number', 'ttlSeconds * factor'),
    'a product that is converted back': `const DAY = 86400 * 1000;\n${toExpire('', '(7 * DAY) / 1000')}`,
    'an amount that is named in seconds': `const TEN_SECONDS = 10_000;\n${toPexpire('', 'TEN_SECONDS')}`,
    'a table of amounts': `const Time = { SECONDS: 1000 };\n${toPexpire('', '5 * Time.SECONDS')}`,
    'a thousand seconds of jitter': toExpire('', '3600 + Math.floor(Math.random() * 1000)'),
    microseconds: toPexpire('ttlMicros: number', 'Math.ceil(ttlMicros / 1000)'),
    'a word that ends in ms': toExpire('items: number', 'items'),
    'the time left of a token': toExpire('payload: { exp: number }', 'payload.exp - Math.floor(Date.now() / 1000)'),
    'a difference from an unknown': toExpire('expiresAt: number, start: number', 'expiresAt - start'),
    'the rest of a minute': toExpire('', '60 - (Math.floor(Date.now() / 1000) % 60)'),
    'a timestamp for EXPIREAT': given('ttl: number', `expireat('shop:a', Math.floor(Date.now() / 1000) + ttl)`),
    'a sum with an unknown': given('start: number, ttl: number', `expireat('shop:a', start + ttl)`),
    'a timestamp with a fallback': given('end?: number', `expireat('shop:a', end ?? 0)`),
    'a Date': { clients: NODE_REDIS, code: given('', `expireAt('shop:a', new Date(Date.now() + 60_000))`) },
    'a timestamp that is called ttl': `declare const endOfDay: () => number;\nconst ttl = endOfDay();\n${given('', `expireat('shop:a', ttl)`)}`,
    'a helper for any unit': `const spread = (ms: number) => ms + 5;\n${toExpire('ttl: number', 'spread(ttl)')}`,
    'a misnamed duration': `const expiresAt = 60 * 60;\n${toExpire('', 'expiresAt')}`,
    'a lifetime that names its start': toExpire('ttlAfterCreatedAt: number', 'ttlAfterCreatedAt'),
    'constants that name each other': `const a = b * 2;\nconst b = a * 2;\n${toExpire('', 'a')}`,
  },
});

it('is reported in place of max-ttl', () => {
  const { findings } = lintText(sourceFor('ioredis5', toExpire('', '60 * 1000')));
  expect(findings.map(({ rule }) => rule).filter((rule) => /^max-ttl|unit/.test(rule))).toEqual([
    'no-ttl-unit-mismatch',
  ]);
});
