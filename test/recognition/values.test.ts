import { expect, it } from 'vitest';
import { lintText } from '../support/lint';

const files = {
  'constants.ts': `
    export const HOUR = 60 * 60;
    export enum Ttl { Short = 30, Long = HOUR * 2 }
    export const KEYS = { app: 'shop', user: (id: string) => \`\${KEYS.app}:user:\${id}\` } as const;
    export default Object.freeze({ cache: { ttl: 90 } });`,
  'old.js': `module.exports = { TTL: 15 };`,
};

function lastCall(code) {
  const head = `import Redis from 'ioredis';\nimport config, { HOUR, KEYS, Ttl } from './constants';\nconst redis = new Redis();\n`;
  return lintText(head + code, { files }).calls.at(-1);
}

it.each([
  [`redis.expire(k, HOUR / 4 + 1_000)`, 1900],
  [`redis.expire(k, Ttl.Long)`, 7200],
  [`redis.expire(k, config.cache.ttl)`, 90],
  [`const { cache: { ttl } } = config; redis.expire(k, ttl)`, 90],
  [`const { TTL } = require('./old'); redis.expire(k, TTL)`, 15],
  [`const minutes = (n) => n * 60; redis.pexpire(k, minutes(2) * 1000)`, 120],
  [`const base = { ttl: 5 }; redis.expire(k, { ...base, other: 1 }.ttl)`, 5],
  [`redis.call('SET', k, v, ...['PX', '2500'])`, 2.5],
  [`class A { private readonly ttl = 7; go() { redis.setex(k, this.ttl, v); } }`, 7],
  [`class A { static TTL = 8; go() { redis.setex(k, A.TTL, v); } }`, 8],
  [`class A { readonly ttl: number; constructor() { this.ttl = 9; } go() { redis.setex(k, this.ttl, v); } }`, 9],
  [`class A { ttl = 7; go() { redis.setex(k, this.ttl, v); } }`, undefined],
  [`class A { readonly ttl = 7; constructor(t) { this.ttl = t; } go() { redis.setex(k, this.ttl, v); } }`, undefined],
  [`class A { private ttl = 7; up() { this.ttl++; } go() { redis.setex(k, this.ttl, v); } }`, undefined],
  [
    `class A { constructor(readonly ttl: number, b) { if (b) this.ttl = 1; } go() { redis.setex(k, this.ttl, v); } }`,
    undefined,
  ],
  [`let ttl = 5; ttl *= 2; redis.expire(k, ttl)`, undefined],
  [`const o = { ttl: 5 }; o.ttl = other; redis.expire(k, o.ttl)`, undefined],
  [`const o = { ttl: 5, ...overrides }; redis.expire(k, o.ttl)`, undefined],
  [`(ttl = 60) => redis.expire(k, ttl)`, undefined],
  [`redis.expire(k, Number(process.env.TTL) || 60)`, undefined],
  [`redis.expireat(k, 1900000000)`, undefined],
])('the TTL in %s is %s', (code, seconds) => {
  expect(lastCall(code).expiry).toMatchObject({ seconds });
});

it.each([
  [`redis.get(KEYS.user(session.userId))`, ['shop:user:<userId>']],
  [`redis.get(KEYS.app + ':day:' + 7)`, ['shop:day:7']],
  [`const key = (...parts) => ['shop', ...parts].join(':'); redis.get(key('cart', id))`, ['shop:cart:<id>']],
  [
    `function key({ id }, kind = 'a') { const base = 'shop:' + kind; return \`\${base}:\${id}\`; } redis.get(key({ id: 3 }))`,
    ['shop:a:3'],
  ],
  [
    `class A { #prefix = 'shop'; key(id) { return \`\${this.#prefix}:\${id}\`; } go(email) { redis.get(this.key(email.trim())); } }`,
    ['shop:<email>'],
  ],
  [`const key = (id) => { if (id) return 'a:' + id; return 'b'; }; redis.get(key(id))`, [undefined]],
  [`redis.del(['a:1', 'a:2'], 'a:3')`, ['a:1', 'a:2', 'a:3']],
  [`redis.mset('a:1', 'x', 'a:2', 'y')`, ['a:1', 'a:2']],
  [`redis.eval(lua, 1, 'a:1', 'argument')`, ['a:1']],
  [`redis.blpop('a:1', 'a:2', 5)`, ['a:1', 'a:2']],
  [`redis.publish('news', 'x')`, []],
])('the keys in %s are %j', (code, shapes) => {
  expect(lastCall(code).keys.map(({ shape }) => shape)).toEqual(shapes);
});

it.each([
  [
    `const c = new Redis({ keyPrefix: KEYS.app + ':' }); c.duplicate().get(k)`,
    { keyPrefix: ['shop:'], topology: 'single' },
  ],
  [`const make = (o) => new Redis(o); make(x).get(k)`, { keyPrefix: [], mayHaveUnseenPrefix: true }],
  [
    `const c: Redis = new Redis.Cluster([], { keyPrefix: 'a:' }) as any; c.get(k)`,
    { keyPrefix: ['a:'], topology: 'either' },
  ],
])('the client in %s is %j', (code, facts) => {
  expect(lastCall(code).client).toMatchObject(facts);
});

it('gives up on a constant that doubles without end', () => {
  const doubling = Array.from({ length: 60 }, (_, index) => `const s${index + 1} = s${index} + s${index};`).join('\n');
  expect(
    lastCall(`const s0 = 'a';\n${doubling}\nredis.get(s60)`).key.parts.some((part) => typeof part !== 'string'),
  ).toBe(true);
});
