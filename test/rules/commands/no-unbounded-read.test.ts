import { IOREDIS, NODE_REDIS, UPSTASH } from '../../support/clients';
import { testRule } from '../../support/rule-harness';

testRule('no-unbounded-read', {
  hits: {
    ...Object.fromEntries(
      Object.entries({
        'a delete overtakes': `await Promise.all([redis.«lrange»('a:b', 0, -1), redis.del('a:b')]);`,
        'is deleted afterwards': `const items = await redis.«lrange»('a:b', 0, -1);\nawait redis.del('a:b');`,
        'others shift': `export const all = () => redis.«lrange»('a:b', 0, -1);\nexport const next = () => redis.lpop('a:b');`,
      }).map(([name, code]) => [`a list that ${name}`, { code, fixed: 'lrangeInPages(', manual: true }]),
    ),
    HGETALL: {
      clients: IOREDIS,
      code: `export const all: Record<string, string> = await redis.«hgetall»('a:b');`,
      fixed: `await scanHash(redis, 'a:b');`,
      severity: 'hint',
      safe: false,
    },
    'the hash reads of node-redis': {
      clients: NODE_REDIS,
      code: `export const all = [redis.«hGetAll»('a:b'), redis.«hKeys»('a:b'), redis.«hVals»('a:b')];`,
      fixed: `scanHash(redis, 'a:b')`,
    },
    'an enumerated hash': {
      code: `const all = await redis.«hgetall»('a:b');\nfor (const id in all) console.log(all[id]);`,
      fixed: `scanHash(`,
    },
    'a hash with fields that vary': {
      code: `
        export const put = (id: string) => redis.hset('a:b', id, 1);
        export const stamp = () => redis.hset('a:b', 'updated', 1);
        export const all = () => redis.«hgetall»('a:b');`,
      fixed: `scanHash(`,
    },
    SMEMBERS: {
      clients: [...IOREDIS, ...UPSTASH],
      code: `export const all: string[] = await redis.«smembers»('a:b');`,
      fixed: `scanSet(redis, 'a:b')`,
    },
    'the other reads of node-redis': {
      clients: NODE_REDIS,
      code: `export const all: string[][] = [await redis.«sMembers»('a:b'), await redis.«zRange»('a:c', 0, -1), await redis.«lRange»('a:d', 0, -1)];`,
      fixed: `scanSet(redis, 'a:b')`,
    },
    'a whole list': {
      clients: IOREDIS,
      code: `export const all = redis.«lrange»('a:b', 0, -1);`,
      fixed: `lrangeInPages(redis, 'a:b')`,
    },
    'type arguments': {
      clients: UPSTASH,
      code: `export const all: number[][] = [await redis.«lrange»<number>('a:b', 0, -1), await redis.«zrange»<number[]>('a:c', 0, -1)];`,
      fixed: `lrangeInPages<number>(redis, 'a:b')`,
    },
    'a whole sorted set': {
      code: `export const all = [redis.«zrange»('a:b', 0, -1), redis.«zrevrange»('a:b', 0, -1)];`,
      fixed: `scanSortedSet(redis, 'a:b')`,
    },
    JavaScript: {
      clients: ['ioredis5', 'upstash'],
      file: 'sample.js',
      code: `export const all = redis.«smembers»('a:b');`,
      fixed: `async function scanSet(client, key) {`,
    },
    'scores, with no fix': `await redis.«zrange»('a:b', 0, -1, 'WITHSCORES');`,
    'every score': `await redis.«zrangebyscore»('a:b', '-inf', '+inf');\nawait redis.«zrevrangebyscore»('a:b', Infinity, 0);`,
    'every score on Upstash': {
      clients: UPSTASH,
      code: `await redis.«zrange»('a:b', '-inf', '+inf', { byScore: true });`,
    },
    'a whole stream': `await redis.«xrange»('a:b', '-', '+');`,
    'set algebra': `await redis.«sinter»('a:b', 'a:c');\nawait redis.«sunion»('a:b', 'a:c');\nawait redis.«sdiff»('a:b', 'a:c');`,
    'a pipeline, with no fix': `await redis.multi().«lrange»('a:b', 0, -1).del('a:b').exec();`,
    'a raw command, with no fix': {
      clients: ['redis5'],
      code: `await redis.«sendCommand»(['LRANGE', 'a:b', '0', '-1']);`,
    },
    'a named callback, with no fix': `export const all = (done) => redis.«smembers»('a:b', done);`,
    'a binary key, with no fix': `export const all = (key: Buffer) => redis.«smembers»(key);`,
    'an Upstash hash, with no fix': { clients: UPSTASH, code: `await redis.«hgetall»<Record<string, string>>('a:b');` },
  },
  quiet: {
    'records that are read side by side': `const users = await Promise.all(keys.map((key) => redis.hgetall(key)));\nusers.map((user) => user.name);`,
    'a record that is awaited later': `const pending = redis.hgetall('a:b');\nconsole.log((await pending).name);`,
    'a record in a batch': `const [[, user]] = await redis.multi().hgetall('a:b').exec();\nconsole.log(user.name);`,
    'a named field': {
      clients: [...IOREDIS, ...UPSTASH],
      code: `const user = await redis.hgetall('a:b');\nif (Object.keys(user).length > 0) console.log(user.name);`,
    },
    'a pattern': { clients: NODE_REDIS, code: `const { name, email } = await redis.hGetAll('a:b');` },
    'a default': `const user = (await redis.hgetall('a:b')) ?? {};\nconsole.log(user['name']);`,
    'a callback': {
      clients: ['redis3', 'ioredis5'],
      code: `redis.hgetall('a:b', (error, user) => console.log(user.name));`,
    },
    'a then': `redis.hgetall('a:b').then((user) => user.name);`,
    'one of several replies': `const [user] = await Promise.all([redis.hgetall('a:b'), redis.get('a:c')]);\nconsole.log(user.name);`,
    'a type argument': { clients: UPSTASH, code: `type User = { name: string };\nawait redis.hgetall<User>('a:b');` },
    'a cast': `interface User { name: string }\nexport const load = async () => (await redis.hgetall('a:b')) as unknown as User;`,
    'a parser': `const parse = (raw) => ({ name: raw.name });\nparse(await redis.hgetall('a:b'));`,
    'a hash that is written as a record': `
      export const save = (id, name) => redis.hset(\`user:\${id}\`, { name });
      export const load = (id) => redis.hgetall(\`user:\${id}\`);`,
    'a page': {
      clients: [...IOREDIS, ...UPSTASH],
      code: `await redis.lrange('a:b', 0, 99);\nawait redis.zrange('a:c', 0, 0);`,
    },
    'the last few': { clients: NODE_REDIS, code: `await redis.zRange('a:b', -10, -1);` },
    'unknown bounds': {
      clients: [...IOREDIS, ...UPSTASH],
      code: `export const page = (from, to) => redis.lrange('a:b', from, to);`,
    },
    'a LIMIT': { clients: IOREDIS, code: `await redis.zrangebyscore('a:b', '-inf', '+inf', 'LIMIT', 0, 10);` },
    'the LIMIT of node-redis': {
      clients: NODE_REDIS,
      code: `await redis.zRangeByScore('a:b', '-inf', '+inf', { LIMIT: { offset: 0, count: 10 } });`,
    },
    'a span of scores': { clients: IOREDIS, code: `await redis.zrangebyscore('a:b', 0, Date.now());` },
    'a COUNT': { clients: UPSTASH, code: `await redis.xrange('a:b', '-', '+', 1);` },
    'a stored result': {
      clients: NODE_REDIS,
      code: `await redis.sInterStore('a:b', ['a:c', 'a:d']);\nawait redis.zRangeStore('a:b', 'a:c', 0, -1);`,
    },
  },
});
