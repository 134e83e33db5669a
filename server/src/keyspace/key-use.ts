import type { DataType, KeyAccess } from '../commands/table';
import type { Slot } from '../syntax/slots';
import type { FilePlace, Span } from '../syntax/span';
import type { Redis } from './redis';

/** One use of one key, as plain data that outlives its file's tree. Its place is that of the called name. */
export interface KeyUse extends FilePlace {
  name: Span;
  /** The key as this call writes it, or the name when the key is made inside a wrapper. */
  span: Span;
  command: string;
  access: KeyAccess;
  type: DataType;
  /** Whether it creates a missing key. */
  creates: boolean;
  /** Such as `shop:user:<id>`, without the client's prefix. Unknown when the key has no fixed text. */
  shape: string | undefined;
  /** The fixed text, with `\0` for each variable part. Equal for the uses of one shape. */
  id: string | undefined;
  /** What the key may be, for `mayOverlap`. It starts with the client's prefix. */
  glob: string;
  /** The shape's fixed text and named parts. */
  parts: (string | { name: string })[];
  /** The client's prefix or a library's namespace, with its unknown parts named. Nothing when it cannot be seen. */
  prefix: string | undefined;
  redis: Redis;
  /** The folder of its file's package. */
  package: string;
  /** The library that writes the key on the application's behalf. */
  library?: string;
  /** True for the pattern of a KEYS or a SCAN. */
  isSearch: boolean;
  /** True for a cache library's key, to which the library may add. */
  isFromLibrary: boolean;
  /** True in a script, a migration or code that is named as legacy. */
  isOneOff: boolean;
  /** What a write leaves. An EXPIRE that follows it counts. */
  expiry: 'set' | 'kept' | 'none' | 'unknown';
  /** True when the EXPIRE that follows it may not run or may do nothing, or when KEEPTTL may find no key. */
  mayMissTtl?: boolean;
  ttlSeconds: number | undefined;
  /** Whether the command itself gives the key, or its fields, a TTL. */
  givesTtl: boolean;
  /** Whether it takes a TTL from the key, or from its fields. */
  removesTtl?: boolean;
  /** Whether the same piece of work has written this very key before. */
  followsWrite: boolean;
  /** True for a write whose reply tells what was there, as that of SET NX does. */
  isReplyRead: boolean;
  /** For a read: whether a miss loads the value from elsewhere, or makes up an answer. */
  onMiss?: 'loads' | 'defaults';
  /** For a write to a collection: whether it may add a member that the source does not name. */
  addsAnyMember?: boolean;
  /** Set for the read and the write of proved cache-aside: how many of `via` lie above the test for the miss. */
  refillDepth?: number;
  /** For a cache fill: what it stores of the database's records. */
  copies?: Copy[];
  /** For such a fill whose TTL is read from the environment: the TTL while that is not set. */
  defaultTtlSeconds?: number;
  /** Its call, unless that only reads the key. */
  call?: Slot;
  /** For each variable part that is a field of a record, such as `user.id`, that record and field. */
  fields: ({ record: string; field: string } | undefined)[];
  json: JsonFacts;
  literals: KeyLiteral[];
  /** The calls below it, outermost first. */
  via: FilePlace[];
  nesting: Nesting;
}

/** A table or a collection of an ORM. */
export interface Model {
  name: string;
  /** The folder of the package that sets up its ORM, since two services may each have a model of one name. */
  package: string;
}

/** What a cache fill stores of a model's records. */
export interface Copy {
  model: Model;
  /** Those that are stored, and those that the records are found by. */
  fields: string[] | 'all';
  /** Those that are taken out of `all` before it is stored. */
  without: string[];
  /** Those of `all` that the model's definition shows to be stored. */
  proved: string[] | 'all';
  /** The fields of the query's filter. */
  foundBy: string[];
  /** What the filter asks besides an identity, as text. */
  conditions: string[];
  /** Whether it holds every record that the filter lets through. */
  isWholeList: boolean;
  /** The fields that the query holds to a constant. */
  fixed: Record<string, string>;
  /** A file that writes the model is sought by these. */
  words: string[];
}

/** A stretch of a key's fixed text, as it stands between quotes somewhere in the source. */
export interface KeyLiteral extends Span {
  file: string;
  /** Where its text starts in the key's `id`. */
  at: number;
  /** True for a constant that is a bare word, which other code may use for something else. */
  isBareWord: boolean;
}

export interface JsonFacts {
  /** For a write: `sometimes` when only some values are serialised, and `text` when the value is no JSON. */
  stored?: 'always' | 'sometimes' | 'text';
  /** For a read: how often its reply is parsed on the way out, and whether the last time is in this function. */
  parses?: number;
  isParsedHere?: boolean;
  /** Whether the reply is compared with a value of the code's own first, such as a marker for "not found". */
  isSifted?: boolean;
}

/** How a use stands to those of the wrappers below and the callers above it. */
export interface Nesting {
  /** The function that it is in, and the one that it calls. */
  home: Slot;
  callee: Slot | undefined;
  /** Whether a caller may have a say in it. */
  isOpen: boolean;
  /** Whether this call knows more of the key or its TTL than its callee does. */
  knowsMore: boolean;
}

/** Equal for the uses that one command gives at one place. With `depth` 1, that of the place below. */
export function wayOf(use: KeyUse, depth = 0): string {
  return [use, ...use.via]
    .slice(depth)
    .map(({ file, line, column }) => `${file}:${line}:${column}`)
    .join(' ');
}
