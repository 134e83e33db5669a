// #description One shared client with a timeout, bounded retries and recovery from an outage.
// #if ioredis
import { Redis } from 'ioredis';

/**
 * The one client of this process. Blocking commands and subscriptions need their own, with neither timeout:
 * `duplicate({ commandTimeout: undefined, socketTimeout: undefined })`. Left on, the second makes a long wait hang.
 */
export const $redis = new Redis(checkRedisUrl(process.env.REDIS_URL ?? 'redis://127.0.0.1:6379'), {
  connectTimeout: 5000,
  // #include timeouts
  maxRetriesPerRequest: 3,
  // Commands give up, but reconnection never does.
  retryStrategy: (attempts) => Math.min(attempts * 100, 2000) + Math.random() * 100,
});
$redis.on('error', (error) => console.error('Redis:', describeRedisError(error)));
// #endif
// #if node-redis
import { createClient } from 'redis';

/** The one client of this process. Blocking commands and subscriptions need a client of their own. */
export const $redis = createClient({
  url: checkRedisUrl(process.env.REDIS_URL ?? 'redis://127.0.0.1:6379'),
  // Turned on below, once the first attempt to connect has ended.
  disableOfflineQueue: false,
  socket: {
    connectTimeout: 5000,
    // Commands give up, but reconnection never does. A closed client has nothing to wait for.
    reconnectStrategy: (attempts): number => ($redis.isOpen ? Math.min(attempts * 100, 2000) + Math.random() * 100 : 0),
  },
});
// Without a listener, a lost connection ends the process.
$redis.on('error', (error) => console.error('Redis:', describeRedisError(error)));

// Commands wait for the first attempt to connect. After it they fail at once while Redis is down, instead of piling up.
for (const event of ['ready', 'error']) {
  $redis.once(event, () => Object.assign($redis.options ?? {}, { disableOfflineQueue: true }));
}

/** Settles on the first connection. */
export const $redisReady = new Promise<void>((resolve) => $redis.once('ready', resolve));
$redis.connect().catch((error) => console.error('Redis:', describeRedisError(error)));
reopenRedisWhenSilent();

/** The client would wait for ever on a silent connection. Its `socketTimeout` is put off by every write. */
function reopenRedisWhenSilent(): void {
  let isInHandshake = false;
  let silentSeconds = 0;
  let seen = 0;
  const heard = () => (silentSeconds = 0);
  for (const event of ['connect', 'ready', 'error']) {
    $redis.on(event, heard).on(event, () => (isInHandshake = event === 'connect'));
  }
  setInterval(() => {
    if (!$redis.isOpen || !($redis.isReady || isInHandshake)) return;
    // A PING can wait behind a long queue, so the replies that the cache snippets get count too.
    const answered = Object($redis)[Symbol.for('snippets.queue')]?.answered ?? 0;
    if (answered !== seen) heard();
    seen = answered;
    if (++silentSeconds > 3) reopen().catch((error) => console.error('Redis:', describeRedisError(error)));
    else if ($redis.isReady) $redis.ping().then(heard, heard);
  }, 1000).unref();

  async function reopen(): Promise<void> {
    $redis.emit('error', new Error('The connection is silent'));
    await $redis.disconnect();
    // An unfinished handshake must see the client closed, or it would open a second connection.
    await new Promise((resolve) => setImmediate(() => setTimeout(resolve, 10)));
    await $redis.connect();
  }
}
// #endif
// #if upstash
import { Redis } from '@upstash/redis';

/** The one client of this process. It speaks HTTP, so there is no connection to restore or listen to. */
export const $redis = new Redis({
  url: checkRedisUrl(process.env.UPSTASH_REDIS_REST_URL),
  token: process.env.UPSTASH_REDIS_REST_TOKEN,
  // A function, so that each request gets a fresh signal.
  signal: () => AbortSignal.timeout(2000),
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
