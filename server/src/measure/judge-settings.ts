import type { Failure, Finding } from '../linter/finding';
import { runRules } from '../linter/run-rules';
import { CONF_RULES } from '../rules';
import type { Settings } from '../settings/settings';
import type { Shard } from './survey';

export type SettingFinding = Pick<Finding, 'rule' | 'severity' | 'message'>;

/** The conf- rules, over each shard's settings as a redis.conf would spell them. */
export function judgeSettings(shards: Shard[], settings: Settings): SettingFinding[] {
  const failures: Failure[] = [];
  const findings = shards.flatMap((shard) => {
    const known = Object.entries(shard.settings).filter(([name]) => isInUse(name, shard));
    // After an include, no rule takes a setting that is left out for a default.
    const text = ['include unknown', ...known.map((setting) => setting.join(' '))].join('\n');
    return runRules(CONF_RULES, { text, settings, isValkey: shard.product === 'valkey' }, failures);
  });
  if (failures[0]) throw failures[0].error;
  return [...new Map(findings.map(({ rule, severity, message }) => [message, { rule, severity, message }])).values()];
}

/** A live server has a value for every setting, also for those that play no part on it. */
function isInUse(name: string, { settings, isReplicated }: Shard): boolean {
  if (name === 'maxmemory-policy') return settings.maxmemory !== '0';
  return name !== 'repl-backlog-size' || isReplicated;
}
