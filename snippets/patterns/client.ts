// #description One shared client with a timeout, bounded retries and recovery from an outage.
// #if ioredis
import { Redis } from 'ioredis';

/** The one client of this process. Blocking commands and subscriptions need a client of their own. */
export const $redis = new Redis(checkRedisUrl(process.env.REDIS_URL ?? 'redis://127.0.0.1:6379'), {
  connectTimeout: 5000,
  commandTimeout: 500,
  maxRetriesPerRequest: 3,
  // Commands give up, but reconnection never does.
  retryStrategy: (attempts) => Math.min(attempts * 100, 2000) + Math.random() * 100,
});
$redis.on('error', (error) => console.error('Redis:', describeRedisError(error)));
// #endif
// #if node-redis
import { createClient } from 'redis';

/**
 * The one client of this process. Blocking commands and subscriptions need a client of their own.
 * It waits for ever on a server that is connected but silent, so bound each wait, as the cache snippets do.
 */
export const $redis = createClient({
  url: checkRedisUrl(process.env.REDIS_URL ?? 'redis://127.0.0.1:6379'),
  // Turned on below, once the first attempt to connect has ended.
  disableOfflineQueue: false,
  socket: {
    connectTimeout: 5000,
    // Commands give up, but reconnection never does.
    reconnectStrategy: (attempts) => Math.min(attempts * 100, 2000) + Math.random() * 100,
  },
});
// Without a listener, a lost connection ends the process.
$redis.on('error', (error) => console.error('Redis:', describeRedisError(error)));

// Commands wait for the first attempt to connect. After it they fail at once while Redis is down, instead of piling up.
for (const event of ['ready', 'error']) {
  $redis.once(event, () => Object.assign($redis.options ?? {}, { disableOfflineQueue: true }));
}

/** Settles on the first connection. */
export const $redisReady = $redis.connect().catch((error) => console.error('Redis:', describeRedisError(error)));
// #endif
// #if upstash
import { Redis } from '@upstash/redis';

/** The one client of this process. It speaks HTTP, so there is no connection to restore or listen to. */
export const $redis = new Redis({
  url: checkRedisUrl(process.env.UPSTASH_REDIS_REST_URL),
  token: process.env.UPSTASH_REDIS_REST_TOKEN,
  // A function, so that each request gets a fresh signal.
  signal: () => AbortSignal.timeout(500),
  retry: { retries: 2, backoff: (attempts) => 50 * 2 ** attempts },
});

/** The client's own error would show the URL, and a rediss:// one holds the password. */
function checkRedisUrl(text: string | undefined): string | undefined {
  if (!text || /^https?:\/\/[^\s@]+$/.test(text)) return text;
  throw new Error('UPSTASH_REDIS_REST_URL must start with https:// and hold no password.');
}
// #else

/** The client's own error for a bad URL would show the password. */
function checkRedisUrl(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  // An @ after the host means that a /, ? or # has cut the password in two.
  if (url && !(url.pathname + url.search + url.hash).includes('@')) return url.href;
  throw new Error('REDIS_URL is not a valid URL. Percent-encode its password.');
}

function describeRedisError(error: unknown): string {
  // #include reason
}
// #endif
