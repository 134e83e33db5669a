import { IOREDIS, NODE_REDIS } from '../../support/clients';
import { testRule } from '../../support/rule-harness';

const io = (options: string, rest = '') =>
  `import Redis from 'ioredis';\nconst redis = new Redis({ ${options} });\n${rest}`;
const nr = (socket: string) => ({
  clients: NODE_REDIS,
  code: `import { createClient } from 'redis';\nexport const redis = createClient({ socket: { ${socket} } });`,
});

testRule('require-reconnect', {
  isAboutClients: true,
  hits: {
    'null after some attempts': { clients: IOREDIS, code: io(`«retryStrategy»: (times) => (times > 3 ? null : 50)`) },
    'a method with a bare return': io(`«retryStrategy»(times) { if (times > 3) return; return 50; }`),
    'no answer at the end': io(`«retryStrategy»(times) { if (times < 3) return 50; }`),
    'no strategy at all': io(`«retryStrategy»: null`),
    'a named function': io(
      `«retryStrategy»: backOff`,
      `function backOff(times) { if (times < 9) return 50; return null; }`,
    ),
    'a cluster': `import { Cluster } from 'ioredis';\nnew Cluster([], { «clusterRetryStrategy»: () => null });`,
    'an error': nr(`«reconnectStrategy»: (tries) => (tries > 5 ? new Error('Gave up') : 100)`),
    false: nr(`«reconnectStrategy»: false`),
    'node-redis 3': {
      clients: ['redis3'],
      code: `import { createClient } from 'redis';\ncreateClient({ «retry_strategy»: ({ attempt }) => (attempt > 9 ? undefined : 50) });`,
    },
  },
  quiet: {
    'a capped delay': io(`retryStrategy: (times) => Math.min(times * 50, 2000)`),
    'a delay on both branches': io(`retryStrategy(times) { if (times < 3) return 50; else return 500; }`),
    'a shutdown': io(`retryStrategy(times) { if (isStopping) return null; return times * 50; }`),
    'the first connection only': io(`retryStrategy: (times) => (!hasConnected && times > 3 ? null : 50)`),
    'a process that ends': io(`retryStrategy(times) { if (times > 3) { process.exit(1); return null; } return 50; }`),
    'a client that is closed after use': io(`retryStrategy: () => null`, `await redis.ping();\nredis.disconnect();`),
    'a client that connects again when it ends': io(
      `retryStrategy: () => null`,
      `redis.on('end', () => redis.connect());`,
    ),
    'a fixed delay': nr(`reconnectStrategy: 500`),
    'undefined, for which node-redis uses its default': nr(
      `reconnectStrategy: (tries) => (tries > 5 ? undefined : 100)`,
    ),
    'a wrong password': nr(`reconnectStrategy: (tries, cause) => (cause.message.includes('WRONGPASS') ? cause : 100)`),
  },
});
