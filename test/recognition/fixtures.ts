/** Well-typed projects. The compiler decides which calls in each `main.ts` are a client's own methods. */
export const FIXTURES: Record<string, Record<string, string>> = {
  'singletons and factories': {
    'client.ts': `
      import IORedis from 'ioredis';
      const holder = globalThis as unknown as { shared?: IORedis };
      const make = () => new IORedis();
      export const shared = holder.shared ?? make();
      export const optional = process.env.ON ? make() : null;
      let opened: IORedis | undefined;
      export async function open() { return (opened ??= make()); }
      export default shared;`,
    'main.ts': `
      import main, { shared as renamed, optional, open } from './client';
      import * as all from './client';
      main.get('a'); renamed.get('a'); optional?.get('a'); optional!.del('a'); all.shared['get']('a');
      (await open()).ttl('a');
      open().then((client) => client.get('a'));
      const [first, second] = await Promise.all([open(), Promise.resolve(new Map<string, string>())]);
      first.get('a'); second.get('a');
      (await import('./client')).shared.get('a');
      const { shared } = await import('./client');
      shared.duplicate().subscribe('news');`,
  },
  'barrels that their members import': {
    'lib/index.ts': `export * from './queue'; export * from './nested'; export * as inner from './store';`,
    'lib/nested.ts': `export * from './index'; export * from './store'; export { default as other } from './store';`,
    'lib/queue.ts': `import { store } from './index'; export const queue = { get: (key: string) => store.get(key) };`,
    'lib/store.ts': `import { Redis } from 'ioredis'; const store = new Redis(); export { store }; export default store;`,
    'main.ts': `
      import { inner, other, queue, store } from './lib';
      store.get('a'); other.get('a'); inner.store.get('a'); queue.get('a');`,
  },
  classes: {
    'base.ts': `
      import { Redis } from 'ioredis';
      export abstract class Base<C> { constructor(protected readonly client: C) {} }
      export class Adapter extends Redis {
        private static one: Adapter;
        static get shared() { return (this.one ||= new this()); }
        async getJson(key: string) { return this.get(key); }
      }
      export interface Extended extends Redis { time2(): void }`,
    'main.ts': `
      import type { Redis } from 'ioredis';
      import { Adapter, Base, type Extended } from './base';
      export class Users extends Base<Redis> {
        #own = Adapter.shared;
        private later;
        private readonly local = new Map<string, string>();
        static fallback?: Extended;
        constructor(client: Redis, private readonly deps: { cache: Redis; redis: Map<string, string> }) {
          super(client);
          this.later = client;
        }
        get viaGetter() { return this.hop(); }
        hop() { return this.#own; }
        run = () => this.client.get('a');
        go() {
          this.#own.get('a'); this.later.get('a'); this.viaGetter.get('a'); this.local.get('a'); Users.fallback?.get('a');
          const { cache, redis } = this.deps;
          cache.set('a', 'b'); redis.set('a', 'b'); this.#own.getJson('a');
        }
      }
      export class Notes extends Base<Map<string, string>> { go() { this.client.get('a'); } }
      export class Direct extends Adapter { go() { super.del('a'); this.del('a'); } }`,
  },
  types: {
    'types.ts': `
      import type { Cluster, Redis } from 'ioredis';
      import { createClient } from 'redis';
      export type Either = Redis | Cluster | null;
      export type Made = ReturnType<typeof createClient>;
      export const connect = async () => createClient().connect();
      export interface Deps<T = string> { redis: Redis & { tag: T }; pool: Redis[]; named: Record<string, Redis> }
      export type Box<T> = { item: T };`,
    'main.ts': `
      import type { Box, connect, Deps, Either, Made } from './types';
      export function run(
        a: Either, b: Made, c: Awaited<ReturnType<typeof connect>>, d: Deps['redis'], e: Pick<import('ioredis').Redis, 'get'>,
        { redis: f, pool, named }: Deps, g: Box<Made>, h: Box<Headers>, i: unknown, j: Map<string, Made>,
      ) {
        a?.get('a'); b.hGetAll('a'); c.HGETALL('a'); d.getBuffer('a'); e.get('a'); f.get('a'); pool[0].get('a');
        named.main.get('a'); g.item.get('a'); h.item.get('a'); (i as Made).get('a'); j.get('a')?.get('a');
        for (const each of pool) each.get('a');
        pool.forEach((each) => each.get('a'));
        pool.keys();
      }
      export const bounded = <T extends Made>(client: T) => client.get('a');`,
  },
  'generic helpers and callbacks': {
    'main.ts': `
      import { Redis } from '@upstash/redis';
      function once<T>(make: () => T): () => T { let made: T | undefined; return () => (made ??= make()); }
      const getRedis = once(() => Redis.fromEnv());
      const getMap = once(() => new Map<string, string>());
      getRedis().get<string>('a'); getMap().get('a');
      const using = <R>(work: (client: Redis) => R) => work(getRedis());
      using((client) => client.incr('a'));
      type Handler = (context: { redis: Redis; query: URLSearchParams }) => void;
      export const handle: Handler = ({ redis, query }) => { redis.get('a'); query.get('a'); };`,
  },
  'batches and nodes': {
    'main.ts': `
      import { type ChainableCommander, Cluster } from 'ioredis';
      import { createClient } from 'redis';
      const cluster = new Cluster([]);
      const held = cluster.pipeline();
      for (const key of ['a']) held.del(key);
      ['a'].forEach((key) => held.get(key).ttl(key));
      export const queue = (batch: ChainableCommander) => batch.incr('a');
      cluster.nodes('master').map((node) => node.dbsize());
      const replies = await createClient().multi().incr('a').pExpire('a', 1).exec();
      replies.keys();`,
  },
  'look-alikes and shadows': {
    'main.ts': `
      import { Redis as Real } from 'ioredis';
      class Redis { constructor(private inner = new Real()) {} get(key: string) { return this.inner.get(key); } }
      const redis = new Real();
      export class Service { redis = new Redis(); go() { this.redis.get('a'); } }
      export function hoisted() { { redis.get('a'); } var redis = new Map<string, string>(); }
      export function block() { { const redis = new Map<string, string>(); redis.get('a'); } redis.get('a'); }
      export function caught() { try { redis.get('a'); } catch (redis: any) { redis.get('a'); } }
      Object.keys(redis); redis.on('ready', () => {}); redis.setMaxListeners(1); redis.status.concat('a');`,
  },
};
