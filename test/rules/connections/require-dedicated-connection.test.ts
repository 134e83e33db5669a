import { IOREDIS, NODE_REDIS, UPSTASH } from '../../support/clients';
import { testRule } from '../../support/rule-harness';

const io = (code: string) => `import Redis from 'ioredis';\n${code}`;
const READ = `export const read = () => redis.get('a:b');\n`;
const SUBSCRIBE = `export const follow = () => redis.subscribe('news', log);`;

const consumer = (step: string, pop: string) => `
const next = () => redis.${pop}('shop:jobs', 0);
const rescue = () => redis.lmove('shop:lost', 'shop:jobs', 'LEFT', 'RIGHT');
export async function run() {
  for (;;) {
    ${step}
    await next();
  }
}`;

testRule('require-dedicated-connection', {
  hits: {
    'two steps that a loop does not wait for': consumer('void rescue();', '«blpop»'),
    'two blocking commands on one connection, once': `export const a = () => redis.«blpop»('a:a', 0);\nexport const b = () => redis.blpop('a:b', 0);\nexport const c = () => redis.get('a:c');`,
    SUBSCRIBE: {
      clients: ['ioredis5', 'iovalkey', 'redis3', 'redis4', 'redis5'],
      code: `${READ}export const follow = () => redis.«subscribe»('news', log);`,
      message: /GET on the same client fails/,
    },
    'a command in the message listener': `redis.on('message', () => redis.incr('a:b'));\nawait redis.«subscribe»('news');`,
    'PUBLISH afterwards': `await redis.«psubscribe»('news:*');\nawait redis.publish('news:a', 'b');`,
    'RESP2 by choice': {
      clients: ['ioredis6'],
      code: io(`const redis = new Redis({ protocol: 2 });\n${READ}redis.«subscribe»('news');`),
    },
    'an injected client': io(`
      class News {
        constructor(private readonly redis: Redis) {}
        follow() { return this.redis.«subscribe»('news'); }
        send() { return this.redis.publish('news', 'a'); }
      }`),
    'a memoised client': io(`
      let one: Redis;
      const client = () => (one ??= new Redis());
      export const read = () => client().get('a:b');
      export const follow = () => client().«subscribe»('news');`),
    BLPOP: { clients: IOREDIS, code: `${READ}export const next = () => redis.«blpop»('a:c', 0);` },
    'XREAD with BLOCK': {
      clients: NODE_REDIS,
      code: `${READ}export const next = () => redis.«xRead»(streams, { BLOCK: 0 });`,
    },
    'WATCH on a module-level client': {
      clients: [...IOREDIS, ...NODE_REDIS],
      code: `export async function take(key) { await redis.«watch»(key); await redis.multi().del(key).exec(); }`,
    },
  },
  quiet: {
    'two steps that one loop waits for in turn': consumer('await rescue();', 'blpop'),
    'a duplicate': `${READ}const own = redis.duplicate();\nown.subscribe('news');`,
    'two clients from one factory': io(
      `const open = () => new Redis();\nconst redis = open();\nconst own = open();\n${READ}own.subscribe('news');`,
    ),
    'two injected clients': io(`
      class News {
        constructor(private sub: Redis, private pub: Redis) {}
        follow() { return this.sub.subscribe('news'); }
        send() { return this.pub.publish('news', 'a'); }
      }`),
    'RESP3 and HTTP': { clients: ['ioredis6', 'redis6', ...UPSTASH], code: READ + SUBSCRIBE },
    'a cluster': io(`const redis = new Redis.Cluster([]);\n${READ}${SUBSCRIBE}`),
    'commands before subscribing': `await redis.config('SET', 'a', 'b');\nawait redis.get('a:b');\nawait redis.subscribe('news');`,
    'a worker that does one thing at a time': `
      async function finish(job) { await redis.del(job); }
      export async function work() { for (;;) { const job = await redis.brpop('a:c', 0); await redis.incr('a:d'); await finish(job); } }`,
    'XREAD without BLOCK': `${READ}export const next = () => redis.xread('STREAMS', 'a:c', '0');`,
    'an isolated command': {
      clients: ['redis4'],
      code: `${READ}export const next = () => redis.blPop(commandOptions({ isolated: true }), 'a:c', 0);`,
    },
    'WATCH on a borrowed connection': {
      clients: ['redis4'],
      code: `${READ}export const take = () => redis.executeIsolated((own) => own.watch('a:b'));`,
    },
    "WATCH on the function's own duplicate": `${READ}export async function take(key) { const own = redis.duplicate(); await own.watch(key); await own.get(key); }`,
    'WATCH on a parameter': io(
      `export async function take(own: Redis) { await own.watch('a:b'); await own.get('a:b'); }`,
    ),
  },
});
