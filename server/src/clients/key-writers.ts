// Packages that write keys on an application's behalf. Paths are in the notation of `ClientLibrary`.
import type { DataType } from '../commands/table';

/** A call that sets one up. Its keys are the prefix, then a queue's name, then one part of the package's own. */
export interface KeyWriter {
  library: string;
  modules: string[];
  path: RegExp;
  /** The first argument that may hold the options. */
  optionsFrom: number;
  /** The options that give the prefix, strongest first, with dots between nested names. */
  prefixOptions: readonly string[];
  defaultPrefix: string;
  separator: string;
  /** Where a queue's name is. A `registration` takes several queues, and their defaults from elsewhere. */
  queue?: 'argument' | 'registration';
  lastPart: string;
  /** The option that holds the client, or a function that calls it. */
  clientOption?: string;
  /** For a package that takes any store, the one that its `store` option must come from. */
  store?: string;
  command: string;
  /** `none` when it has keys of several types. */
  type: DataType;
  /** Set when every key gets a TTL. `unless` is the option that turns that off. */
  expires?: { unless?: string };
}

const QUEUE = {
  ...({ optionsFrom: 1, prefixOptions: ['prefix'], defaultPrefix: 'bull', separator: ':', queue: 'argument' } as const),
  ...({ lastPart: 'part', command: 'EVAL', type: 'none' } as const),
};
const BULLMQ = { library: 'bullmq', modules: ['bullmq'], clientOption: 'connection' };
const BULL = { library: 'bull', modules: ['bull'], prefixOptions: ['redis.keyPrefix', 'prefix'] };
const IN_NEST = { path: /^\.BullModule\.registerQueue(?:Async)?\(\)$/, optionsFrom: 0, queue: 'registration' } as const;
const SESSION = { optionsFrom: 0, separator: '', lastPart: 'sessionId', command: 'SET', type: 'string' } as const;
const KOA = { library: 'koa-redis', store: 'koa-redis', path: /^(?:\.default|\.createSession)?\(\)$/ };
const LIMITER = { optionsFrom: 0, lastPart: 'key', command: 'EVAL' };
const named = (library: string): Pick<KeyWriter, 'library' | 'modules' | 'prefixOptions'> => ({
  library,
  modules: [library],
  prefixOptions: ['prefix'],
});

export const KEY_WRITERS: KeyWriter[] = [
  { ...QUEUE, ...BULLMQ, path: /^\.Queue#$/ },
  { ...QUEUE, ...BULLMQ, path: /^\.Worker#$/, optionsFrom: 2 },
  { ...QUEUE, ...BULLMQ, ...IN_NEST, modules: ['@nestjs/bullmq'] },
  { ...QUEUE, ...BULL, path: /^(?:\.default)?(?:#|\(\))$/ },
  { ...QUEUE, ...BULL, ...IN_NEST, modules: ['@nestjs/bull'] },
  {
    ...SESSION,
    ...named('connect-redis'),
    path: /^(?:\.default|\.RedisStore)?(?:\(\))?#$/,
    defaultPrefix: 'sess:',
    clientOption: 'client',
    expires: { unless: 'disableTTL' },
  },
  // koa-redis stores the id that it is given, so the prefix is the middleware's.
  { ...SESSION, ...named('koa-generic-session'), ...KOA, defaultPrefix: 'koa:sess:' },
  { ...SESSION, ...named('koa-session'), ...KOA, defaultPrefix: '' },
  // Blocking a key for 0 seconds keeps it for good.
  {
    ...LIMITER,
    ...named('rate-limiter-flexible'),
    path: /^(?:\.default)?\.RateLimiter(?:Redis|Valkey)\w*#$/,
    prefixOptions: ['keyPrefix'],
    defaultPrefix: 'rlflx',
    separator: ':',
    clientOption: 'storeClient',
    type: 'string',
  },
  {
    ...LIMITER,
    ...named('rate-limit-redis'),
    path: /^(?:\.default|\.RedisStore)?#$/,
    defaultPrefix: 'rl:',
    separator: '',
    clientOption: 'sendCommand',
    type: 'string',
    expires: {},
  },
  // Its analytics and its dynamic limit stand under the same prefix.
  {
    ...LIMITER,
    ...named('@upstash/ratelimit'),
    path: /^\.(?:MultiRegion)?Ratelimit#$/,
    defaultPrefix: '@upstash/ratelimit',
    separator: ':',
    clientOption: 'redis',
    type: 'none',
  },
];
