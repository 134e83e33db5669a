import { NODE_REDIS } from '../../support/clients';
import { testRule } from '../../support/rule-harness';

const js = (clients, code: string, more = {}) => ({ clients, file: 'sample.js', code, ...more });
const own = (options: string, code: string) =>
  `const { createClient } = require('redis');\nconst redis = createClient(${options});\n${code}`;

const promisifying = (code: string) => own('', `const { promisify } = require('node:util');\n${code}`);

testRule('no-unknown-client-api', {
  hits: {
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
