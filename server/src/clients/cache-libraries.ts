// Libraries that cache in Redis on an application's behalf. Paths are in the notation of `ClientLibrary`.

/** The package that talks to Redis. It decides how a TTL is spelt. */
export interface CacheStore {
  /** What is imported. */
  module: string;
  /** `{ ttl }` is in seconds, and a plain number in milliseconds. */
  takes: 'object' | 'number';
  /** Whether its own options may hold a default TTL. */
  takesDefault: boolean;
}

export const CACHE_STORES: CacheStore[] = [
  { module: 'cache-manager-redis-store', takes: 'object', takesDefault: true },
  { module: 'cache-manager-ioredis', takes: 'object', takesDefault: true },
  { module: 'cache-manager-redis-yet', takes: 'number', takesDefault: true },
  { module: 'cache-manager-ioredis-yet', takes: 'number', takesDefault: true },
  { module: '@keyv/redis', takes: 'number', takesDefault: false },
  { module: '@keyv/valkey', takes: 'number', takesDefault: false },
  { module: 'unstorage/drivers/redis', takes: 'object', takesDefault: true },
];

/** `load` reads a key and fills it on a miss. `clear` deletes a namespace, or with none every key. */
export type CacheAction = 'GET' | 'SET' | 'DEL' | 'EXISTS' | 'PTTL' | 'MGET' | 'KEYS' | 'FLUSHDB' | 'load' | 'clear';

export interface CacheLibrary {
  name: 'cache-manager' | 'keyv' | 'unstorage';
  methods: Record<string, CacheAction>;
  /** The reads that parse even what was stored as text. The others give back what was put in. */
  parsingMethods?: string[];
}

const CACHE_MANAGER: CacheLibrary = {
  name: 'cache-manager',
  methods: {
    ...{ get: 'GET', set: 'SET', del: 'DEL', ttl: 'PTTL', mget: 'MGET', mdel: 'DEL' },
    ...{ wrap: 'load', keys: 'KEYS', reset: 'FLUSHDB', clear: 'clear' },
  },
};
const KEYV: CacheLibrary = {
  name: 'keyv',
  methods: { get: 'GET', set: 'SET', delete: 'DEL', has: 'EXISTS', getMany: 'MGET', deleteMany: 'DEL', clear: 'clear' },
};
const UNSTORAGE: CacheLibrary = {
  name: 'unstorage',
  parsingMethods: ['getItem', 'get'],
  methods: {
    ...{ getItem: 'GET', setItem: 'SET', removeItem: 'DEL', hasItem: 'EXISTS', getItemRaw: 'GET', setItemRaw: 'SET' },
    ...{ get: 'GET', set: 'SET', del: 'DEL', remove: 'DEL', has: 'EXISTS', clear: 'clear' },
  },
};

/** A call that sets a cache up. */
export interface CacheMaker {
  modules: string[];
  path: RegExp;
  library: CacheLibrary;
  /** True when a framework makes the cache, and injects it. */
  isInjected?: boolean;
  /** True when its options go only to the store, which reads no `ttl`. */
  dropsTtl?: boolean;
  /** True when it gives keys no namespace unless it is told one. */
  isBare?: boolean;
}

export const CACHE_MAKERS: CacheMaker[] = [
  { modules: ['cache-manager'], path: /^(?:\.default)?\.(?:caching|createCache)\(\)$/, library: CACHE_MANAGER },
  {
    modules: ['@nestjs/cache-manager', '@nestjs/common'],
    path: /^\.CacheModule\.register(?:Async)?\(\)$/,
    library: CACHE_MANAGER,
    isInjected: true,
  },
  { modules: ['keyv'], path: /^(?:\.default|\.Keyv)?#$/, library: KEYV },
  { modules: ['@keyv/redis', '@keyv/valkey'], path: /^\.Keyv#$/, library: KEYV },
  { modules: ['@keyv/redis'], path: /^\.createKeyv\w*\(\)$/, library: KEYV, dropsTtl: true, isBare: true },
  { modules: ['@keyv/valkey'], path: /^\.createKeyv\(\)$/, library: KEYV, dropsTtl: true },
  { modules: ['unstorage'], path: /^\.createStorage\(\)$/, library: UNSTORAGE, isBare: true },
];

/** The types of a cache that is handed in, whose making is elsewhere. */
export const CACHE_TYPES: CacheMaker[] = [
  {
    modules: ['cache-manager', '@nestjs/cache-manager', 'cache-manager-redis-yet', 'cache-manager-ioredis-yet'],
    path: /^(?:\.default)?\.(?:Redis)?Cache#$/,
    library: CACHE_MANAGER,
  },
  { modules: ['keyv'], path: /^(?:\.default|\.Keyv)?#$/, library: KEYV },
  { modules: ['unstorage'], path: /^\.Storage#$/, library: UNSTORAGE },
];

export const CACHE_PACKAGES = ['cache-manager', '@nestjs/cache-manager', 'keyv', 'unstorage'];
export const CACHE_METHODS = new Set([CACHE_MANAGER, KEYV, UNSTORAGE].flatMap(({ methods }) => Object.keys(methods)));
/** What a file that sets a cache up, or gives a route's TTL, has in its text. */
export const NAMES_CACHE_LIBRARY = /CacheModule|CacheTTL|CACHE_MANAGER|cache-manager|keyv|unstorage/;
