import { IOREDIS, NODE_REDIS, UPSTASH } from '../../support/clients';
import { testRule } from '../../support/rule-harness';

const PUSH = `await redis.lpush('shop:log', 'x');\n`;

testRule('no-unbounded-collection', {
  hits: {
    LPUSH: {
      clients: [...IOREDIS, ...UPSTASH],
      code: `await redis.«lpush»('shop:log', 'x');`,
      fixed: `'x');\nawait redis.ltrim('shop:log', 0, 1999);`,
      manual: true,
      severity: 'hint',
    },
    RPUSH: {
      clients: NODE_REDIS,
      code: `export const length = await redis.«rPush»('shop:log', 'x');`,
      fixed: `await redis.lTrim('shop:log', -2000, -1);`,
    },
    'a chain': {
      code: `await redis\n  .multi()\n  .«lpush»('shop:log', 'x')\n  .exec();`,
      fixed: `'x')\n  .ltrim('shop:log', 0, 1999)\n  .exec();`,
    },
    'a trim of another list': {
      config: { limits: { maxElements: 50 } },
      code: `await redis.«lpush»('shop:log', 'x');\nawait redis.ltrim('shop:other', 0, 9);`,
      fixed: `redis.ltrim('shop:log', 0, 49)`,
    },
    'a stream, in words': {
      clients: IOREDIS,
      code: `await redis.«xadd»('shop:events', '*', 'a', 'b');`,
      fixed: `'shop:events', 'MAXLEN', '~', 2000, '*'`,
      manual: true,
    },
    'a stream, with options': {
      clients: NODE_REDIS,
      code: `redis.«xAdd»('shop:events', '*', { a: 'b' });`,
      fixed: 'TRIM: {',
    },
    'a stream over HTTP': { clients: UPSTASH, code: `redis.«xadd»('shop:events', '*', { a: 'b' });`, fixed: 'trim: {' },
    'a raw stream': {
      clients: NODE_REDIS,
      code: `redis.«sendCommand»(['XADD', 'shop:events', '*', 'a', 'b']);`,
      fixed: `'MAXLEN', '~', '2000', '*'`,
    },
    'a returned push, with no fix': `export const log = (line: string) => redis.«rpush»('shop:log', line);`,
    'a conditional push, with no fix': `process.pid && (await redis.«rpush»('shop:log', 'x'));`,
    'a key that changes, with no fix': `await redis.«rpush»('shop:log:' + Date.now(), 'x');`,
    'a key that may change meanwhile, with no fix':
      'export async function log(job: { id: string }) {\n  await redis.«rpush»(`shop:log:${job.id}`, 1);\n}',
    'replies that are read, with no fix': `export const replies = await redis.multi().«lpush»('shop:log', 'x').exec();`,
  },
  quiet: {
    'a trim': `${PUSH}await redis.ltrim('shop:log', 0, 99);`,
    'a pop in another function':
      'export const add = (id: string) => redis.rpush(`shop:q:${id}`, 1);\nexport const take = (q: string) => redis.blpop(`shop:q:${q}`, 0);',
    'a move': `${PUSH}await redis.lmove('shop:log', 'shop:busy', 'LEFT', 'RIGHT');`,
    'an expiry': `${PUSH}await redis.expire('shop:log', 60);`,
    'a delete': `${PUSH}await redis.del('shop:log');`,
    'a script': `${PUSH}await redis.eval('return 1', 1, 'shop:log');`,
    'a pop of an unknown key': `${PUSH}export const take = (key: string) => redis.rpop(key);`,
    'an unknown key': `export const push = (key: string) => redis.lpush(key, 'x');`,
    MAXLEN: `redis.xadd('shop:events', 'MAXLEN', '~', 100, '*', 'a', 'b');`,
    'unseen arguments': `export const add = (rest: string[]) => redis.xadd('shop:events', ...rest);`,
    TRIM: { clients: NODE_REDIS, code: `redis.xAdd('shop:events', '*', { a: 'b' }, { TRIM: { threshold: 9 } });` },
    XTRIM: `redis.xadd('shop:events', '*', 'a', 'b');\nredis.xtrim('shop:events', 'MAXLEN', 100);`,
    'a key that a consumer is given': `const KEY = 'shop:log';\nnew Consumer(KEY);\nredis.rpush(KEY, 'x');`,
    'a set': `redis.sadd('shop:tags', 'x');`,
  },
});
