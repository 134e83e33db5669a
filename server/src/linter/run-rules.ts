import type { Settings } from '../settings/settings';
import type { Fix } from '../fixes/fix';
import { messages } from '../messages';
import type { Operation } from '../model/operation';
import { type Report, type Rule, spanOfReport } from '../rules/rule';
import type { Failure, Finding } from './finding';
import { levelOf, weigh } from './levels';

/** Runs the rules that are on. One that throws is recorded in `failures`, and the others still report. */
export function runRules<Context extends { settings: Settings }>(
  rules: Rule<Context>[],
  context: Context,
  failures: Failure[],
  vet: (fix: Fix, finding: Finding) => Fix | undefined = (fix) => fix,
  /** Evidence that lowers the findings of any rule. */
  excuse: (report: Report) => string | undefined = () => undefined,
): Finding[] {
  const attempt = <T>(rule: Rule<Context>, work: () => T[]): T[] => {
    try {
      return work();
    } catch (error) {
      failures.push({ rule: rule.id, error });
      return [];
    }
  };

  const findings = rules.flatMap((rule) => {
    const level = levelOf(rule, context.settings);
    if (level === 'off') return [];
    const toFinding = (report: Report): Finding => {
      const { calls = [], fixes, related = [], standsFor, isSilent } = report;
      const { severity, evidence } = weigh(rule, level, report, context.settings, excuse);
      let known: Fix[] | undefined;
      const finding: Finding = {
        ...spanOfReport(report),
        rule: rule.id,
        severity,
        message: evidence ? messages().evidence.after({ message: report.message, evidence }) : report.message,
        isSilent,
        calls,
        related,
        standsFor,
        fixes: () =>
          (known ??= attempt(rule, () => (fixes?.() ?? []).flatMap((fix) => (fix && vet(fix, finding)) ?? []))),
      };
      return finding;
    };
    return attempt(rule, () => Array.from(rule.check(context), toFinding));
  });
  return withoutSuperseded(findings, rules).sort((a, b) => a.start - b.start || a.rule.localeCompare(b.rule));
}

/** One fault gets one finding. */
function withoutSuperseded<Context>(findings: Finding[], rules: Rule<Context>[]): Finding[] {
  const supersedes = new Map(rules.map((rule) => [rule.id, rule.supersedes ?? []]));
  const silenced = new Map<Operation, string[]>();
  for (const { rule, calls } of findings) {
    for (const call of calls) silenced.set(call, [...(silenced.get(call) ?? []), ...(supersedes.get(rule) ?? [])]);
  }
  return findings.filter(({ rule, calls }) => !calls.some((call) => silenced.get(call)?.includes(rule)));
}
