import { didYouMean } from '../config/nearest-name';
import { messages } from '../messages';
import { quoted } from '../messages/wording';
import { ALL_RULES } from '../rules';
import type { RuleInfo } from '../rules/rule';
import { UsageError } from './usage-error';

/** The rule that the user named on the command line. */
export function ruleNamed(id: string): RuleInfo {
  const rule = ALL_RULES.find((each) => each.id === id);
  if (rule) return rule;
  const ids = ALL_RULES.map((each) => each.id);
  throw new UsageError(didYouMean(messages().usage.noSuchRule(quoted(id)), id, ids));
}
