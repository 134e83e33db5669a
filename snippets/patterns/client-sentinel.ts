// #if ioredis
// #description One shared Sentinel client with a timeout, bounded retries and endless reconnection.
import { Redis as SentinelClient } from 'ioredis';

const sentinelSettings = parseSentinelUrls(process.env.REDIS_SENTINELS ?? '127.0.0.1:26379', 26379);
// A URL's credentials are for the sentinels, and for the master too unless it has its own password.
const masterLogin = process.env.REDIS_PASSWORD
  ? { username: undefined, password: process.env.REDIS_PASSWORD }
  : sentinelSettings;

/** The one client of this process. It follows the master. REDIS_SENTINELS lists host:port pairs or URLs, with commas. */
export const $sentinel = new SentinelClient({
  name: process.env.REDIS_MASTER_NAME ?? '$mymaster',
  sentinels: sentinelSettings.nodes,
  sentinelUsername: sentinelSettings.username,
  sentinelPassword: sentinelSettings.password,
  sentinelTLS: sentinelSettings.tls ? {} : undefined,
  username: masterLogin.username,
  password: masterLogin.password,
  tls: sentinelSettings.tls ? {} : undefined,
  enableTLSForSentinelMode: sentinelSettings.tls,
  connectTimeout: 5000,
  // #include timeouts
  sentinelCommandTimeout: 500,
  maxRetriesPerRequest: 3,
  // Learn of a failover from the sentinels, without waiting for the old master to drop the connection.
  failoverDetector: true,
  // Commands give up, but reconnection never does.
  retryStrategy: (attempts) => Math.min(attempts * 100, 2000) + Math.random() * 100,
  sentinelRetryStrategy: (attempts) => Math.min(attempts * 100, 2000) + Math.random() * 100,
});
$sentinel.on('error', (error) => console.error('Redis Sentinel:', describeSentinelError(error)));
// #endif
// #if node-redis
// #description One shared Sentinel client with bounded retries and endless reconnection. Needs node-redis 5+.
import { createSentinel } from 'redis';

const sentinelSettings = parseSentinelUrls(process.env.REDIS_SENTINELS ?? '127.0.0.1:26379', 26379);
// A URL's credentials are for the sentinels, and for the master too unless it has its own password.
const masterLogin = process.env.REDIS_PASSWORD
  ? { username: undefined, password: process.env.REDIS_PASSWORD }
  : sentinelSettings;

/**
 * The one client of this process. It follows the master. REDIS_SENTINELS lists host:port pairs or URLs, with commas.
 * Commands wait while there is no master, or it is silent, so bound each wait, as the cache snippets do.
 */
export const $sentinel = createSentinel({
  name: process.env.REDIS_MASTER_NAME ?? '$mymaster',
  sentinelRootNodes: sentinelSettings.nodes,
  // Commands give up, but the search for a master never does.
  maxCommandRediscovers: 3,
  nodeClientOptions: {
    username: masterLogin.username,
    password: masterLogin.password,
    socket: { connectTimeout: 5000, ...(sentinelSettings.tls ? { tls: true } : { tls: false }) },
  },
  sentinelClientOptions: {
    username: sentinelSettings.username,
    password: sentinelSettings.password,
    socket: { connectTimeout: 5000, ...(sentinelSettings.tls ? { tls: true } : { tls: false }) },
  },
});
// Without a listener, a lost connection ends the process.
$sentinel.on('error', (error) => console.error('Redis Sentinel:', describeSentinelError(error)));

/** Settles on the first connection, which the client alone would give up on after a few tries. */
export const $sentinelReady = (async () => {
  for (;;) {
    try {
      return await $sentinel.connect();
    } catch (error) {
      console.error('Redis Sentinel is unreachable:', describeSentinelError(error));
      await $sentinel.destroy();
      await new Promise((resolve) => setTimeout(resolve, 1000));
    }
  }
})();
// #endif
// #if ioredis node-redis

function parseSentinelUrls(list: string, defaultPort: number) {
  // #include nodes
}

function describeSentinelError(error: unknown): string {
  // #include reason
}
// #endif
