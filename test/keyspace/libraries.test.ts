import { expect, it } from 'vitest';
import { renameKey } from '../../server/src/keyspace/rename';
import { keyspaceOf } from '../support/keyspace';
import { lintText } from '../support/lint';

const CLIENT = `import Redis from 'ioredis';\nexport const redis = new Redis();\nexport const prefixed = new Redis({ keyPrefix: 'shop:' });`;
const USES_CLIENT = `import { redis, prefixed } from './redis';\n`;
const QUEUE = `import { Queue, Worker } from 'bullmq';\n`;
const SESSIONS = `${USES_CLIENT}import { RedisStore } from 'connect-redis';\n`;
const KOA = `import store from 'koa-redis';\n`;

it.each([
  [`${QUEUE}new Queue('mail');\nnew Worker('mail', send);`, 'bullmq "" bull:mail:<part> null unknown'],
  [`${QUEUE}new Worker('mail', send, { prefix: '{jobs}' });`, 'bullmq "" {jobs}:mail:<part> null unknown'],
  [
    `${QUEUE}export const make = (name, options) => new Queue(name, options);`,
    'bullmq undefined bull:<name>:<part> null unknown',
  ],
  [`${QUEUE}new Queue('mail', { prefix: process.env.STAGE });`, 'bullmq "" <STAGE>:mail:<part> null unknown'],
  [`const Bull = require('bull');\nnew Bull('mail', process.env.REDIS_URL);`, 'bull "" bull:mail:<part> null unknown'],
  [
    `import Bull from 'bull';\nnew Bull('mail', { prefix: 'a', redis: { keyPrefix: 'b' } });`,
    'bull "" b:mail:<part> null unknown',
  ],
  [
    `import { BullModule } from '@nestjs/bullmq';\nBullModule.registerQueue({ name: 'mail' });`,
    'bullmq undefined bull:mail:<part> null unknown',
  ],
  [`${SESSIONS}new RedisStore({ client: prefixed });`, 'connect-redis "shop:" sess:<sessionId> string always'],
  [
    `${SESSIONS}new RedisStore({ client: redis, prefix: 'login:', disableTTL: true });`,
    'connect-redis "" login:<sessionId> string unknown',
  ],
  [
    `${USES_CLIENT}const Store = require('connect-redis')(session);\nnew Store({ client: redis });`,
    'connect-redis "" sess:<sessionId> string always',
  ],
  [
    `${KOA}import session from 'koa-generic-session';\nsession({ store: store() });`,
    'koa-redis undefined koa:sess:<sessionId> string unknown',
  ],
  [
    `${KOA}import session from 'koa-session';\nsession({ store: store(), prefix: 'login:' }, app);`,
    'koa-redis undefined login:<sessionId> string unknown',
  ],
  [
    `${USES_CLIENT}import { RateLimiterRedis } from 'rate-limiter-flexible';\nnew RateLimiterRedis({ storeClient: redis, keyPrefix: 'login' });`,
    'rate-limiter-flexible "" login:<key> string unknown',
  ],
  [
    `${USES_CLIENT}import Store from 'rate-limit-redis';\nnew Store({ sendCommand: (...words) => prefixed.call(...words) });`,
    'rate-limit-redis "shop:" rl:<key> string always',
  ],
  [
    `import { Redis } from '@upstash/redis';\nimport { Ratelimit } from '@upstash/ratelimit';\nnew Ratelimit({ redis: Redis.fromEnv() });`,
    '@upstash/ratelimit "" @upstash/ratelimit:<key> null unknown',
  ],
])('lists the keys of %j, as read and not to be renamed', (code, expected) => {
  const keyspace = keyspaceOf({ 'redis.ts': CLIENT, 'a.ts': code });
  const listed = keyspace.entries.map(
    ({ library, prefix, shape, type, expiry }) => `${library} ${JSON.stringify(prefix)} ${shape} ${type} ${expiry}`,
  );
  expect(listed).toEqual([expected]);
  const [entry] = keyspace.entries;
  expect(keyspace.isRead(entry)).toBe(true);
  expect(renameKey(keyspace, entry, `new${entry.shape}`)).toMatchObject({ reason: 'unwritable' });
});

it.each([
  `import { RateLimiterMemory } from 'rate-limiter-flexible';\nnew RateLimiterMemory({ keyPrefix: 'login' });`,
  `import session from 'koa-generic-session';\nsession({ store: new Map() });`,
  `${QUEUE}import { Queue as Own } from './own';\nnew Own('mail');`,
  `${SESSIONS}new RedisStore({ client: redis, prefix: process.env.PREFIX });`,
])('lists nothing for %j', (code) => {
  expect(keyspaceOf({ 'redis.ts': CLIENT, 'a.ts': code })).toMatchObject({ entries: [], unknown: [] });
});

const SETUP = `${SESSIONS}${QUEUE}new RedisStore({ client: redis });\nnew Queue('mail', { connection: redis });`;
const rulesFor = (code, setup) =>
  lintText(USES_CLIENT + code, { files: { 'redis.ts': CLIENT, 'setup.ts': setup } }).findings.map(
    ({ rule, severity }) => `${rule} ${severity}`,
  );

it.each([`redis.llen('bull:mail:wait')`, `redis.get('sess:' + id)`])('takes %s for written', (read) => {
  const code = `await redis.set('shop:a', 1, 'EX', 60);\nexport const look = (id) => ${read};`;
  expect(rulesFor(code, '')).toContain('no-unwritten-key info');
  expect(rulesFor(code, SETUP)).not.toContain('no-unwritten-key info');
});

it.each([
  `redis.set('sess:' + id, 'a')`,
  `redis.hgetall('sess:' + id)`,
  `redis.get('Sess:' + id)`,
  `redis.get('shop:other:' + id)`,
  `JSON.parse(await redis.get('sess:' + id))`,
])('causes no finding in %s', (call) => {
  const code = `export const use = async (id) => ${call};`;
  expect(rulesFor(code, '')).toEqual(expect.arrayContaining(rulesFor(code, SETUP)));
});
