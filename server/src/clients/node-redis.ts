import { type Argument, flatten } from '../commands/arguments';
import type { Spelling } from '../commands/options';
import { commandHasFlag, EXPIRES } from '../commands/table';
import { isAtLeast, type Version } from '../workspace/versions';
import { CAMEL_CASE_METHODS, clientApi } from './api';
import { type ClientLibrary, type Dialect, type Topology, USUAL } from './dialect';
import { CALLBACK_CONNECTION, promiseConnection } from './node-redis-connection';
import { forEachNode, scanKeysSource, SKIP_EMPTY_PATTERN } from './text-pattern';

/** node-redis 3 to 6. Where the version is unknown, it is taken for one of 4 to 6. */
export const nodeRedis: ClientLibrary = {
  packages: ['redis', '@redis/client', '@node-redis/client'],
  entries: {
    '.createClient()': 'single',
    '.RedisClientType#': 'single',
    '.RedisClient#': 'single',
    '.createMultiDbClient().client': 'single',
    '.createCluster()': 'cluster',
    '.RedisClusterType#': 'cluster',
    '.createSentinel()': 'sentinel',
    '.RedisSentinelType#': 'sentinel',
    '.createClientPool()': 'pool',
    '.RedisClientPoolType#': 'pool',
    '.Multi#': 'batch',
  },
  transitions: {
    '.connect()': 'same',
    '.withCommandOptions()': 'view',
    '.withTypeMapping()': 'view',
    '.withAbortSignal()': 'same',
    '.asap()': 'same',
    '.legacy()': 'legacy',
    '.v4': 'view',
    '.duplicate()': 'duplicate',
    '.createPool()': 'pool',
    '.nodeClient()': 'connection',
    '.masters[].client': 'connection',
    '.replicas[].client': 'connection',
    '.getMasters()[].client': 'connection',
    '.acquire()': 'connection',
    '.use<0>': 'connection',
    '.execute<0>': 'connection',
    '.executeIsolated<0>': 'connection',
    '.multi()': 'multi',
    '.MULTI()': 'multi',
    '.batch()': 'pipeline',
  },
  rawMethods: ['sendCommand', 'addCommand', 'send_command'],
  nameOf: (name, version) => (name === 'redis' ? `node-redis${version ? ` ${version.major}` : ''}` : undefined),
  dialect(packageName, declared) {
    // The client package of version 4 was numbered 1.
    const version =
      packageName !== 'redis' && declared?.major === 1 ? { major: 4, minor: declared.minor + 1 } : declared;
    const dialect = version && version.major < 4 ? callbackDialect : promiseDialect(version);
    return { ...dialect, api: clientApi(packageName, version) };
  },
};

const ARRAY_POSITIONS = new Map(
  [
    'DEL UNLINK EXISTS TOUCH WATCH MGET SINTER SUNION SDIFF PFCOUNT',
    'SADD SREM SMISMEMBER HSET HDEL HMGET LPUSH RPUSH LPUSHX RPUSHX ZREM ZMSCORE PFADD XDEL SINTERSTORE SUNIONSTORE SDIFFSTORE',
  ].flatMap((commands, position) => commands.split(' ').map((command) => [command, position] as const)),
);

function promiseDialect(version: Version | undefined): Dialect {
  const is4 = version && version.major === 4;
  return {
    ...USUAL,
    hasUsualCommands: true,
    takesCommandOptions: true,
    takesOnlyText: true,
    takesDates: true,
    sendsRawAsIs: true,
    legacy: !version || is4 ? { option: 'legacyMode', dialect: () => (is4 ? callbackDialect : undefined) } : undefined,
    spellings(command): Spelling[] {
      if (EXPIRES.has(command) || command.startsWith('FLUSH')) return ['words'];
      if (command === 'GETEX' && isAtLeast(version, 5)) return ['upper', 'nested'];
      return command === 'SET' && isAtLeast(version, 5) ? ['nested', 'upper'] : ['upper'];
    },
    doubtfulSpellings: version ? [] : ['words', 'nested'],
    dropsMissingTtlIn: isAtLeast(version, 5) && !isAtLeast(version, 6, 4) ? ['upper'] : ['upper', 'nested'],
    flushModes: isAtLeast(version, 5) ? undefined : { name: 'RedisFlushModes', isCertain: version !== undefined },
    arrayPosition: (command) => ARRAY_POSITIONS.get(command),
    rawArguments(method, args, topology) {
      if (method !== 'sendCommand' && method !== 'addCommand') return undefined;
      // A cluster takes a key and a flag first, and a sentinel a flag.
      return (topology === 'single' || topology === 'pool' ? args.slice(0, 1) : args)
        .map((argument) => argument.items())
        .find(Boolean);
    },
    keyArguments,
    method: (command) => CAMEL_CASE_METHODS.get(command.toLowerCase()) ?? command.toLowerCase(),
    scriptInputs: 'arguments',
    evalArguments: (script, keys, args) => [script, `{ keys: [${keys.join(', ')}], arguments: [${args.join(', ')}] }`],
    batchMethods: (kind) => ({ open: 'multi', run: kind === 'multi' ? 'exec' : 'execAsPipeline' }),
    scanKeysHelper,
    scanReply: 'object',
    scanCursor: version && (is4 ? 'number' : 'string'),
    scanIteratorYields: version && (is4 ? 'keys' : 'pages'),
    hasBareHashes: is4 || version?.major === 5,
    booleanReplies: is4,
    hasNumericScores: true,
    spansCluster: version && isAtLeast(version, 6, 2),
    commandsWhileSubscribed: version && isAtLeast(version, 6),
    keyPrefixOption: !version || isAtLeast(version, 6) ? 'keyPrefix' : undefined,
    connection: (topology) => promiseConnection(version, topology),
  };
}

/** Version 3, and the legacy mode of later versions. */
export const callbackDialect: Dialect = {
  ...promiseDialect({ major: 3, minor: 0 }),
  returnsPromises: false,
  takesCallbacks: true,
  spellings: () => ['words'],
  rejectedSpellings: ['upper', 'lower', 'nested', 'bare'],
  arrayPosition: () => undefined,
  rawArguments: (method, args) => (method === 'send_command' || method === 'sendCommand' ? flatten(args) : undefined),
  keyArguments: () => undefined,
  scriptInputs: undefined,
  creationArguments: (args) => args,
  method: (command) => command.toLowerCase(),
  scanKeysHelper: () => undefined,
  scanReply: 'tuple',
  scanIteratorYields: undefined,
  missingHash: 'null',
  hasNumericScores: false,
  keyPrefixOption: 'prefix',
  connection: () => CALLBACK_CONNECTION,
};

function keyArguments(command: string, args: Argument[]): Argument[] | undefined {
  if (/^(?:EVAL|FCALL)/.test(command)) return flatten([args[1]?.property('keys') ?? []].flat());
  if (/^Z(?:UNION|INTER|DIFF)STORE$/.test(command)) return flatten(args.slice(0, 2));
  if (/^(?:Z(?:UNION|INTER|DIFF)|[SZ]INTERCARD|[LZ]MPOP|B[LR]POP|BZPOPM(?:IN|AX))$/.test(command))
    return flatten(args.slice(0, 1));
  return commandHasFlag(command, 'movablekeys') && !/^(?:GEO|SORT)/.test(command) ? [] : undefined;
}

const SCAN_ITERATOR = 'scanIterator(options: { MATCH: string; COUNT: number }): AsyncIterable<string | string[]>';

function scanKeysHelper(name: string, topology: Topology): string | undefined {
  if (topology === 'either') return undefined;
  // Version 4 yields keys and later versions yield pages.
  const iterate = (
    client: string,
  ): string => `for await (const found of ${client}.scanIterator({ MATCH: pattern, COUNT: 1000 })) {
    [found].flat().forEach((key) => keys.add(key));
  }`;
  if (topology === 'single')
    return scanKeysSource(name, `client: { ${SCAN_ITERATOR} }`, SKIP_EMPTY_PATTERN, iterate('client'));
  if (topology === 'cluster') {
    const cluster = `cluster: {
    masters: Master[];
    nodeClient(master: Master): Promise<{
      ${SCAN_ITERATOR};
    }>;
  }`;
    const steps = `const node = await cluster.nodeClient(master);\n  ${iterate('node')}`;
    const everywhere = forEachNode('const master of cluster.masters', steps);
    return scanKeysSource(`${name}<Master>`, cluster, SKIP_EMPTY_PATTERN, everywhere);
  }
  // Pools and sentinels came with version 5, and have no iterator there.
  const client = `client: {
    scan(cursor: string, options: { MATCH: string; COUNT: number }): Promise<{ cursor: string; keys: string[] }>;
  }`;
  const steps = `let cursor = '0';
  do {
    const page = await client.scan(cursor, { MATCH: pattern, COUNT: 1000 });
    page.keys.forEach((key) => keys.add(key));
    cursor = page.cursor;
  } while (cursor !== '0');`;
  return scanKeysSource(name, client, SKIP_EMPTY_PATTERN, steps);
}
