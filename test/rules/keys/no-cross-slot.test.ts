import { IOREDIS, NODE_REDIS, UPSTASH } from '../../support/clients';
import { testRule } from '../../support/rule-harness';

const run = (body: string) =>
  `export async function run(id: string, to: string, ids: string[], key: string, prefix: string) {\n${body}\n}`;
const io = (body: string, options = '') =>
  `import { Cluster } from 'ioredis';\nconst redis = new Cluster([process.env.URL!]${options});\n${run(body)}`;
const node = (body: string) =>
  `import { createCluster } from 'redis';\nconst redis = createCluster({ rootNodes: [] });\n${run(body)}`;
const either = (body: string) =>
  `import type { Cluster, Redis } from 'ioredis';\ndeclare const redis: Redis | Cluster;\n${run(body)}`;
const config = { redis: { cluster: true } };

const onGlide = (code: string) =>
  `import { ClusterBatch, GlideClusterClient } from '@valkey/valkey-glide';\ndeclare const redis: GlideClusterClient;\n${code}`;
const onEgg = (call: string, settings: string) => ({
  code: `import { Service } from 'egg';\nexport class Carts extends Service {\n  close() {\n    return this.app.${call};\n  }\n}`,
  files: {
    'package.json': '{ "dependencies": { "egg-redis": "2.6.1" } }',
    'config/config.default.js': `exports.redis = { ${settings} };`,
  },
});

testRule('no-cross-slot', {
  hits: {
    'an atomic batch of GLIDE': onGlide(`redis.exec(new «ClusterBatch»(true).get('shop:a').get('shop:b'), true);`),
    'MGET in an atomic batch of GLIDE': onGlide(
      `redis.exec(new «ClusterBatch»(true).mget(['shop:a', 'shop:b']), true);`,
    ),
    'a cluster in the configuration of Egg': onEgg(`redis.«del»('shop:a', 'shop:b')`, `client: { cluster: true }`),
    'a named cluster of Egg': onEgg(
      `redis.get('carts').«del»('shop:a', 'shop:b')`,
      `clients: { carts: { cluster: true } }`,
    ),
    'a pipeline, when the server is a cluster': {
      config,
      code: `redis.«pipeline»().get('shop:a').get('shop:b').exec();`,
      severity: 'warning',
    },
    'a pipeline that is given as a list': {
      config,
      code: `redis.«pipeline»([['get', 'shop:a'], ['get', 'shop:b']]).exec();`,
    },
    'a script': { config, code: `redis.«eval»('return 1', 2, 'shop:a', 'shop:b');` },
    'a client that may be a cluster': { code: either(`redis.«del»('shop:a', 'shop:b');`), severity: 'info' },
    'two kinds of key': {
      clients: IOREDIS,
      code: io('redis.«del»(`shop:a:${id}`, `shop:b:${id}`);'),
      severity: 'error',
    },
    'fixed keys': { clients: ['redis4', 'redis5'], code: node(`redis.«mGet»(['shop:a', 'shop:b']);`) },
    'a command that no client splits': { clients: NODE_REDIS, code: node(`redis.«rename»('shop:a', 'shop:b');`) },
    'a mapped list': io('redis.«mget»(ids.map((each) => `shop:a:${each}`));'),
    'a builder as the callback': io('const keyOf = (n: string) => `shop:a:${n}`;\nredis.«del»(...ids.map(keyOf));'),
    'a list that a loop fills': io(
      'const keys = [];\nfor (const each of ids) keys.push(`shop:a:${each}`);\nredis.«mget»(keys);',
    ),
    'a tag for each item': io('redis.«mget»(ids.map((each) => `shop:a:{${each}}`));'),
    'different tags': io(`redis.«sunion»('{a}:x', '{b}:x');`),
    'two ids': io('redis.«smove»(`shop:{${id}}`, `shop:{${to}}`, 1);'),
    'an id first': io('redis.«del»(`${id}:a`, `${id}:b`);'),
    MSET: io(`redis.«mset»({ 'shop:a': 1, 'shop:b': 2 });`),
    'a script': io(`redis.«eval»('return 1', 2, 'shop:a', 'shop:b');`),
    'a raw command': io(`redis.«call»('MGET', 'shop:a', 'shop:b');`),
    'a command in a pipeline': io(`redis.pipeline().«del»('shop:a', 'shop:b').exec();`),
    'a transaction': {
      clients: NODE_REDIS,
      code: node('redis.«multi»().incr(`shop:a:${id}`).incr(`shop:b:${id}`).exec();'),
    },
    'a transaction, once': io(`redis.«multi»().del('shop:a', 'shop:b').exec();`),
    'the reply of KEYS': io(`const keys = await redis.keys('shop:*');\nredis.«del»(keys);`),
    'a page of SCAN': io(`const [, page] = await redis.scan(0, 'MATCH', 'shop:*');\nredis.«unlink»(...page);`),
    'a configured cluster': { config, clients: ['ioredis5', 'redis6'], code: `redis.«del»(['shop:a', 'shop:b']);` },
    'a pipeline over a list': {
      clients: IOREDIS,
      code: io(
        'const batch = redis.«pipeline»();\nids.forEach((each) => batch.get(`shop:a:${each}`));\nawait batch.exec();',
      ),
      severity: 'warning',
    },
    'a pipeline of node-redis': {
      clients: NODE_REDIS,
      code: node(`redis.«multi»().get('shop:a').get('shop:b').execAsPipeline();`),
      message: /pipeline fails unless one node/,
    },
    'the tags of two kinds of record': io(
      'return (userId: string, orderId: string) => redis.«del»(`user:{${userId}}`, `order:{${orderId}}`);',
    ),
  },
  quiet: {
    'a plain batch of GLIDE': onGlide(
      `redis.exec(new ClusterBatch(false).get('shop:a').mget(['shop:b', 'shop:c']), true);`,
    ),
    'WATCH on GLIDE': onGlide(`redis.watch(['shop:a', 'shop:b']);`),
    'a single server beside a cluster of Egg': onEgg(
      `redis.get('pages').del('shop:a', 'shop:b')`,
      `clients: { carts: { cluster: true }, pages: {} }`,
    ),
    'a pipeline with one tag': io('redis.pipeline().get(`shop:a:{${id}}`).get(`shop:b:{${id}}`).exec();'),
    'a single server': `redis.del('shop:a', 'shop:b');`,
    'the branch for a single server': { config, code: either(`if (!redis.isCluster) redis.del('shop:a', 'shop:b');`) },
    'a service that hides its cluster': { config, clients: UPSTASH, code: `redis.del('shop:a', 'shop:b');` },
    'a client that splits the command': { clients: ['redis6'], code: node(`redis.mGet(['shop:a', 'shop:b']);`) },
    'a key that the client drops': { clients: ['redis5'], code: node(`redis.del('shop:a', 'shop:b');`) },
    'a common tag': io('redis.del(`shop:a:{${id}}`, `shop:b:{${id}}`);'),
    'a tag under two names': io('redis.del(`shop:a:{${id}}`, `shop:b:{${to}}`);'),
    'a tag that is the other key': io('redis.del(`shop:${id}`, `{shop:${id}}:meta`);'),
    'a common tag in a list': io('redis.mget(ids.map((each) => `{shop:${id}}:${each}`));'),
    'a tag that the items may share': io('redis.mget(JSON.parse(key).map((line) => `{${line.cart}}:${line.sku}`));'),
    'a tag in the client prefix': io(`redis.del('shop:a', 'shop:b');`, `, { keyPrefix: '{shop}:' }`),
    'an unknown client prefix': io(`redis.del('shop:a', 'shop:b');`, `, { keyPrefix: process.env.P }`),
    'an unknown prefix': io('redis.del(`${prefix}:a`, `${prefix}:b`);'),
    'a part that may be a tag': io('const part = to ? `{${id}}` : id;\nredis.del(`a:${part}`, `b:${part}`);'),
    'a key within a key': io('redis.del(`lock:${key}`, `meta:${key}`);'),
    'fixed keys that share a slot': io(`redis.del('shop', '{shop}:a');`),
    'an unknown list': io('redis.mget(ids);'),
    'one key at a time': io(
      'for (const each of ids) redis.del(`shop:a:${each}`);\nids.map((n) => redis.get(`shop:${n}`));',
    ),
    'one key in a transaction': io('redis.multi().incr(`shop:a:${id}`).expire(`shop:a:${id}`, 9).exec();'),
    'a search within a tag': io('const keys = await redis.keys(`{shop:${id}}:*`);\nredis.del(keys);'),
    'found keys one by one': io(`for (const each of await redis.keys('shop:*')) redis.del(each);`),
  },
});
