import { expect, it } from 'vitest';
import { lintText } from '../support/lint';
import { markCalls } from './support';

const depending = (dependencies, files = {}) => ({
  files: { 'package.json': JSON.stringify({ dependencies }), ...files },
});
const EGG = { egg: '^3', 'egg-redis': '^2' };
const inService = (body) =>
  `const Service = require('egg').Service;\nmodule.exports = class extends Service { async run() { ${body} } };`;
const NAMED_CLIENTS = inService(`const sessions = this.app.redis.get('sessions'); await sessions.«get»('a');`);

it.each([
  ['an Egg service', inService(`const { app } = this; app.redis.«get»('a'); this.ctx.app.redis.«del»('a');`), EGG],
  ['Egg with no Redis plugin', inService(`this.app.redis.get('a');`), { egg: '^3' }],
  [
    "Egg's types",
    `import { Application, Context } from 'egg';
     export default (app: Application, ctx: Context) => [app.redis.«get»('a'), ctx.app.redis.«get»('a')];`,
    { egg: '^4', '@eggjs/redis': '^3' },
  ],
  ...[
    `exports.redis = { clients: { sessions: {} } };`,
    `export default { redis: { clients } as Options };`,
    `module.exports = () => { config.redis = {}; config.redis.clients = {}; };`,
  ].map((config) => [`Egg with ${config}`, NAMED_CLIENTS, EGG, { 'config/config.default.ts': config }]),
  [
    'Egg with several clients of another plugin',
    inService(`this.app.redis.«get»('a');`),
    EGG,
    { 'config/config.default.js': `module.exports = { redis: { client: {} }, mysql: { clients: {} } };` },
  ],
  [
    'Midway',
    `import { RedisService, RedisServiceFactory } from '@midwayjs/redis';
     export const f = (one: RedisService, all: RedisServiceFactory) => [one.«get»('a'), all.get('b').«get»('a')];`,
    {},
  ],
  [
    'AdonisJS',
    `import redis from '@adonisjs/redis/services/main';
     import type { RedisService } from '@adonisjs/redis/types';
     redis.«get»('a'); redis.connection('b').«get»('a'); redis.connection().ioConnection.«get»('a');
     export const f = (injected: RedisService) => injected.«get»('a');`,
    {},
  ],
  ['AdonisJS 5', `import Redis from '@ioc:Adonis/Addons/Redis';\nRedis.connection('b').«get»('a');`, {}],
  ["AdonisJS's provider", `import provider from '@adonisjs/redis/redis_provider';\nprovider.get('a');`, {}],
  ['koa-redis', `const store = require('koa-redis')({});\nstore.get('a'); store.client.«get»('a');`, {}],
  [
    'BullMQ 6',
    `import { Queue } from 'bullmq';
     const queue = new Queue('mail');
     (await queue.getBackend().client).«get»('a'); (await queue.backend.client).«get»('a');`,
    { bullmq: '^6' },
  ],
  ['ioredis 4 without new', `const redis = require('ioredis')();\nredis.«get»('a');`, { ioredis: '^4' }],
])('finds the calls in %s', (_name, marked, dependencies, files) => {
  expect(markCalls(marked, depending(dependencies, files))).toBe(marked);
});

const rulesIn = (text, files = {}) =>
  lintText(text, { files, config: { preset: 'strict' } }).findings.map(({ rule }) => rule);
const installed = (name, version) => ({
  'package.json': JSON.stringify({ dependencies: { [name]: '*' } }),
  [`node_modules/${name}/package.json`]: JSON.stringify({ version }),
});

it('lets AdonisJS subscribe and send commands on one service', () => {
  const code = `await redis.subscribe('news', () => {});\nawait redis.get('shop:news:last');`;
  expect(rulesIn(`import Redis from 'ioredis';\nconst redis = new Redis();\n${code}`)).toContain(
    'require-dedicated-connection',
  );
  expect(rulesIn(`import redis from '@adonisjs/redis/services/main';\n${code}`)).toEqual([]);
});

it.each([
  ['ioredis', '3.2.2', `new (require('ioredis'))()`],
  ['ioredis', '4.28.5', `new (require('ioredis'))()`],
  ['redis', '2.8.0', `require('redis').createClient()`],
  ['redis', '0.12.1', `require('redis').createClient()`],
])('judges %s %s', (name, version, creation) => {
  const rules = rulesIn(`const c = ${creation};\nc.keys('*', done);\nc.set('shop:a', 'b');`, installed(name, version));
  expect(rules).toEqual(expect.arrayContaining(['no-keys', 'require-ttl']));
});

it('asks for no timeout where ioredis has no such option', () => {
  const asks = (version) =>
    rulesIn(`import Redis from 'ioredis';\nnew Redis();`, installed('ioredis', version)).some((rule) =>
      rule.includes('timeout'),
    );
  expect([asks('4.24.6'), asks('4.25.0')]).toEqual([false, true]);
});
