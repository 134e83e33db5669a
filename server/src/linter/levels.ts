import { isAtLeastLevel, type RuleLevel, type Settings, type Severity } from '../settings/settings';
import type { RuleInfo } from '../rules/rule';

const NORMAL_IN_TESTS = new Set(['no-keys', 'no-flush']);

export function levelOf(rule: RuleInfo, settings: Settings): RuleLevel {
  const appliesToTests = rule.severity === 'error' && !NORMAL_IN_TESTS.has(rule.id);
  if (settings.isTestFile && !appliesToTests && !settings.overriddenRules.has(rule.id)) return 'off';
  return settings.rules[rule.id] ?? underPreset(rule.severity, settings);
}

/** The severity of a finding that is a milder form of its rule's fault. */
export function softened(level: Severity, atMost: Severity | undefined, settings: Settings): Severity {
  const ceiling = atMost && underPreset(atMost, settings);
  return ceiling && isAtLeastLevel(level, ceiling) ? ceiling : level;
}

export function lowest(severities: (Severity | undefined)[]): Severity | undefined {
  return (['hint', 'info', 'warning'] as const).find((each) => severities.includes(each));
}

function underPreset<L extends RuleLevel>(level: L, settings: Settings): L | 'warning' {
  return settings.preset === 'strict' && !isAtLeastLevel(level, 'warning') ? 'warning' : level;
}
