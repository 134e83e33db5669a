import type { ts } from 'ts-morph';
import type { Settings } from '../settings/settings';
import type { StaleWrite } from '../keyspace/copies';
import type { Keyspace } from '../keyspace/keyspace';
import type { Measured } from '../keyspace/measured';
import { CallIndex } from './call-index';
import type { Operation } from './operation';
import type { RedisUsage } from './usage';

export interface SourceContext {
  file: ts.SourceFile;
  settings: Settings;
  /** What can be judged: with no syntax error in it, on a client of one known library. See a rule's `seesThrough`. */
  operations: Operation[];
  index: CallIndex;
  /** The file's batches and client creations, its evaluator and its resolver. */
  usage: RedisUsage;
  /** Unknown until the workspace has been indexed, and for a file outside it. A rule that needs it is then quiet. */
  workspace?: Workspace;
}

/** What the whole application does with Redis, tests apart. */
export interface Workspace {
  keyspace: Keyspace;
  /** What `redis-lint measure` found, when its file is there and sound. */
  measured: Measured | undefined;
  /** Whether any file sends a command. */
  sends(command: string): boolean;
  /** The files that have to do with Redis and hold a text. */
  filesMentioning(word: string): string[];
  /** A file's database writes that leave a cached copy as it was. */
  staleWritesIn(file: string): StaleWrite[];
}

export interface ConfContext {
  isValkey: boolean;
  text: string;
  settings: Settings;
}

/** Works something out once for each analysis, however many rules and fixes ask. */
export function perAnalysis<T>(compute: (context: SourceContext) => T): (context: SourceContext) => T {
  const results = new WeakMap<SourceContext, T>();
  return (context) => {
    if (!results.has(context)) results.set(context, compute(context));
    return results.get(context) as T;
  };
}

export function contextOf(
  surroundings: Omit<SourceContext, 'operations' | 'index'>,
  operations: Operation[],
): SourceContext {
  return { ...surroundings, operations, index: new CallIndex(operations) };
}
