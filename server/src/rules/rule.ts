import type { ts } from 'ts-morph';
import type { RuleLevel, Severity } from '../config/settings';
import type { Fix } from '../fixes/fix';
import type { RedisCall } from '../model/call';
import type { SourceContext } from '../model/context';
import type { Span } from '../syntax/span';

/** The one source of a rule's page header, its row in the index and its entry in the schema. */
export interface RuleInfo {
  id: string;
  /** What it reports, in one sentence. */
  summary: string;
  /** Under `recommended`. */
  severity: RuleLevel;
  /** Its fixes in a few words, when it has any. */
  fix?: string;
  /** The rules whose finding on the same call says less than this rule's. */
  supersedes?: string[];
}

/** It sits `at` the argument or construction at fault, in the file being checked, or else on its first call's method. */
export type Report = Details & ({ at: ts.Node | Span } | { at?: undefined; calls: [RedisCall, ...RedisCall[]] });

interface Details {
  /** From `messages()`: the consequence, then the remedy. */
  message: string;
  /** The calls at fault, by which one rule supersedes another. */
  calls?: RedisCall[];
  /** For a milder form of the fault. `strict` still makes it a warning. */
  atMost?: Severity;
  /** Lazy, since most findings are never fixed. The first is the one that bulk fixing prefers. */
  fixes?: () => (Fix | undefined)[];
}

export interface Rule<Context = SourceContext> extends RuleInfo {
  check(context: Context): Iterable<Report>;
}
