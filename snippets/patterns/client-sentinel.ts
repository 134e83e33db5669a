// #if ioredis
// #description One shared Sentinel client with a timeout, bounded retries and endless reconnection.
import { Redis as SentinelClient } from 'ioredis';

/** The one client of this process. It follows the master. REDIS_SENTINELS lists host:port pairs, with commas. */
export const $sentinel = new SentinelClient({
  name: process.env.REDIS_MASTER_NAME ?? '$mymaster',
  sentinels: (process.env.REDIS_SENTINELS ?? '127.0.0.1:26379').split(',').map((address) => {
    const { hostname, port } = new URL(`redis://${address}`);
    return { host: hostname, port: Number(port || 26379) };
  }),
  password: process.env.REDIS_PASSWORD,
  connectTimeout: 5000,
  commandTimeout: 500,
  sentinelCommandTimeout: 500,
  maxRetriesPerRequest: 3,
  // Learn of a failover from the sentinels, without waiting for the old master to drop the connection.
  failoverDetector: true,
  // Commands give up, but reconnection never does.
  retryStrategy: (attempts) => Math.min(attempts * 100, 2000) + Math.random() * 100,
  sentinelRetryStrategy: (attempts) => Math.min(attempts * 100, 2000) + Math.random() * 100,
});
$sentinel.on('error', (error) => console.error('Redis Sentinel:', error));
// #endif
// #if node-redis
// #description One shared Sentinel client with bounded retries and endless reconnection. Needs node-redis 5+.
import { createSentinel } from 'redis';

/**
 * The one client of this process. It follows the master. REDIS_SENTINELS lists host:port pairs, with commas.
 * Commands wait while there is no master, or it is silent, so bound each wait, as the cache snippets do.
 */
export const $sentinel = createSentinel({
  name: process.env.REDIS_MASTER_NAME ?? '$mymaster',
  sentinelRootNodes: (process.env.REDIS_SENTINELS ?? '127.0.0.1:26379').split(',').map((address) => {
    const { hostname, port } = new URL(`redis://${address}`);
    return { host: hostname, port: Number(port || 26379) };
  }),
  // Commands give up, but the search for a master never does.
  maxCommandRediscovers: 3,
  nodeClientOptions: { password: process.env.REDIS_PASSWORD, socket: { connectTimeout: 5000 } },
  sentinelClientOptions: { socket: { connectTimeout: 5000 } },
});
// Without a listener, a lost connection ends the process.
$sentinel.on('error', (error) => console.error('Redis Sentinel:', error));

/** Settles on the first connection, which the client alone would give up on after a few tries. */
export const $sentinelReady = (async () => {
  for (;;) {
    try {
      return await $sentinel.connect();
    } catch (error) {
      console.error('Redis Sentinel is unreachable:', error);
      await $sentinel.destroy();
      await new Promise((resolve) => setTimeout(resolve, 1000));
    }
  }
})();
// #endif
