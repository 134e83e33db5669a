import type { ts } from 'ts-morph';
import type { RuleLevel, Severity } from '../settings/settings';
import type { Fix } from '../fixes/fix';
import type { SourceContext } from '../model/context';
import type { Operation } from '../model/operation';
import { type Related, type Span, spanOf } from '../syntax/span';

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
export type Report = Details & ({ at: ts.Node | Span } | { at?: undefined; calls: [Operation, ...Operation[]] });

interface Details {
  /** From `messages()`: the consequence, then the remedy. */
  message: string;
  /** The calls at fault, by which one rule supersedes another. */
  calls?: Operation[];
  /** For a milder form of the fault. `strict` still makes it a warning. */
  atMost?: Severity;
  /** From `messages().evidence`: why this one matters less than its kind. It makes it info, and joins the message. */
  evidence?: string;
  /** For one that has no evidence of harm. It is this low unless the configuration gives the rule a level. */
  byDefault?: Severity;
  /** For what needs no finding, and whose fixes the editor still offers. */
  isSilent?: boolean;
  /** Lazy, since most findings are never fixed. The first is the one that bulk fixing prefers. */
  fixes?: () => (Fix | undefined)[];
  /** Takes the place of `fixes` when the call is of a wrapper or a library, whose syntax is not a client's. */
  callerFixes?: () => (Fix | undefined)[];
  related?: Related[];
  /** The files of the callers that it stands for. A baseline that recorded it at one of them covers it. */
  standsFor?: string[];
}

export interface Rule<Context = SourceContext> extends RuleInfo {
  /**
   * Whether it also judges what is sent through wrappers, libraries and scripts. A rule about the code round a command
   * takes only `pass-throughs` and a cache's plain methods, since any other wrapper may itself chunk, wait or convert.
   */
  seesThrough?: true | 'pass-throughs';
  /** Whether its fault can be in a file that sends no command and makes no client. */
  needsNoOperation?: boolean;
  /** Whether its fault does harm only in code that is served, and little in a script or a migration. */
  isAboutServing?: boolean;
  check(context: Context): Iterable<Report>;
}

export function spanOfReport(report: Report): Span {
  const at = report.at ? report.at : report.calls[0].name;
  return 'kind' in at ? spanOf(at) : { start: at.start, end: at.end };
}
