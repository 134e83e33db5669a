import { isAtLeastLevel, type RuleLevel, type Settings, type Severity } from '../settings/settings';
import { oneOffEvidence } from '../patterns/one-off';
import type { Report, Rule, RuleInfo } from '../rules/rule';

const NORMAL_IN_TESTS = new Set(['no-keys', 'no-flush']);

export function levelOf(rule: RuleInfo, settings: Settings): RuleLevel {
  const appliesToTests = rule.severity === 'error' && !NORMAL_IN_TESTS.has(rule.id);
  if (settings.isTestFile && !appliesToTests && !settings.overriddenRules.has(rule.id)) return 'off';
  return settings.rules[rule.id] ?? underPreset(rule.severity, settings);
}

/** A report's severity under its rule's level, with the evidence that lowers it. */
export function weigh(
  rule: Pick<Rule, 'id' | 'isAboutServing'>,
  level: Severity,
  report: Report,
  settings: Settings,
  excuse: (report: Report) => string | undefined,
): { severity: Severity; evidence: string | undefined } {
  const place = report.at && 'kind' in report.at ? report.at : report.calls?.[0]?.node;
  const oneOff = rule.isAboutServing ? oneOffEvidence(settings, place) : undefined;
  const evidence = report.evidence ?? oneOff ?? (isAtLeastLevel(level, 'warning') ? excuse(report) : undefined);
  // Advice for code that is served is of no use in a script.
  const byDefault = oneOff && level === 'info' ? 'hint' : report.byDefault;
  const ceilings = [report.atMost, evidence && 'info', settings.rules[rule.id] ? undefined : byDefault];
  const lowest = (['hint', 'info', 'warning'] as const).find((each) => ceilings.includes(each));
  const ceiling = lowest && underPreset(lowest, settings);
  return { severity: ceiling && isAtLeastLevel(level, ceiling) ? ceiling : level, evidence };
}

function underPreset<L extends RuleLevel>(level: L, settings: Settings): L | 'warning' {
  return settings.preset === 'strict' && !isAtLeastLevel(level, 'warning') ? 'warning' : level;
}
