/** What the VS Code client and the server say beyond the standard protocol. This file imports nothing. */

export const FIX_ALL_KIND = 'source.fixAll.redis-lint';

export interface InitializationOptions {
  /** The `redisLint` settings, for an editor that does not answer `workspace/configuration`. */
  settings?: unknown;
  /** Whether the editor wants `STATUS` and `KEYS_CHANGED` notifications. */
  showsStatus?: boolean;
  /** Whether the editor can change the case of a tab stop's mirror, which the protocol has no capability for. */
  hasSnippetTransforms?: boolean;
  /** How long typing must pause before the file is analysed. */
  debounceMs?: number;
  /** How long fix-on-save may take. Past it, nothing is changed. */
  saveBudgetMs?: number;
}

export const STATUS = 'redisLint/status';

export interface FileStatus {
  uri: string;
  state: 'checked' | 'ignored' | 'skipped' | 'misconfigured' | 'failed';
  /** Such as `ioredis 5`. */
  clients: string[];
  callCount: number;
  /** The calls that only Redis has, on a receiver that cannot be proved. */
  uncheckedCount: number;
  /** The first of the file's operations, each as its command and key. */
  operations: { label: string; line: number; character: number }[];
  /** Why the file was not checked in full. */
  reason?: string;
  configUri?: string;
}

export const CHECK_WORKSPACE = 'redisLint/checkWorkspace';

export interface WorkspaceSummary {
  fileCount: number;
  callCount: number;
  findingCount: number;
  /** The files that were skipped, or that a broken configuration or a failure kept from being checked. */
  uncheckedCount: number;
  /** A configuration file with a mistake in it, which kept files from being checked. */
  brokenConfigUri?: string;
}

export const KEYS = 'redisLint/keys';
export const KEYS_CHANGED = 'redisLint/keysChanged';

/** Like `prepareRename` and `rename`, but also on the code that gives a key, where those leave names to the language. */
export const KEY_SHAPE = 'redisLint/keyShape';
export const RENAME_KEY = 'redisLint/renameKey';

export interface KeyList {
  keys: ListedKey[];
  /** The uses whose key cannot be read from the source. */
  unknown: ListedUse[];
  /** The mistakes in configuration files. No key is known of the files that those apply to. */
  configProblems: ListedProblem[];
  usesRedis: boolean;
}

export interface ListedKey {
  /** As Redis stores it, with its prefix. */
  shape: string;
  service: string;
  /** The library that writes it. */
  library?: string;
  /** The services that have a key of this name on a Redis that may be the same. */
  maybeSharedWith: string[];
  type: string | null;
  expiry: 'always' | 'sometimes' | 'never' | 'unknown';
  ttlSeconds: number[];
  isRead: boolean;
  /** What `redis-lint measure` found. */
  measured?: { keys: number; bytes: number | null; measuredAt: string; isComplete: boolean };
  /** A place in its fixed text. */
  text?: { uri: string; offset: number };
  uses: ListedUse[];
}

/** Its line and character count from 0. */
export interface ListedPlace {
  uri: string;
  line: number;
  character: number;
}

export interface ListedProblem extends ListedPlace {
  message: string;
}

export interface ListedUse extends ListedPlace {
  command: string;
  access: 'read' | 'write' | 'expire' | 'delete';
}
