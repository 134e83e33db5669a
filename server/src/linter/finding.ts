import type { ts } from 'ts-morph';
import type { BrokenConfig } from '../config/discover';
import type { Settings, Severity } from '../settings/settings';
import type { Fix } from '../fixes/fix';
import type { SourceContext } from '../model/context';
import type { Operation } from '../model/operation';
import type { Related, Span } from '../syntax/span';

export interface Finding extends Span {
  rule: string;
  severity: Severity;
  message: string;
  /** The calls at fault. */
  calls: Operation[];
  related: Related[];
  /** See `Report`. */
  standsFor?: string[];
  isSilent?: boolean;
  /** Worked out on the first request. Ask before the project changes. */
  fixes(): Fix[];
}

/** A rule that threw, or with no `rule`, the analysis itself. */
export interface Failure {
  rule?: string;
  error: unknown;
}

export interface Checked {
  status: 'checked';
  text: string;
  settings: Settings;
  /** Absent for a redis.conf, and for a file that was seen to have no Redis call without being parsed. */
  tree?: ts.SourceFile;
  /** The calls of a client's own methods. */
  calls: Operation[];
  /** With those through wrappers, libraries and scripts. */
  operations: Operation[];
  /** What rules saw, with all the operations. Absent with `tree`. */
  context?: SourceContext;
  /** The calls that only Redis has, on a receiver that cannot be proved. */
  uncheckedCalls: number;
  findings: Finding[];
  /** What is not reported, and still has fixes to offer. */
  offers?: Finding[];
  /** Grows when working out a fix throws. */
  failures: Failure[];
}

export type LintResult =
  | Checked
  /** See `Unread`. */
  | { status: 'skipped'; reason: string; isFailure?: boolean }
  /** By the configuration, or because it is no kind of file that is checked. */
  | { status: 'ignored' }
  | { status: 'misconfigured'; config: BrokenConfig };

/** The calls in the source that send commands, be it directly or through a cache library. */
export function countCalls({ calls, operations }: Checked): number {
  const ofLibraries = operations.filter(({ origin }) => origin === 'library');
  return calls.length + new Set(ofLibraries.map(({ node }) => node)).size;
}
