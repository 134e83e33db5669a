import type { ts } from 'ts-morph';
import type { Severity } from '../config/settings';
import type { RedisCall } from '../model/call';
import type { Span } from '../syntax/span';
import type { Fix } from './fix';

export interface Report {
  /** A method's name, or the one argument or construction at fault. It must be in the file that is being checked. */
  at: ts.Node | Span;
  /** The consequence, then the remedy. */
  message: string;
  /** The calls at fault, by which one rule supersedes another. */
  calls?: RedisCall[];
  /** For a milder form of the fault. `strict` still makes it a warning. */
  atMost?: Severity;
  /** Lazy, since most findings are never fixed. The first is the one that bulk fixing prefers. */
  fixes?: () => (Fix | undefined)[];
}
