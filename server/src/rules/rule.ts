import type { RuleLevel } from '../config/settings';
import type { Report } from '../fixes/report';
import type { SourceContext } from '../model/context';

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
