import { ts } from 'ts-morph';
import { isAtLeastLevel, type Settings } from '../settings/settings';
import type { Fix } from '../fixes/fix';
import { messages } from '../messages';
import type { Operation } from '../model/operation';
import { oneOffEvidence } from '../patterns/one-off';
import { type Report, type Rule, spanOfReport } from '../rules/rule';
import type { Failure, Finding } from './finding';
import { levelOf, lowest, softened } from './levels';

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
      const oneOff = rule.isAboutServing ? oneOffEvidence(context.settings, placeOf(report)) : undefined;
      const evidence = report.evidence ?? oneOff ?? (isAtLeastLevel(level, 'warning') ? excuse(report) : undefined);
      const isConfigured = context.settings.rules[rule.id] !== undefined;
      // Advice for code that is served is of no use in a script.
      const byDefault = isConfigured ? undefined : oneOff && level === 'info' ? 'hint' : report.byDefault;
      const atMost = lowest([report.atMost, byDefault, evidence ? 'info' : undefined]);
      let known: Fix[] | undefined;
      const finding: Finding = {
        ...spanOfReport(report),
        rule: rule.id,
        severity: softened(level, atMost, context.settings),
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

function placeOf({ at, calls }: Report): ts.Node | undefined {
  return at && 'kind' in at ? at : calls?.[0]?.node;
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
