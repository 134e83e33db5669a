import { IOREDIS, MODERN, NODE_REDIS, UPSTASH } from '../../support/clients';
import { testRule } from '../../support/rule-harness';

const given = (parameters: string, call: string) => `export const run = (${parameters}) => redis.${call};`;
const toSet = (parameters: string, ttl: string) => given(parameters, `set('shop:a', 'on', 'EX', ${ttl})`);

testRule('no-invalid-ttl', {
  hits: {
    'two uses of one constant, once': `const NONE = 0;\nawait redis.setex('shop:a', «NONE», 'on');\nawait redis.setex('shop:b', NONE, 'on');`,
    'a default of zero that a caller leaves in': `const keep = (ttl = 0) => redis.setex('shop:a', «ttl», 'on');\nawait keep(60);\nawait keep();`,
    'a default of zero after an assertion of something else': `
      import assert from 'node:assert';
      import Redis from 'ioredis';
      const redis = new Redis();
      export function keep(key: string, ttl = 0) {
        assert(key.length > 0);
        return redis.set(key, 'x', 'EX', «ttl»);
      }`,
    'a division': {
      clients: IOREDIS,
      code: toSet('ms: number', '«ms / 1000»'),
      fixed: `Math.ceil(ms / 1000)`,
      manual: true,
    },
    'EXPIRE, which may delete': {
      clients: MODERN,
      code: given('ms: number', `expire('shop:a', «ms / 1000»)`),
      fixed: `, Math.ceil(ms / 1000))`,
    },
    jitter: {
      clients: NODE_REDIS,
      code: given('', `set('shop:a', 'on', { EX: «60 + Math.random() * 10» })`),
      fixed: `Math.ceil(60 + Math.random() * 10)`,
    },
    'a shorthand': {
      clients: UPSTASH,
      code: `export function run(ttl: number) {\n  const ex = ttl * 1.5;\n  return redis.set('shop:a', 'on', { «ex» });\n}`,
      fixed: `{ ex: Math.ceil(ex) }`,
    },
    'jitter that is added in place': {
      code: `export function run(ttl: number) {\n  ttl += Math.random() * 30;\n  return redis.expire('shop:a', «ttl»);\n}`,
      fixed: `Math.ceil(ttl)`,
    },
    'a sum with an untyped value': {
      file: 'sample.js',
      code: toSet('ttl', '«ttl + Math.random()»'),
      fixed: 'Math.ceil(ttl + Math.random())',
      manual: true,
    },
    'a constant': { code: toSet('', '«45 / 2»'), fixed: `'EX', Math.ceil(45 / 2))` },
    'a helper': {
      code: `const spread = (ttl: number) => ttl * (1 + Math.random());\n${toSet('', '«spread(60)»')}`,
      fixed: `Math.ceil(spread(60))`,
    },
    'a floor that rounds too little': {
      code: toSet('ms: number', '«Math.floor(ms) / 1000»'),
      fixed: `Math.ceil(Math.floor(ms) / 1000)`,
    },
    'a lower bound': {
      code: toSet('ms: number', '«Math.max(1, ms / 1000)»'),
      fixed: `Math.ceil(Math.max(1, ms / 1000))`,
    },
    'a timestamp': {
      code: given('', `expireat('shop:a', «Date.now() / 1000 + 60»)`),
      fixed: `, Math.ceil(Date.now() / 1000 + 60))`,
    },
    'a raw command': {
      clients: ['redis5'],
      code: given('ms: number', `sendCommand(['EXPIRE', 'shop:a', «String(ms / 1000)»])`),
      fixed: `String(Math.ceil(ms / 1000))`,
    },
    'one branch': {
      clients: ['redis5'],
      code: given('ms?: number', `set('shop:a', 'on', { EX: «ms ? ms / 1000 : undefined» })`),
      fixed: `ms ? Math.ceil(ms / 1000) : undefined`,
    },
    'node-redis 3, with no fix': { clients: ['redis3'], code: toSet('ms: number', '«ms / 1000»') },
    zero: { code: toSet('', '«0»'), message: /TTL of 0/ },
    'a negative constant': `const FOR_EVER = -1;\n${given('', `setex('shop:a', «FOR_EVER», 'on')`)}`,
    'a fallback of zero': toSet('ttl?: number', '«ttl ?? 0»'),
    'a default of zero': toSet('ttl = 0', '«ttl»'),
    Infinity: given('', `expire('shop:a', «Infinity»)`),
    'undefined, which is dropped': {
      clients: NODE_REDIS,
      code: given('', `set('shop:a', 'on', { EX: «undefined» })`),
      message: /never expires/,
      severity: 'warning',
    },
    'an optional parameter that fails': { code: toSet('ttl?: number', '«ttl»'), message: /fails/, severity: 'warning' },
    'an optional parameter that is dropped': {
      clients: NODE_REDIS,
      code: given('ttl?: number', `set('shop:a', 'on', { EX: «ttl» })`),
      severity: 'warning',
    },
    'a member of optional options': toSet('options?: { ttl: number }', '«options?.ttl»'),
    'an optional member': toSet('options: { ttl?: number }', '«options.ttl»'),
    'an optional member that is destructured': toSet('{ ttl }: { ttl?: number }', '«ttl»'),
    'jitter, which needs no floor': {
      code: toSet('', '«300 + Math.random() * 60»'),
      fixed: `'EX', Math.ceil(300 + Math.random() * 60))`,
    },
    'an amount that has its floor': {
      code: toSet('ms: number', '«Math.max(1, ms / 1000)»'),
      fixed: `'EX', Math.ceil(Math.max(1, ms / 1000)))`,
    },
  },
  quiet: {
    'a default of zero that no caller leaves in': `const keep = (ttl = 0) => redis.setex('shop:a', ttl, 'on');\nawait keep(60);`,
    'a default of zero that an assertion rules out': `
      import assert from 'node:assert';
      import Redis from 'ioredis';
      const redis = new Redis();
      export function keep(key: string, ttl = 0) {
        assert(ttl > 0);
        return redis.set(key, 'x', 'EX', ttl);
      }`,
    'a default of zero that leads to a call that never returns': `
      function refuse(): never {
        throw new Error('no TTL');
      }
      export function keep(key: string, ttl = 0) {
        if (ttl <= 0) refuse();
        return redis.set(key, 'x', 'EX', ttl);
      }`,
    'a required member': toSet('options: { ttl: number }', 'options.ttl'),
    'an optional member with a default': toSet('{ ttl = 60 }: { ttl?: number }', 'ttl'),
    'optional options with a fallback': toSet('options?: { ttl: number }', 'options?.ttl ?? 60'),
    'a BigInt': toSet('ms', 'ms / 1000n'),
    'Math.ceil': toSet('ms: number', 'Math.ceil(ms / 1000)'),
    'rounded jitter': toSet('', '60 + Math.floor(Math.random() * 10)'),
    'bitwise rounding': toSet('ms: number', '((ms / 1000) | 0) + ~~(ms / 500)'),
    'toFixed and parseInt': toSet('ms: number', 'Number((ms / 1000).toFixed(0)) + parseInt(String(ms / 9))'),
    'an even division': `const DAY_MS = 86_400_000;\n${toSet('', 'DAY_MS / 1000')}`,
    'factors that divide evenly': toSet('hours: number', '(hours * 3600) / 2'),
    'a fractional factor that cancels': toSet('hours: number', 'hours * 3600 * 0.5'),
    'a thousand that cancels': `export function run(ttl: number) {\n  const ms = ttl * 1000;\n  return redis.expire('shop:a', ms / 1000);\n}`,
    'a remainder taken off': toSet('ms: number', '(ms - (ms % 1000)) / 1000'),
    'a helper that rounds': `const spread = (ttl: number) => Math.round(ttl * (1 + Math.random()));\n${toSet('', 'spread(60)')}`,
    'rounding in place': `export function run(ms: number) {\n  let ttl = ms / 1000;\n  ttl = Math.ceil(ttl);\n  return redis.expire('shop:a', ttl);\n}`,
    'a random choice': toSet('', 'Math.random() < 0.5 ? 60 : 90'),
    'a parameter': toSet('ttl: number', 'ttl'),
    'EXPIRE 0, which deletes': given('', `expire('shop:a', 0)`),
    'a guarded default': `export function run(ttl = 0) {\n  if (ttl > 0) return redis.setex('shop:a', ttl, 'on');\n}`,
    'a guard through a flag': `export function run(ttl = 0) {\n  const expires = ttl > 0;\n  if (expires) redis.setex('shop:a', ttl, 'on');\n}`,
    'a guarded optional parameter': `export function run(ttl?: number) {\n  if (!ttl) return;\n  return redis.setex('shop:a', ttl, 'on');\n}`,
    'a default that is replaced': toSet('ttl = 0', 'ttl || 60'),
    'a default that a branch passes over': toSet('ttl = 0', 'ttl > 0 ? ttl : 60'),
    'a setting that changes': `const settings = { ttl: 0 };\nsettings.ttl = 60;\n${toSet('', 'settings.ttl')}`,
    'a field that is set later': `export class Store {\n  ttl = 0;\n  put = () => redis.setex('shop:a', this.ttl, 'on');\n}`,
  },
});
