import { readFileSync } from 'node:fs';
import { didYouMean } from '../config/nearest-name';
import { ALL_RULES } from '../rules';
import { rulePagePath } from '../rules/pages';
import { quoted } from '../rules/wording';
import { UsageError } from './usage-error';

/** `redis-lint explain`. */
export function explain(rule: string): void {
  const ids = ALL_RULES.map(({ id }) => id);
  if (!ids.includes(rule)) throw new UsageError(`there is no rule ${quoted(rule)}. ${didYouMean(rule, ids)}`);
  process.stdout.write(readFileSync(rulePagePath(rule), 'utf8'));
}
