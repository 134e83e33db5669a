import type { ts } from 'ts-morph';
import type { BatchKind } from '../clients/dialect';
import type { Argument } from '../commands/arguments';
import type { Option } from '../commands/options';
import type { Evaluator } from '../resolve/evaluator';
import type { StringPart, Value } from '../resolve/value';
import type { LuaCondition } from '../syntax/lua';
import type { Invocation } from '../syntax/nodes';
import type { Span } from '../syntax/span';
import type { Cache } from './caches/caches';
import type { Client } from './clients';
import type { ScriptRun } from './scripts/inputs';

/** One Redis command as seen from one call in the source, with the differences between clients taken out. */
export interface Operation {
  /**
   * How the call comes to send it. Only a `direct` one is a client's own method, whose syntax a fix may rewrite.
   * An `alias` is such a method under another name, as `promisify` gives it.
   */
  origin: 'direct' | 'alias' | 'wrapper' | 'library' | 'script';
  /** For one through a wrapper: how the innermost call sends it. */
  sentAs?: Operation['origin'];
  /** For one through a wrapper: sees the values there during this call. */
  inWrapper?: Evaluator;
  /** True when the call can go to nothing but a client. Only then is it fixed in bulk. */
  isCertain?: boolean;
  /** What it goes through below `node`, outermost first. The last is where the command is named. */
  via: Hop[];
  /** For one through a wrapper: what the wrapper sends whatever its arguments are. */
  whateverIsPassed?: () => Operation[];
  /** For a write with no expiry: where the call could pass one. */
  ttlSlot?: () => TtlSlot | undefined;
  /** The cache library that sends it. */
  cache?: Cache;
  /** A TTL in a spelling that the cache's store does not read. */
  misspeltTtl?: Argument;
  /** The caller passes a named constant that tells a cache library to keep the entry for good. */
  asksForNoTtl?: boolean;
  /** The script that it runs or loads. */
  script?: ScriptRun;
  /** For one of a script's commands, between which no other client's can come. */
  inScript?: { conditions: LuaCondition[] };
  node: ts.CallExpression;
  /** The method's name: the call's position, and where most findings sit. */
  name: ts.Node;
  /** For an alias it is the client that the method was taken from, perhaps in another file. */
  receiver: ts.Expression;
  /** Upper case. */
  command: string;
  /** A `variant`, such as `getBuffer` or `zRangeWithScores`, gives another reply than the plain method. */
  form: 'method' | 'variant' | 'iterator' | 'raw';
  client: Client;
  batch: Batch | undefined;
  /** The command's own arguments: without a raw call's name, a callback, or node-redis 4's `commandOptions`. */
  args: Argument[];
  /** True when the call passes a callback or `commandOptions`, which a rewrite would have to carry over. */
  hasExtraArguments: boolean;
  keys: Key[];
  /** The first key. */
  key: Key | undefined;
  /** The options that take effect, by Redis's own word. */
  options: Map<string, Option>;
  /** Options in a spelling that this client drops or rejects. */
  misspeltOptions: Option[];
  /** True when the call may pass more options than those that can be read. */
  hasUnknownOptions: boolean;
  expiry: Expiry | undefined;
  /** The TTL that HEXPIRE and its kin give some fields of a hash. */
  fieldExpiry?: Expiry;
}

export interface Hop {
  node: ts.Node;
  /** The place to link to. */
  name: Span;
}

/** A place among a call's arguments that takes a TTL. */
export interface TtlSlot {
  position: number;
  /** Set when it is a property of an options object. */
  property?: string;
  /** What the call has there to ask for no TTL, such as `0`. */
  given?: ts.Expression;
  secondsPerUnit: number;
}

export interface Key {
  /** The expression as written: in the call, or in an array or an object that the call is given. */
  node: ts.Expression;
  /** The wrapper's call that it is seen from, when `node` may be inside that wrapper. */
  site?: ts.Node;
  value: Value;
  /** Sees `node` as it is during the call. */
  evaluator: Evaluator;
  /** The client that it is sent through, which decides its server and its prefix. */
  client: Client;
  /** Without the client's prefix. */
  parts: StringPart[];
  /** Such as `shop:user:<id>`. Unknown when no part of it is fixed text. */
  shape: string | undefined;
  /** True when it stands for a list of keys that is spread into the call. An unknown value may be a list as well. */
  isSpread: boolean;
  /** See `Argument.isMade`. */
  isMade?: boolean;
}

export interface Expiry {
  /** As an option of SET. SETEX and EXPIRE are `EX`, PEXPIREAT is `PXAT`, and so on. */
  kind: 'EX' | 'PX' | 'EXAT' | 'PXAT';
  argument: Argument;
  /** The duration, when it is known and no timestamp. */
  seconds: number | undefined;
  /** What a wrapper's caller wrote for it, which may be in another unit. */
  passed?: { node: ts.Expression; secondsPerUnit: number };
}

/** A pipeline or a MULTI, with the commands that this file queues on it. */
export interface Batch {
  kind: BatchKind;
  client: Client;
  /** The `multi()`, `pipeline()` or `new Batch()`. Unknown when the batch is a parameter or has several origins. */
  start: Invocation | undefined;
  calls: Operation[];
  /** The `exec()` and `execAsPipeline()` calls. */
  runs: ts.CallExpression[];
}

/** Whether a cache library sends it, called here or in a wrapper. */
export function isFromLibrary({ origin, sentAs = origin }: Operation): boolean {
  return sentAs === 'library';
}

/** Whether its call gives a promise. On a client that has only callbacks, an alias that is given none is promisified. */
export function returnsPromise({ client, origin, sentAs = origin, hasExtraArguments }: Operation): boolean {
  return client.dialect.returnsPromises || (sentAs === 'alias' && !hasExtraArguments);
}
