import { describe, expect, it } from 'vitest';
import { lintText } from '../support/lint';
import { markCalls } from './support';

const manifest = (dependencies) => ({ 'package.json': JSON.stringify({ dependencies }) });

describe('JavaScript', () => {
  const files = {
    'whole.js': `const Redis = require('ioredis');\nmodule.exports = new Redis();`,
    'named.js': `const { createClient } = require('redis');\nconst client = createClient();\nmodule.exports = { client, get: () => client, map: new Map() };`,
    'parts.js': `let client;\nexports.open = async () => { client = require('redis').createClient(); return client; };`,
  };
  it.each([
    `require('./whole').«get»('a');`,
    `import redis from './whole.js';\nredis.«get»('a');`,
    `const { client, get, map } = require('./named');\nclient.«get»('a'); get().«del»('a'); map.get('a');`,
    `const named = require('./named');\nnamed.client.«get»('a'); named.get('a');`,
    `import { client } from './named.js';\nclient.«get»('a');`,
    `async function go() { (await require('./parts').open()).«get»('a'); }`,
    `const Redis = require('ioredis').default;\nnew Redis.Cluster([]).«get»('a');`,
    `const Redis = require('ioredis');\nclass A { constructor() { this.redis = new Redis(); } go() { this.redis.«get»('a'); } }`,
    `const Redis = require('ioredis');\nconst state = { client: null };\nstate.client = new Redis();\nstate.client.«get»('a');`,
    `const Redis = require('ioredis');\nglobal.redis ||= new Redis();\nconst redis = global.redis;\nredis.«get»('a');`,
    `/** @param {import('ioredis').Redis} redis */\nfunction go(redis) { redis.«get»('a'); }`,
    `const Redis = require('ioredis');\n/** @type {?Redis} */\nlet redis;\nredis.«get»('a');`,
    `/** @typedef {import('redis').RedisClientType} Client */\n/** @returns {Promise<Client>} */\nconst open = () => lookUp();\n(await open()).«get»('a');`,
    `/** @import { Redis } from 'ioredis' */\n/** @param {object} deps\n @param {Redis} deps.cache */\nfunction go(deps) { deps.cache.«get»('a'); }`,
    `class A {\n  /** @param {import('ioredis').Redis} redis */\n  constructor(redis) { this.redis = redis; }\n  go() { this.redis.«get»('a'); }\n}`,
    `(/** @type {import('ioredis').Redis} */ (lookUp())).«get»('a');`,
    `function go(redis) { redis.get('a'); }`,
    `const Redis = require('ioredis');\nfunction Store() { this.db = new Redis(); this.seen = new Map(); }\nStore.prototype.read = function () { const self = this; self.db.«get»('a'); this.seen.get('a'); };\nnew Store().db.«del»('a');`,
    `const Redis = require('ioredis');\nvar Store = function () {};\nStore.prototype = { open() { this.db = new Redis(); }, read: function () { this.db.«get»('a'); } };`,
    `const Redis = require('ioredis');\nfunction Store() { this.db = new Redis(); }\nStore.prototype.raw = function () { return this.db; };\nnew Store().raw().«get»('a');`,
    `const Redis = require('ioredis');\nfunction Store() { this.db = new Redis(); }\nfunction Memory() { this.db = make(); }\nMemory.prototype.read = function () { this.db.get('a'); };\nStore.prototype.each = function () { run(function () { this.db.get('a'); }); };`,
  ])('%s', (code) => {
    expect(markCalls(code, { file: 'sample.js', files })).toBe(code);
  });
});

describe('clients and their commands', () => {
  it.each([
    `import Valkey from 'iovalkey';\nnew Valkey().«scanStream»();`,
    `import { kv } from '@vercel/kv';\nkv.«get»('a'); kv.json.«get»('a'); kv.pipeline().«get»<string[]>('a').«incr»('a').exec();`,
    `import { Redis } from '@upstash/redis/cloudflare';\nRedis.fromEnv().«exec»(['GET', 'a']);`,
    `import { createClient as make } from '@redis/client';\nconst c = await make().on('error', log).connect();\nc.«zRangeWithScores»('a', 0, 1); c.«configGet»('a');`,
    `import * as redis from 'redis';\nredis.createClientPool().execute((client) => client.«get»('a'));\nredis.createSentinel().«get»('a');`,
    `import { createCluster } from 'redis';\nconst c = createCluster();\n(await c.nodeClient(c.masters[0])).«scanIterator»();\nc.«sendCommand»('a', true, ['GET', 'a']);`,
    `import Redis from 'ioredis';\nconst r = new Redis();\nr.«call»('GET', 'a'); r.call(name, 'a'); r.call('NONSENSE'); r.get.call(r, 'a'); r.constructor(); r.disconnect();`,
    `import Redis = require('ioredis');\nlet r: any;\nr = new Redis();\nr.«get»('a');`,
    `import Redis from 'ioredis';\ndeclare global { var shared: Redis }\nshared.«get»('a'); globalThis.shared.«get»('a');`,
    `import Redis from 'ioredis';\nnew Proxy({} as Redis, {}).«get»('a');`,
    `import Redis from 'ioredis';\ninterface Cache { get(key: string): unknown }\nconst cache: Cache = new Redis();\ncache.«get»('a');`,
    `import Redis from 'ioredis';\nimport { once } from 'lodash';\nconst open = once(() => new Redis());\nopen().«get»('a');`,
    `import Redis from 'ioredis';\nimport { container } from 'tsyringe';\ncontainer.resolve<Redis>('a').«get»('a'); container.resolve<Map<string, Redis>>('b').get('a');`,
    `import Redis from 'ioredis';\nids.reduce((batch, id) => batch.«del»(id), new Redis().pipeline()).«get»('a').exec();\nids.reduce((seen, id) => seen.set(id, 1), new Map()).get('a');`,
    `import Redis from 'ioredis';\ndeclare const all: Record<string, Redis>;\nfor (const [name, client] of Object.entries(all)) [client.«get»('a'), name.substr(1)];`,
    `import Redis from 'ioredis';\nimport { Container } from 'typedi';\nclass Store { client = new Redis(); get(key) {} }\nconst Shared = new Redis();\nContainer.get(Redis).«get»('a'); Container.get(Store).client.«get»('a'); Container.get(Store).get('a'); Container.get(Shared).get('a');`,
    `import Redis from 'ioredis';\nimport { remember } from '@epic-web/remember';\nremember('a', () => new Redis()).«get»('a'); remember('b', () => new Map()).get('a');`,
    `import Redis from 'ioredis';\ndeclare function use(name: Map<string, string>, client: Redis): void;\n(a: Parameters<typeof use>[0], b: Parameters<typeof use>[1]) => [a.get('a'), b.«get»('a')];`,
    `import { Cluster, Redis } from 'ioredis';\ntype Client<T> = T extends 'cluster' ? Cluster : Redis;\ntype Store<T> = T extends 'redis' ? Redis : Unknown;\n(a: Client<T>, b: Store<T>) => [a.«get»('a'), b.get('a')];`,
    `import { createClient } from '@supabase/supabase-js';\ncreateClient().select('a');`,
    `import type { RedisOptions } from 'ioredis';\ndeclare const options: RedisOptions;\noptions.sentinels.keys();`,
  ])('%s', (code) => {
    expect(markCalls(code)).toBe(code);
  });

  it('keeps every link of a chain that is deeper than its guard', () => {
    const { calls } = lintText(
      `import Redis from 'ioredis';\nnew Redis().pipeline()${`.get('shop:a')`.repeat(490)}.exec();`,
    );
    expect(calls).toHaveLength(490);
  });
});

describe('collections and promises with no type', () => {
  it.each([
    `const open = new Map();\nfunction to(name) { if (!open.has(name)) open.set(name, new Redis()); return open.get(name); }\nto('a').«get»('b');`,
    `const open = {};\nfunction to(name) { open[name] ??= new Redis(); return open[name]; }\nto('a').«get»('b');`,
    `const pool = [];\npool.push(new Redis());\npool[next].«get»('a'); pool.forEach((client) => client.«quit»());`,
    `class A {\n  constructor() { this.all = new Map(); }\n  add(name) { this.all.set(name, new Redis()); }\n  stop() { for (const [name, client] of this.all) [client.«quit»(), name.substr(1)]; }\n}`,
    `class A {\n  #all = new Set();\n  add() { this.#all.add(new Redis()); }\n  stop() { for (const client of this.#all) client.«quit»(); }\n}`,
    `const open = new Map();\nopen.set(name, new Redis());\nfor (const [, client] of open.entries()) client.«get»('a');`,
    `const ready = new Promise((resolve) => { const client = new Redis(); client.on('ready', () => resolve(client)); });\nready.then((client) => client.«get»('a'));`,
    `const ready = new Promise((resolve) => new Redis().«get»('a', resolve));\nready.then((reply) => reply.get('a'));`,
    `const all = new Map();\nall.set('redis', new Redis());\nall.get('settings').get('a');`,
    `const all = new Map();\nall.set(REDIS, new Redis());\nexports.add = (name, service) => all.set(name, service);\nall.get(SETTINGS).get('a');`,
    `const all = {};\nall[REDIS] = new Redis();\nall.settings = new Map();\nall[name].get('a');`,
    `const all = [];\nall.push(new Redis(), require('axios').create());\nall[1].get('a');`,
    `class A { all = []; add() { this.all.push(new Redis()); } }\nclass B { all = []; go() { this.all[0].get('a'); } }`,
  ])('%s', (body) => {
    const code = `const Redis = require('ioredis');\n${body}`;
    expect(markCalls(code, { file: 'sample.js' })).toBe(code);
  });
});

describe('libraries that hand out a client', () => {
  it.each([
    `import { RedisService } from '@liaoliaots/nestjs-redis';\nclass A { constructor(private s: RedisService) {} go() { this.s.getOrThrow().«get»('a'); } }`,
    `import { Queue } from 'bullmq';\nconst queue = new Queue('mail');\n(await queue.client).«llen»('a'); queue.keys();`,
    `import Fastify from 'fastify';\nconst app = Fastify();\napp.get('/', (request) => [app.redis.«get»('a'), request.server.redis.«get»('a'), request.body.redis.get('a')]);`,
    `import type { FastifyPluginAsync } from 'fastify';\nconst routes: FastifyPluginAsync = async (fastify) => { const { redis } = fastify; redis.«get»('a'); redis.cache.«get»('a'); redis.pipeline().«get»('a'); };`,
    `import fp from 'fastify-plugin';\nfp(async (fastify) => fastify.redis.«get»('a'));`,
  ])('%s', (code) => {
    expect(markCalls(code, { files: manifest({ '@fastify/redis': '9' }) })).toBe(code);
  });

  it('does not take fastify.redis for a client without the plugin', () => {
    expect(lintText(`import Fastify from 'fastify';\nFastify().redis.get('a');`).calls).toEqual([]);
  });

  it('adds those in the configuration', () => {
    const clients = ['cache', 'getCache', 'Cache'].map((name) => ({
      module: '@acme/infra',
      export: name,
      package: 'ioredis',
    }));
    const code = `import { cache, getCache, type Cache, db } from '@acme/infra';\ncache.«get»('a'); (await getCache()).«get»('a'); (c: Cache) => c.«get»('a'); db.get('a');`;
    expect(markCalls(code, { config: { clients } })).toBe(code);
  });
});

describe('cycles', () => {
  it.each([
    `const a = b, b = a;\na.get('a');`,
    `type A = B | A; type B = A;\ndeclare const a: A;\na.get('a');`,
    `class A extends B {} class B extends A {}\nnew A().get('a');`,
    `const go = (n) => (n ? go(go(n)) : go(go(go(n))));\ngo(1).get('a');`,
    `import { a } from './sample';\nexport { a };\na.get('a');`,
    `import Redis from 'ioredis';\nlet a = b ?? new Redis();\nlet b = a;\na.«get»(key); b.«get»(key);\nconst key = key + 'a';`,
    `import Redis from 'ioredis';\nlet batch = new Redis().multi();\nbatch = batch.«get»('a');\nbatch = batch.«get»('b');`,
  ])('%s', (code) => {
    expect(markCalls(code)).toBe(code);
  });
});
