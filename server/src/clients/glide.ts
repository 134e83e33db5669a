import { ts } from 'ts-morph';
import { type Argument, flatten } from '../commands/arguments';
import { EXPIRY_OPTIONS, type OwnOptions } from '../commands/options';
import { textOf } from '../resolve/value';
import { type ClientLibrary, type Topology, USUAL } from './dialect';
import { REFUSE_OTHER_PATTERNS, SKIP_EMPTY_PATTERN } from './text-pattern';

/** Valkey GLIDE 2. It has no method for KEYS, SETEX or EVAL, and its batches are objects of their own. */
export const glide: ClientLibrary = {
  packages: ['@valkey/valkey-glide'],
  entries: {
    '.GlideClient.createClient()': 'single',
    '.GlideClient#': 'single',
    '.GlideClusterClient.createClient()': 'cluster',
    '.GlideClusterClient#': 'cluster',
    '.Batch#': 'batch',
    '.ClusterBatch#': 'batch',
    '.Transaction#': 'batch',
    '.ClusterTransaction#': 'batch',
  },
  batchMadeBy: (path, [isAtomic]) => ({
    kind: path.endsWith('Transaction#') || isAtomic?.kind === ts.SyntaxKind.TrueKeyword ? 'multi' : 'pipeline',
    topology: path.startsWith('.Cluster') ? 'cluster' : 'single',
  }),
  transitions: {},
  rawMethods: ['customCommand'],
  dialect: () => ({
    ...USUAL,
    sendsRawAsIs: true,
    spellings: (command) => [/^(?:SET|GETEX|P?EXPIRE(?:AT)?|FLUSH\w+|XADD)$/.test(command) ? 'own' : 'lower'],
    ownOptions: OPTIONS,
    streamOptionsPosition: 2,
    arrayPosition: (command) =>
      /^(?:DEL|UNLINK|EXISTS|TOUCH|WATCH|MGET)$/.test(command) ? 0 : TAKES_MEMBERS.test(command) ? 1 : undefined,
    rawArguments: (method, args) => (method === 'customCommand' ? args[0]?.items() : undefined),
    keyArguments(command, [first]) {
      if (command.startsWith('MSET')) return fieldOfEach(first, 'key') ?? [];
      if (/^(?:B[LR]POP|BZPOPM(?:IN|AX))$/.test(command)) return first && flatten([first]);
      return /^(?:XREAD|FCALL)/.test(command) ? [] : undefined;
    },
    valueArguments(command, [first, second]) {
      if (command.startsWith('MSET')) return fieldOfEach(first, 'value');
      if (command === 'HSET') return fieldOfEach(second, 'value');
      if (command === 'XADD') return second?.items()?.flatMap((pair) => pair.items()?.slice(1) ?? []) ?? [];
      return command === 'PUBLISH' ? first && [first] : undefined;
    },
    scanKeysHelper,
    booleanReplies: true,
    hasNumericScores: true,
    hasNumericIncrements: true,
    spansCluster: true,
    splitsWatch: true,
    routesPipelines: true,
    commandsWhileSubscribed: true,
    // It has a timeout by default, and no events.
    connection: () => ({ opens: 'at once', databaseOption: 'databaseId', foreignOptions: {} }),
  }),
};

const TAKES_MEMBERS = /^(?:SADD|SREM|HDEL|HMGET|[LR]PUSHX?|ZREM|PFADD|XDEL)$/;

function fieldOfEach(list: Argument | undefined, name: string): Argument[] | undefined {
  return list?.items()?.flatMap((entry) => entry.property(name) ?? []);
}

/** Redis's words, and the members of enums or the texts that stand for them. */
const WORDS: Record<string, string> = {
  EX: 'TimeUnit.Seconds',
  PX: 'TimeUnit.Milliseconds',
  EXAT: 'TimeUnit.UnixSeconds',
  PXAT: 'TimeUnit.UnixMilliseconds',
  KEEPTTL: 'keepExisting',
  PERSIST: 'persist',
  NX: 'onlyIfDoesNotExist',
  XX: 'onlyIfExists',
  IFEQ: 'onlyIfEqual',
};
const ENUM_MEMBERS: Record<string, string> = {
  NX: 'ExpireOptions.HasNoExpiry',
  XX: 'ExpireOptions.HasExistingExpiry',
  GT: 'ExpireOptions.NewExpiryGreaterThanCurrent',
  LT: 'ExpireOptions.NewExpiryLessThanCurrent',
  ASYNC: 'FlushMode.ASYNC',
  SYNC: 'FlushMode.SYNC',
};

function wordOf(argument: Argument | undefined): string | undefined {
  const code = argument && (textOf(argument.value) ?? argument.value.node.getText());
  const spellings = [...Object.entries(WORDS), ...Object.entries(ENUM_MEMBERS)];
  return spellings.find(([word, spelt]) => code === word || `.${code}`.endsWith(`.${spelt}`))?.[0];
}

const OPTIONS: OwnOptions = {
  read(property, argument) {
    if (property === 'expiry' && argument.value.kind === 'object') {
      const amount = argument.property('count') ?? argument.property('duration');
      return { name: wordOf(argument.property('type')), argument: amount };
    }
    if (/^(?:expiry|conditionalSet|expireOption|mode)$/.test(property)) return { name: wordOf(argument) };
    if (property === 'returnOldValue') return { name: 'GET' };
    return /^(?:decoder|comparisonValue|route)$/.test(property) ? { name: property.toUpperCase() } : undefined;
  },
  write(command, [name, code], { quote, hasTypes }) {
    if (command !== 'SET' && command !== 'GETEX') return undefined;
    if (name === 'GET') return 'returnOldValue: true';
    const word = WORDS[name];
    if (word === undefined) return undefined;
    if (!EXPIRY_OPTIONS.includes(name)) return `${/^[NX]X$/.test(name) ? 'conditionalSet' : 'expiry'}: ${quote(word)}`;
    // The enum's values are Redis's words, so JavaScript needs no import.
    return `expiry: { type: ${hasTypes ? word : quote(name)}, ${command === 'SET' ? 'count' : 'duration'}: ${code} }`;
  },
  enumName: 'TimeUnit',
};

/** A cluster's scan takes a cursor object, which the helper would have to import. */
function scanKeysHelper(name: string, topology: Topology): string | undefined {
  if (topology !== 'single') return undefined;
  return `async function ${name}<Key>(
  client: { scan(cursor: string, options: { match: string; count: number }): Promise<[unknown, Key[]]> },
  pattern: string,
): Promise<Key[]> {
  ${REFUSE_OTHER_PATTERNS}
  ${SKIP_EMPTY_PATTERN}
  // The client's decoder may give each key as a Buffer.
  const keys = new Map<string, Key>();
  let cursor = '0';
  do {
    const [next, page] = await client.scan(cursor, { match: pattern, count: 1000 });
    page.forEach((key) => keys.set(JSON.stringify(key), key));
    cursor = String(next);
  } while (cursor !== '0');
  return Array.from(keys.values());
}`;
}
