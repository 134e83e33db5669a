import { flatten } from '../commands/arguments';
import { isAtLeast, type Version } from '../workspace/versions';
import { clientApi } from './api';
import { type Connection, movedInto } from './connection';
import { type ClientLibrary, type Topology, USUAL } from './dialect';
import { forEachNode, scanKeysSource } from './text-pattern';

/** ioredis, and iovalkey, which is a fork of its version 5. */
export const ioredis: ClientLibrary = {
  packages: ['ioredis', 'iovalkey'],
  entries: {
    '#': 'single',
    // Up to version 4, `new` may be left out.
    '()': 'single',
    '.Commands#': 'either',
    '.Redis#': 'single',
    '.Valkey#': 'single',
    '.createClient()': 'single',
    '.Redis.createClient()': 'single',
    '.RedisCommander#': 'either',
    '.Cluster#': 'cluster',
    '.Redis.Cluster#': 'cluster',
    '.Valkey.Cluster#': 'cluster',
    '.ChainableCommander#': 'batch',
    '.Pipeline#': 'batch',
  },
  transitions: {
    '.duplicate()': 'duplicate',
    '.nodes()[]': 'connection',
    '.pipeline()': 'pipeline',
    '.multi()': 'multi',
  },
  rawMethods: ['call', 'callBuffer', 'send_command'],
  dialect: (packageName, version) => ({
    ...USUAL,
    api: clientApi(packageName, version),
    hasUsualCommands: true,
    takesCallbacks: true,
    coercesArguments: true,
    spellings: (_command, isIterator) => [isIterator ? 'lower' : 'words'],
    rejectedSpellings: ['upper', 'lower', 'nested', 'bare'],
    rawArguments: (method, args) => (ioredis.rawMethods.includes(method) ? flatten(args) : undefined),
    creationArguments: (args, topology) => (topology === 'cluster' ? args.slice(1) : args),
    // It makes the same text of any pattern for SCAN as for KEYS, so the helper need not refuse one.
    scanKeysHelper: (name, topology) => scanKeysInWords(name, topology, ''),
    batchReplies: 'pairs',
    scanIteratorYields: 'pages',
    spansCluster: false,
    commandsWhileSubscribed: packageName === 'ioredis' && version && isAtLeast(version, 6),
    keyPrefixOption: 'keyPrefix',
    showsKeyPrefix: true,
    mayHideCluster: true,
    connection: (topology) => {
      const connection = topology === 'cluster' ? CLUSTER : SINGLE;
      return packageName === 'ioredis' && version ? withOptionsOf(version, connection) : connection;
    },
  }),
};

const COMMON = {
  opens: 'at once',
  lazyOption: 'lazyConnect',
  databaseOption: 'db',
  unheardError: 'is logged',
} as const;

/** `maxRetriesPerRequest` came with version 4, and `commandTimeout` with 4.25. */
function withOptionsOf(version: Version, connection: Connection): Connection {
  if (isAtLeast(version, 4, 25)) return connection;
  return { ...connection, timeout: undefined, retries: isAtLeast(version, 4) ? connection.retries : undefined };
}

const SINGLE: Connection = {
  ...COMMON,
  timeout: { path: ['commandTimeout'], code: String, alternatives: [] },
  retries: { path: ['maxRetriesPerRequest'], byDefault: 20 },
  reconnect: { path: ['retryStrategy'], stopsOn: 'any but a number' },
  protocolOption: 'protocol',
  address: 'no url option',
  foreignOptions: {
    url: {},
    socket: { own: ['host'] },
    database: { own: ['db'], isMovable: true },
    auth_pass: { own: ['password'], isMovable: true },
    connect_timeout: { own: ['connectTimeout'] },
    enable_offline_queue: { own: ['enableOfflineQueue'], isMovable: true },
    disableOfflineQueue: { own: ['enableOfflineQueue'] },
    commandOptions: { own: ['commandTimeout'] },
    retry_strategy: { own: ['retryStrategy'] },
    reconnectStrategy: { own: ['retryStrategy'] },
    prefix: { own: ['keyPrefix'] },
  },
};

const CLUSTER: Connection = {
  ...COMMON,
  timeout: {
    path: ['redisOptions', 'commandTimeout'],
    code: String,
    alternatives: [],
    whileOffline: 'enableOfflineQueue: false',
  },
  reconnect: { path: ['clusterRetryStrategy'], stopsOn: 'any but a number' },
  foreignOptions: movedInto('redisOptions', 'username', 'password', 'tls', 'commandTimeout'),
};

// Not `scanStream`: given an empty pattern, version 5 scans every key.
const SCAN = `scan(cursor: string, match: 'MATCH', pattern: string, count: 'COUNT', size: number): Promise<[string, string[]]>`;

/** For any client whose SCAN takes words and answers a pair. */
export function scanKeysInWords(name: string, topology: Topology, check?: string): string {
  const steps = (client: string): string => `let cursor = '0';
  do {
    const [next, page] = await ${client}.scan(cursor, 'MATCH', pattern, 'COUNT', 1000);
    page.forEach((key) => keys.add(key));
    cursor = next;
  } while (cursor !== '0');`;
  if (topology !== 'cluster' && topology !== 'either')
    return scanKeysSource(name, `client: {\n    ${SCAN};\n  }`, '', steps('client'), check);
  const client = `client: {
    ping(): Promise<unknown>;
    nodes?(role: 'master'): (typeof client)[];
    ${SCAN};
  }`;
  const connect = '// A cluster knows its masters only once it has connected.\n  await client.ping();';
  const nodes = `const node of client.nodes?.('master') ?? [client]`;
  return scanKeysSource(name, client, connect, forEachNode(nodes, steps('node')), check);
}
