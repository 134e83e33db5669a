import { NODE_REDIS } from '../../support/clients';
import { testRule } from '../../support/rule-harness';

const js = (clients, code: string, more = {}) => ({ clients, file: 'sample.js', code, ...more });
const own = (options: string, code: string) =>
  `const { createClient } = require('redis');\nconst redis = createClient(${options});\n${code}`;

const promisifying = (code: string) => own('', `const { promisify } = require('node:util');\n${code}`);

const injected = (source: string, ...passed: string[]) =>
  js(['redis5'], `import 'node:process';\n${source}`, {
    files: {
      'main.js': `import { createClient } from 'redis';\nimport { Tags } from './sample.js';\nconst redis = createClient();
export const all = [${passed.map((each) => `new Tags(${each})`).join(', ')}];`,
    },
  });
const tags = (parameter: string, value: string, method = '«sunion»') =>
  `export class Tags { constructor(${parameter}) { this.store = ${value}; } all() { return this.store.${method}('a:b'); } }`;

const cached = (major: number, maker: string, code: string) => ({
  file: 'sample.js',
  hasNoCall: true,
  code: `import * as manager from 'cache-manager${major}';\n${maker}\n${code}`,
});
const CACHE_4 = `import store from 'cache-manager-ioredis';\nconst cache = manager.caching({ store });`;
const CACHE_7 = `import { createKeyv } from 'keyv-redis5';\nconst cache = manager.createCache({ stores: [createKeyv('redis://cache')] });`;
const COUNTS = `await redis.multi().hLen('a:b').sCard('a:c').exec()`;

testRule('no-unknown-client-api', {
  hits: {
    'a state of version 3': js(NODE_REDIS, `if («redis?.ready») use();`, {
      message: /Use isReady/,
    }),
    'a state of ioredis': js(['redis3', 'redis5'], `job.status = 'done';\nuse(«redis.status» === 'ready');`),
    'a state that is returned': js(['ioredis5', 'upstash'], `export const isUp = () => redis && «redis.isOpen»;`),
    'an event for messages': js(NODE_REDIS, `await redis.pSubscribe('a:*');\nredis.on(«'pmessage'», use);`),
    'a subscription with no listener': js(NODE_REDIS, `await redis.«subscribe»('a:b', 'a:c');`),
    'a reply that a caller awaits on version 3': js(
      ['redis3'],
      `function banner() { return redis.«get»('a:b'); }\nconst latest = async () => banner();\nlatest().then((text) => use(text));`,
    ),
    'a reply that is indexed as a pair': js(NODE_REDIS, `const replies = ${COUNTS};\nuse(«replies[1][1]»);`),
    'a reply that is taken apart as a pair': js(['redis5'], `const [«[, fields]»] = ${COUNTS};\nuse(fields);`),
    'replies that are mapped as pairs': js(['redis5'], `use((${COUNTS}).map((«[error, size]») => size));`),
    'camel case on Upstash': { clients: ['upstash'], code: `await redis.«hGetAll»('a:b');`, fixed: '.hgetall(' },
    'a close on Upstash': js(['upstash'], `await redis.«quit»();`),
    'an injected client': injected(tags('client', 'client'), 'redis'),
    'one in a pattern': injected(tags('{ client }', 'client'), '{ client: redis }'),
    'one in options': injected(tags('options', 'options.client'), '{ client: redis }'),
    'a method of a later cache-manager': cached(4, CACHE_4, `await cache.«clear»();`),
    'a method of an earlier one': cached(7, CACHE_7, `await cache.«reset»();`),
    'a command in lower case': {
      clients: NODE_REDIS,
      code: `export const has = (id: string) => redis.«sismember»('a:b', id);`,
      fixed: `redis.sIsMember('a:b', id)`,
      manual: true,
      severity: 'error',
    },
    'a command in camel case': { code: `await redis.«setEx»('a:b', 60, 'c');`, fixed: `redis.setex('a:b', 60, 'c')` },
    'one whose arguments differ': js(['redis4'], `await redis.«zadd»('a:b', 1, 'c');`, { message: /Use zAdd/ }),
    'one with a callback': js(['redis4'], `redis.«hgetall»('a:b', (error, all) => use(all));`),
    'one in a batch': js(['redis5'], `await redis.multi().«zadd»('a:b', 1, 'c').exec();`),
    'camel case on version 3': js(['redis3'], `redis.«hGetAll»('a:b', (error, all) => use(all));`),
    'a read in a batch': js(['redis4'], `await redis.multi().«hgetall»('a:b').exec();`, { fixed: '.hGetAll(' }),
    'a method that is promisified': js(['redis4'], promisifying(`const all = promisify(redis.«hgetall»).bind(redis);`)),
    'a method that is bound': js(['redis4'], promisifying(`const all = promisify(redis.«hgetall».bind(redis));`)),
    'a promisified method that takes no callback': js(
      NODE_REDIS,
      promisifying(`const get = promisify(«redis.get»).bind(redis);`),
      { message: /never settles/ },
    ),
    'a command that is gone': js(['redis4'], `await redis.«hmset»('a:b', all);`, { message: /Use hSet/ }),
    'one beside another client that is patched': js(
      ['redis4'],
      own(
        '',
        `const other = createClient();\nfor (const name of names) other[name] = wrap(name);\nredis.«zadd»('a:b', 1, 'c');`,
      ),
    ),
    'one beside a proxy of the client': js(
      ['redis4'],
      own('', `exports.timed = new Proxy(redis, traps);\nredis.«zadd»('a:b', 1, 'c');`),
    ),
    'connect on version 3': js(['redis3'], `await redis.«connect»();`),
    'close on version 4': js(['redis4'], `await redis.«close»();`),
    'a client from another file': js(['redis4'], `const { redis } = require('./db');\nredis.«zadd»('a:b', 1, 'c');`, {
      files: { 'db.js': own('', 'module.exports = { redis };') },
    }),
    'a reply that is awaited on version 3': js(['redis3'], `const text = await redis.«get»('a:b');\nuse(text);`),
    'then on version 3': js(['redis3'], `redis.«del»('a:b').then(done);`),
    'an export that is gone': js(['redis5'], `import { commandOptions } from 'redis';\nuse(«commandOptions»({}));`),
    'an export that is yet to come': js(['redis3'], `const all = require('redis');\n«all.createCluster»({});`),
  },
  quiet: {
    'a state that is asked for in both ways': js(['redis5'], `if (redis.isReady || redis.connected) redis.get('a:b');`),
    'a state that the application keeps': js(
      ['redis5'],
      `redis.on('ready', () => { redis.connected = true; });\nif (redis.connected) redis.get('a:b');`,
    ),
    'a state that may be absent': js(['ioredis5'], `if (redis.isOpen !== false) redis.get('a:b');`),
    'an event where it is emitted': js(['redis3', 'ioredis5'], `redis.subscribe('a:b');\nredis.on('message', use);`),
    'an event that the application emits': js(
      ['redis5'],
      `redis.subscribe('a:b', (text) => redis.emit('message', text));\nredis.on('message', use);`,
    ),
    'a caller that reads nothing on version 3': js(['redis3'], `const drop = () => redis.del('a:b');\nawait drop();`),
    'a wrapper with a callback on version 3': js(
      ['redis3'],
      `const read = (done) => redis.get('a:b', done);\nread((error, text) => use(text));`,
    ),
    'a reply that is a list': js(
      ['redis5'],
      `const all = await redis.multi().lRange('a:b', 0, 1).exec();\nuse(all[0][1]);`,
    ),
    'a reply that may be a pair': js(['redis5'], `const [size] = ${COUNTS};\nuse(size?.[1] ?? size);`),
    'pairs on ioredis': js(['ioredis5'], `const [[, size]] = await redis.multi().hlen('a:b').exec();\nuse(size);`),
    'a class that is also given something else': injected(tags('client', 'client', 'sunion'), 'redis', 'other'),
    'the methods of a cache': cached(4, CACHE_4, `await cache.reset();`),
    'a method that a cache is given': cached(7, CACHE_7, `cache.reset = cache.clear;\nawait cache.reset();`),
    'the spellings of node-redis': js(NODE_REDIS, `await redis.hGetAll('a:b'); await redis.HGETALL('a:b');`),
    'legacy mode': js(['redis4'], own('{ legacyMode: true }', `redis.hgetall('a:b', done); await redis.connect();`)),
    'options that cannot be seen': js(['redis4'], own('settings', `redis.hgetall('a:b', done);`)),
    'the legacy view': js(['redis5'], `redis.legacy().hgetall('a:b', done);`),
    'a method that is added': js(['redis4'], `redis.hgetall = redis.hGetAll;\nawait redis.hgetall('a:b');`),
    'methods that are added in a loop': js(
      ['redis4'],
      `for (const name of names) redis[name.toLowerCase()] = redis[name];\nawait redis.hgetall('a:b');`,
    ),
    'a client that is handed over to be patched': js(['redis4'], `patch(redis);\nawait redis.hgetall('a:b');`),
    'a method that is asked for': js(
      ['ioredis5'],
      `if (typeof redis.setEx === 'function') redis.setEx('a:b', 1, 'c');`,
    ),
    'a branch for each client': js(['ioredis5'], `if (isNew) redis.hGetAll('a:b'); else redis.hgetall('a:b');`),
    'a promisified method': js(['redis3'], `redis.get = promisify(redis.get);\nuse(await redis.get('a:b'));`),
    'promisify where there are callbacks': js(
      ['redis3'],
      promisifying(`const all = promisify(redis.hgetall).bind(redis);`),
      { hasNoCall: true },
    ),
    'promisify for an older version only': js(
      ['redis4'],
      promisifying(`const get = isOld ? promisify(redis.get) : redis.get;`),
      { hasNoCall: true },
    ),
    'a method that is bound if it is there': js(['redis4'], `const all = redis.hgetall?.bind(redis);`, {
      hasNoCall: true,
    }),
    'an await that reads nothing': js(['redis3'], `await redis.del('a:b');`),
    'another object': js(['redis4'], `await redis.get('a:b'); response.end(); other.hgetall('a:b');`),
    'a subclass with the method': `import Redis from 'ioredis';\nclass Own extends Redis { hGet(key: string) { return this.get(key); } }\nnew Own().hGet('a:b');`,
    'an export that is asked for': js(
      ['redis3'],
      `const all = require('redis');\nif (all.createCluster) all.createCluster({});`,
      {
        hasNoCall: true,
      },
    ),
  },
});
