import type { ts } from 'ts-morph';
import type { Argument } from '../commands/arguments';
import type { OwnOptions, Spelling } from '../commands/options';
import type { Version } from '../workspace/versions';
import type { Connection } from './connection';

/** `either` is a value that may be a cluster or a single client. */
export type Topology = 'single' | 'cluster' | 'either' | 'sentinel' | 'pool';
export type BatchKind = 'pipeline' | 'multi';

export function mayBeSharded(topology: Topology): boolean {
  return topology === 'cluster' || topology === 'either';
}

/**
 * One family of client packages. Its tables are keyed by the path from an import or from a client:
 * `.name` is a member, `()` a call, `#` an instance, `[]` an element and `<0>` a callback's parameter.
 * A default import is the module itself, so `new Redis()` is `#`.
 */
export interface ClientLibrary {
  packages: string[];
  /** The paths from the package's import to a client, or to a batch of either kind. */
  entries: Record<string, Topology | 'batch'>;
  /** What a `batch` entry makes, where its class and its arguments tell. */
  batchMadeBy?(path: string, args: readonly ts.Expression[]): { kind: BatchKind; topology: Topology };
  /** The paths from a client to something else that takes commands. */
  transitions: Record<string, Transition>;
  /** The methods that send a command which is named in their arguments. */
  rawMethods: string[];
  /** What messages call the client, where that is not its package's name. */
  nameOf?(packageName: string, version: Version | undefined): string | undefined;
  /** `version` is unknown when no package.json settles the major. */
  dialect(packageName: string, version: Version | undefined): Dialect;
}

export type Transition =
  | 'same'
  /** The same connection, with replies of other types. */
  | 'view'
  /** The same connection, taking node-redis 3's arguments and callbacks. */
  | 'legacy'
  | 'duplicate'
  /** Another connection to one server: a cluster's node, or one on loan from a pool. */
  | 'connection'
  | 'pool'
  | BatchKind;

/** The properties that tell whether a client is connected, in any client. */
export const STATE_PROPERTIES = ['status', 'isOpen', 'isReady', 'connected', 'ready'];

/** What a version of a client lacks, of the names that other clients and versions have. */
export interface ClientApi {
  absentMethod(name: string): Absence | undefined;
  absentExports: Map<string, Absence>;
  /** Of those that tell whether a client is connected. */
  absentProperties: Map<string, Absence>;
  /** The events by which other clients deliver messages, where this one gives them only to `subscribe`'s listener. */
  absentEvents: string[];
  /** Whether ZADD takes its members only as `{ score, value }`. */
  takesScoredObjects: boolean;
}

export interface Absence {
  /** What this version has for the purpose. */
  own?: string;
  /** True when `own` is the same word in other letter case. Every kind of client and batch then lacks the name. */
  isRespelling?: boolean;
  /** With this many arguments, a call means the same under `own`. */
  plainArguments?: number;
}

/** How one major version of a client reads, writes and behaves. A fact is absent where it does not hold, or is unknown. */
export interface Dialect {
  /** False for node-redis 3, whose commands take callbacks. */
  returnsPromises: boolean;
  /** Absent in a legacy mode too, which has other methods. */
  api?: ClientApi;
  /** Whether it has Redis's commands with their usual arguments and replies, batches and EVAL, for fixes to write. */
  hasUsualCommands?: boolean;
  /** Whether a command takes a callback last. */
  takesCallbacks?: boolean;
  /** Whether a command takes `commandOptions(...)` first. */
  takesCommandOptions?: boolean;
  /** Whether it flattens arrays and turns any argument to text. */
  coercesArguments?: boolean;
  /** Whether it throws on an object, and wherever its types ask for text, on a number. */
  takesOnlyText?: boolean;
  /** Whether EXPIREAT takes a Date. */
  takesDates?: boolean;
  /** Whether a raw command goes out with no key prefix, and has its options or its routing beside it. */
  sendsRawAsIs?: boolean;
  /** The client option with which commands take an older version's arguments. The dialect is unknown when the version is. */
  legacy?: { option: string; dialect(): Dialect | undefined };

  /** The spellings that work for a command's options. Fixes write the first. */
  spellings(command: string, isIterator: boolean): Spelling[];
  /** Spellings that may work, depending on a version that is unknown. */
  doubtfulSpellings: Spelling[];
  /** The wrong spellings that make a command fail. The others are dropped without a word. */
  rejectedSpellings: Spelling[];
  /** The spellings in which a TTL that is undefined is dropped. In the others the command fails. */
  dropsMissingTtlIn: Spelling[];
  /** The enum whose members its types want as FLUSHALL's mode. It is not certain when the version is unknown. */
  flushModes?: { name: string; isCertain: boolean };
  ownOptions?: OwnOptions;
  /** Whether its types take a number only in a command's one option, and text where there are several. */
  typesOneOption?: boolean;
  /** The index of XADD's options object, where it is not 3. */
  streamOptionsPosition?: number;
  /** For a client whose `upper` objects hold only some of a command's options, those options. */
  objectOptions?: Record<string, string[]>;
  /** True when each of `spellings` suits only some of the versions that may be installed, so that a fix writes none. */
  isSpellingOpen?: boolean;
  /** The dialect of the client's batches, where it is another. */
  inBatch?: Dialect;
  /** The commands whose options object works only inside an array. */
  optionsInArray: string[];
  /** For a command that takes several keys or members only as one array, the index of that argument. */
  arrayPosition(command: string): number | undefined;
  /** The command's name and arguments in a raw call such as `call('GET', key)`. */
  rawArguments(method: string, args: Argument[], topology: Topology): Argument[] | undefined;
  /** The arguments that hold keys, where this client departs from the order of Redis's own syntax. */
  keyArguments(command: string, args: Argument[]): Argument[] | undefined;
  /** The same for the values that a command stores. */
  valueArguments?(command: string, args: Argument[]): Argument[] | undefined;
  /** How EVAL takes keys and arguments, where that is not Redis's own way: as two lists, or as `keys` and this property. */
  scriptInputs?: 'lists' | 'arguments' | 'args';
  /** The arguments of a client's constructor that hold its options and its URL. */
  creationArguments(args: readonly ts.Expression[], topology: Topology): readonly ts.Expression[];

  /** The method for an upper-case command: `hGetAll` or `hgetall`. */
  method(command: string): string;
  /** The argument that passes an array of keys to DEL, UNLINK, EXISTS or MGET. */
  keyListArgument(arrayCode: string): string;
  evalArguments(scriptCode: string, keyCodes: string[], argumentCodes: string[]): string[];
  /** The methods that open and run a batch. */
  batchMethods(kind: BatchKind): { open: string; run: string };
  /** The source of `name(client, pattern)`, which gives what KEYS gives by way of SCAN. */
  scanKeysHelper(name: string, topology: Topology): string | undefined;

  /** `pairs` are `[error, value]`, and such a batch resolves even when a command fails. */
  batchReplies: 'pairs' | 'values';
  refusesEmptyBatch?: boolean;
  scanReply: 'tuple' | 'object';
  /** Which scans may parse the cursor to a number after all. */
  parsesCursor?: 'raw' | 'all';
  scanCursor: 'string' | 'number' | undefined;
  scanIteratorYields?: 'pages' | 'keys';
  /** What HGETALL gives for a key that does not exist. */
  missingHash: 'empty' | 'null';
  /** Whether HGETALL's object has no prototype, so that `constructor` is a field like any other. */
  hasBareHashes?: boolean;
  /** Whether SETNX, EXPIRE and SISMEMBER answer with a boolean instead of 1 or 0. */
  booleanReplies?: boolean;
  /** Whether ZSCORE, ZINCRBY and ZPOPMIN answer with a number instead of text. */
  hasNumericScores?: boolean;
  /** The same for INCRBYFLOAT and HINCRBYFLOAT. */
  hasNumericIncrements?: boolean;
  /** Whether values are turned to JSON and replies parsed. */
  serializesValues: boolean;
  /** Whether a cluster client splits MGET, DEL and UNLINK by slot, and sends KEYS to every node. */
  spansCluster?: boolean;
  /** Whether it splits WATCH by slot too. */
  splitsWatch?: boolean;
  /** Whether it routes each command of a pipeline as if that were sent alone. */
  routesPipelines?: boolean;
  /** Whether ordinary commands still work on a connection that has subscribed (RESP3). */
  commandsWhileSubscribed?: boolean;
  /** The client option that puts a prefix on every key. */
  keyPrefixOption?: string;
  /** Whether `client.options.keyPrefix` gives the prefix, on every kind of client. */
  showsKeyPrefix?: boolean;
  /** Whether its types let a cluster pass for a single client. */
  mayHideCluster?: boolean;
  connection(topology: Topology): Connection;
}

/** What a client has unless its file says otherwise. */
export const USUAL = {
  returnsPromises: true,
  doubtfulSpellings: [],
  rejectedSpellings: [],
  dropsMissingTtlIn: [],
  optionsInArray: [],
  arrayPosition: () => undefined,
  keyArguments: () => undefined,
  creationArguments: (args) => args.slice(0, 1),
  method: (command) => command.toLowerCase(),
  keyListArgument: (arrayCode) => arrayCode,
  evalArguments: (script, keys, args) => [script, String(keys.length), ...keys, ...args],
  batchMethods: (kind) => ({ open: kind, run: 'exec' }),
  batchReplies: 'values',
  scanReply: 'tuple',
  scanCursor: 'string',
  missingHash: 'empty',
  booleanReplies: false,
  serializesValues: false,
} satisfies Partial<Dialect>;
