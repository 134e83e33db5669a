// #if ioredis node-redis
// #description One shared Cluster client with a timeout, bounded retries and endless reconnection.
// #endif
// #if ioredis
import { Cluster } from 'ioredis';

const clusterSettings = parseClusterUrls(process.env.REDIS_CLUSTER_URLS ?? 'redis://127.0.0.1:7000', 6379);

/** The one cluster client of this process. REDIS_CLUSTER_URLS lists a few nodes, with commas between them. */
export const $cluster = new Cluster(clusterSettings.nodes, {
  // These reach every node, also those that the client discovers. What a URL says would not.
  redisOptions: {
    tls: clusterSettings.tls ? {} : undefined,
    username: clusterSettings.username,
    password: clusterSettings.password ?? process.env.REDIS_PASSWORD,
    connectTimeout: 5000,
    // #include timeouts
    maxRetriesPerRequest: 3,
  },
  // A certificate is for the host's name, which the client would replace with its address.
  dnsLookup: (host, done) => done(null, host),
  maxRedirections: 3,
  // The cluster's own queue has no timeout, so while it is down, commands fail at once instead.
  enableOfflineQueue: false,
  // Commands give up, but reconnection never does.
  clusterRetryStrategy: (attempts) => Math.min(attempts * 100, 2000) + Math.random() * 100,
});
$cluster.on('error', (error) => console.error('Redis Cluster:', describeClusterError(error)));
// Only this one tells why, such as a rejected password or certificate.
$cluster.on('node error', (error) => console.error('Redis Cluster node:', describeClusterError(error)));

/** Settles on the first connection. Commands sent before that fail. */
export const $clusterReady = new Promise<void>((resolve) => $cluster.once('ready', resolve));
// #endif
// #if node-redis
import { createCluster } from 'redis';

const clusterSettings = parseClusterUrls(process.env.REDIS_CLUSTER_URLS ?? 'redis://127.0.0.1:7000', 6379);

/**
 * The one cluster client of this process. REDIS_CLUSTER_URLS lists a few nodes, with commas between them.
 * It waits for ever on a node that is connected but silent, so bound each wait, as the cache snippets do.
 */
export const $cluster = createCluster({
  rootNodes: clusterSettings.nodes.map((socket) => ({ socket })),
  // These reach every node, also those that the client discovers. What a URL says would not.
  defaults: {
    username: clusterSettings.username,
    password: clusterSettings.password ?? process.env.REDIS_PASSWORD,
    // While a node is down, its commands fail at once instead of piling up.
    disableOfflineQueue: true,
    socket: {
      ...(clusterSettings.tls ? { tls: true } : { tls: false }),
      connectTimeout: 5000,
      // Commands give up, but reconnection never does.
      reconnectStrategy: (attempts) => Math.min(attempts * 100, 2000) + Math.random() * 100,
    },
  },
});
// Without a listener, a lost connection ends the process.
$cluster.on('error', (error) => console.error('Redis Cluster:', describeClusterError(error)));

/** Settles on the first connection, which the client alone would try only once. Commands sent before that fail. */
export const $clusterReady = (async () => {
  for (;;) {
    try {
      return await $cluster.connect();
    } catch (error) {
      console.error('Redis Cluster is unreachable:', describeClusterError(error));
      await new Promise((resolve) => setTimeout(resolve, 1000));
    }
  }
})();
// #endif
// #if ioredis node-redis

function parseClusterUrls(list: string, defaultPort: number) {
  // #include nodes
}

function describeClusterError(error: unknown): string {
  // #include reason
}
// #endif
