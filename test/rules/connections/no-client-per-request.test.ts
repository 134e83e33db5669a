import { IOREDIS, NODE_REDIS } from '../../support/clients';
import { testRule } from '../../support/rule-harness';

const io = (code: string) => `import Redis from 'ioredis';\n${code}`;
const nest = (code: string) => io(`import { Injectable, Scope } from '@nestjs/common';\n${code}`);
const provider = (options: string, members: string) =>
  nest(`@Injectable({ ${options} })\nexport class Carts { ${members} }`);
const USE = `const redis = new Redis(); await redis.get('a:b');`;

const probe = (call: string) => `import Redis from 'ioredis';
async function probe() {
  const redis = «new Redis»();
  await redis.get('a:b');
  await redis.quit();
}
export async function report(all: string[]) {
  ${call}
}`;

const inCache = (made: string, handler: string) =>
  io(`function createCache() {
  let client;
  const connection = () => (client ??= ${made}());
  return { read: (key) => connection().get(key) };
}
const container = () => ({ cache: createCache() });
${handler}`);

const queueing = (made: string, rest = '') => `import { Queue } from 'bullmq';
import Redis from 'ioredis';
const shared = new Redis();
export async function invite(req) { const invites = ${made}; await invites.add('one', req.body); ${rest} }`;
const OWN_QUEUE = `new Queue('invites', { connection: { port: 6380 } })`;

testRule('no-client-per-request', {
  isAboutClients: true,
  hits: {
    'a queue that a handler never closes': queueing(OWN_QUEUE.replace('new Queue', '«new Queue»')),
    'a queue in a function that a handler calls': `import Bull from 'bull';
const invite = (user) => «new Bull»('invites', 'redis://jobs').add(user);
export const route = (req) => invite(req.user);`,
    'a container that each request makes': {
      code: inCache('«new Redis»', `export const GET = () => container().cache.read('a:b');`),
      message: /module level/,
    },
    'an object that each request makes': io(
      `class Store { constructor() { this.redis = «new Redis»(); } }\napp.get('/', () => new Store().redis.get('a:b'));`,
    ),
    'a closed client with one caller': { code: probe('await probe();'), severity: 'info' },
    'a closed client whose caller loops': { code: probe('for (const _ of all) await probe();'), severity: 'warning' },
    'a function that makes its own': {
      clients: IOREDIS,
      code: io(`export async function load(id) { const redis = «new Redis»(); return redis.get(id); }`),
      message: /each call/,
    },
    'one that closes it again': {
      clients: NODE_REDIS,
      code: `
        import { createClient } from 'redis';
        export const load = async (id) => {
          const redis = await «createClient»().on('error', log).connect();
          try { return await redis.get(id); } finally { await redis.quit(); }
        };`,
    },
    'a name that only begins like start-up code': io(`export const startSession = (id) => «new Redis»().del(id);`),
    'a route': {
      code: io(`app.get('/', async (c) => { const redis = «new Redis»(); await redis.ping(); });`),
      message: /request/,
    },
    'a handler that passes it on': io(`export async function POST() { await limit({ redis: «new Redis»() }); }`),
    'a handler that overwrites a field': io(`class A { @Get() list() { this.redis = «new Redis»(); } }`),
    'a loop': {
      code: io(`for (const id of ids) { const redis = «new Redis»(); await redis.del(id); }`),
      message: /iteration/,
    },
    'a promise round callbacks': {
      clients: ['redis3'],
      file: 'sample.js',
      code: `
        const redis = require('redis');
        exports.load = (id) => new Promise((done) => { const client = redis.«createClient»(); client.get(id, done); });`,
    },
    'a factory that remembers nothing': io(
      `const open = () => new Redis();\nexport const load = (id) => «open»().get(id);`,
    ),
    'such a factory in another file': {
      files: { 'open.ts': io(`export async function open() { const redis = new Redis(); return redis; }`) },
      code: `import { open } from './open';\nexport async function load(id) { const redis = await «open»(); return redis.get(id); }`,
    },
    'a getter': io(`export class Store { get redis() { return «new Redis»(); } }`),
    'a field that each call overwrites': io(
      `export class Store { read(id) { this.redis = «new Redis»(); return this.redis.get(id); } }`,
    ),
    'a client that is lent to a callback': io(
      `export async function withRedis(work) { const redis = «new Redis»(); try { return await work(redis); } finally { redis.quit(); } }`,
    ),
    'the job of a worker': io(`new Worker('mail', (job) => «new Redis»().incr(job.id));`),
    'a scheduled job': io(`cron.schedule('* * * * *', () => «new Redis»().incr('a:b'));`),
    'middleware with a context': io(`app.use((ctx) => «new Redis»().incr(ctx.ip));`),
    'a procedure': io(`export const read = procedure.query(({ input }) => «new Redis»().get(input));`),
    'a field of a request-scoped provider': provider('scope: Scope.REQUEST', 'private redis = «new Redis»();'),
    'the constructor of a request-scoped provider': provider(
      'scope: Scope.REQUEST',
      'private redis: Redis; constructor(config: any) { this.redis = «new Redis»(config.url); }',
    ),
    'a request-scoped factory': nest(
      `export const redis = { provide: 'REDIS', scope: Scope.REQUEST, useFactory: () => «new Redis»() };`,
    ),
  },
  quiet: {
    'a queue that is closed': queueing(OWN_QUEUE, 'await invites.close();'),
    'a queue that is kept': queueing(OWN_QUEUE, `queues.set('invites', invites);`),
    'a queue on a shared client': queueing(`new Queue('invites', { connection: shared })`),
    'a queue whose options cannot be seen': queueing(`new Queue('invites', req.app.queueOptions)`),
    'a handler that visits several servers': io(
      `export async function sizes(req) { for (const { url } of servers) { const redis = new Redis(url); await redis.dbsize(); redis.quit(); } }`,
    ),
    'a provider that is made once': provider('scope: Scope.DEFAULT', 'private redis = new Redis();'),
    'a durable provider': provider('scope: Scope.REQUEST, durable: true', 'private redis = new Redis();'),
    'a static field of a request-scoped provider': provider('scope: Scope.REQUEST', 'static redis = new Redis();'),
    'a request-scoped provider that shares its client': provider(
      'scope: Scope.REQUEST',
      'static redis: Redis; constructor() { Carts.redis ??= new Redis(); }',
    ),
    'a container that a middleware is made with': inCache(
      'new Redis',
      `export function middleware() { const all = container(); return () => all.cache.read('a:b'); }`,
    ),
    'a container that is made once': inCache(
      'new Redis',
      `const all = container();\nexport const GET = () => all.cache.read('a:b');`,
    ),
    'a container that the first request makes': inCache(
      'new Redis',
      `let all;\nexport const GET = () => (all ??= container()).cache.read('a:b');`,
    ),
    'a container behind once': inCache(
      'new Redis',
      `const all = once(container);\nexport const GET = () => all().cache.read('a:b');`,
    ),
    'a variable that other functions use': io(
      `let redis;\nexport function activate(id) { redis = new Redis(); redis.set('a:b', id); }\nexport const read = () => redis.get('a:b');`,
    ),
    'the callback of a query': io(`db.query('SELECT 1', async () => { ${USE} });`),
    'a getter that keeps it': io(`export class Store { get redis() { return (this.made ??= new Redis()); } }`),
    'a field that the first call fills': io(
      `export class Store { read(id) { if (!this.redis) this.redis = new Redis(); return this.redis.get(id); } }`,
    ),
    'a field that is replaced on reconnecting': io(
      `export class Store { reconnect(why) { this.redis = new Redis(); return this.redis.set('a:b', why); } }`,
    ),
    'a module-level client': `export const load = (id) => redis.get(id);`,
    'a memoised factory': io(
      `let one;\nconst open = () => (one ??= new Redis());\nexport const load = (id) => open().get(id);`,
    ),
    'a memoised promise': io(`
      let ready;
      function open() { if (!ready) { const made = new Redis(); ready = made.connect().then(() => made); } return ready; }
      export const load = async (id) => (await open()).get(id);`),
    'a factory with a map': io(`
      const all = new Map<string, Redis>();
      function open() { if (all.has('a')) return all.get('a'); const made = new Redis(); all.set('a', made); return made; }
      export const load = (id) => open().get(id);`),
    'a lazy client in a handler': io(
      `let redis;\nexport async function GET() { if (!redis) redis = new Redis(); await redis.get('a:b'); }`,
    ),
    'a constructor': io(`class A { constructor() { this.redis = new Redis(); this.redis.get('a:b'); } }`),
    'start-up code': io(`export async function bootstrap() { ${USE} }`),
    'a script': io(`async function backfill() { ${USE} }\nbackfill().catch(console.error);`),
    'a function that runs at once': io(`(async () => { ${USE} })();`),
    'a client that routes share': io(
      `export function routes() { const redis = new Redis(); app.get('/', () => redis.get('a:b')); }`,
    ),
    'a client that an object keeps': io(
      `export function makeCache() { const redis = new Redis(); return { load: (id) => redis.get(id) }; }`,
    ),
    'a subscriber for each request': `app.get('/', () => { const own = redis.duplicate(); own.subscribe('news'); setTimeout(() => own.quit(), 900); });`,
    'a connection for WATCH': `export async function take(key) { const own = redis.duplicate(); await own.watch(key); await own.get(key); }`,
    'one client for each server': io(
      `for (const url of urls) { const redis = new Redis(url); await redis.del('a:b'); }`,
    ),
    'a client with no connection': `import { Redis } from '@upstash/redis';\nexport const GET = () => Redis.fromEnv().get('a:b');`,
  },
});
