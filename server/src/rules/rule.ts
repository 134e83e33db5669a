import type { ts } from 'ts-morph';
import type { RuleLevel, Settings, Severity } from '../config/settings';
import type { Span, TextEdit } from '../edits/edit';
import type { CallIndex } from '../flow/call-index';
import type { RedisCall } from '../redis/call';
import type { RedisUsage } from '../redis/usage';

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

export interface Rule<Context = SourceContext> extends RuleInfo {
  check(context: Context): Iterable<Report>;
}

export interface SourceContext {
  file: ts.SourceFile;
  settings: Settings;
  /** The calls that can be judged: those with no syntax error in them, on a client of one known library. */
  calls: RedisCall[];
  index: CallIndex;
  /** The file's batches and client creations, its evaluator and its resolver. */
  usage: RedisUsage;
}

export interface ConfContext {
  text: string;
  settings: Settings;
}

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

export interface Fix {
  title: string;
  /** A safe fix changes nothing but the fault, for every value that the code can get. See `edits/safety.ts`. */
  safe: boolean;
  /** Offered only one at a time, in the editor, because it could lose data or repeat an effect. */
  isManual?: boolean;
  /** Moves the command into a helper, where no rule sees its keys or its reply. */
  hidesCommand?: boolean;
  /** The shapes of the keys that it gives a TTL, for the summary of a bulk fix. */
  expiringKeys?: string[];
  edits: TextEdit[];
}

export function safeFix(title: string, edits: TextEdit[] | undefined): Fix | undefined {
  return edits && { title, safe: true, edits };
}

export function unsafeFix(title: string, edits: TextEdit[] | undefined): Fix | undefined {
  return edits && { title, safe: false, edits };
}

export function hidingFix(title: string, edits: TextEdit[] | undefined): Fix | undefined {
  return edits && { title, safe: false, hidesCommand: true, edits };
}

export function manualFix(title: string, edits: TextEdit[] | undefined): Fix | undefined {
  return edits && { title, safe: false, isManual: true, edits };
}

/** Works something out once for each analysis, however many rules and fixes ask. */
export function perAnalysis<T>(compute: (context: SourceContext) => T): (context: SourceContext) => T {
  const results = new WeakMap<SourceContext, T>();
  return (context) => {
    if (!results.has(context)) results.set(context, compute(context));
    return results.get(context) as T;
  };
}
