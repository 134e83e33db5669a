// Packages that work beside a client. Paths are in the notation of `ClientLibrary`.

/**
 * What makes a job queue, which argument has its options, and which of them may give it a client to share.
 * Each keeps finished jobs unless told otherwise.
 */
export const JOB_QUEUES = [
  { modules: ['bullmq'], path: /^\.Queue#$/, optionsFrom: 1, clientOption: 'connection' },
  { modules: ['bull'], path: /^(?:\.default)?(?:#|\(\))$/, optionsFrom: 1, clientOption: 'createClient' },
  { modules: ['@nestjs/bullmq'], path: /^\.BullModule\.registerQueue\(\)$/, optionsFrom: 0 },
  { modules: ['@nestjs/bull'], path: /^\.BullModule\.registerQueue\(\)$/, optionsFrom: 0 },
];

/** Session stores that make a client of their own when they are given none. */
export const SESSION_STORES = [
  { modules: ['connect-redis'], path: /^(?:\.default)?\(\)#$/ },
  { modules: ['koa-redis'], path: /^(?:\.default)?(?:#|\(\))$/ },
];

/** Those that send commands through the client that they are given, and leave it to their user to connect it. */
export const NEVER_CONNECT = [
  'connect-redis',
  '@socket.io/redis-adapter',
  '@socket.io/redis-emitter',
  'rate-limiter-flexible',
];
