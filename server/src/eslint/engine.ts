import type { Rule } from 'eslint';
import { problemLines } from '../config/discover';
import { isAtLeastLevel, type Preset, type RuleLevel } from '../settings/settings';
import { fixesThatPass } from '../fixer';
import { applyWithoutLayout } from '../fixes/edits/apply-fix';
import type { Fix } from '../fixes/fix';
import { isLintable, lintFile } from '../linter';
import type { Finding } from '../linter/finding';
import { messages } from '../messages';
import type { RuleInfo } from '../rules/rule';
import { sharedEnds } from '../syntax/shared-ends';
import type { Span } from '../syntax/span';
import { normalizePath } from '../workspace/paths';
import { Project } from '../workspace/project';

/** Looking for changes on disk may take one part in this many of a run's time. */
const CHECK_SHARE = 10;

export interface Problem extends Span {
  rule: string;
  message: string;
  fix: Rule.Fix | undefined;
  suggestions: { title: string; edit: Rule.Fix }[];
}

/** Lints the texts that ESLint hands over. It outlives a run in an editor, where nothing tells it of changes. */
export class Engine {
  private readonly project = new Project();
  private readonly seen = new Set<string>();
  private nextCheck = 0;

  problemsIn(filename: string, text: string, rules: RuleInfo[], preset: Preset | undefined): Problem[] {
    const file = normalizePath(filename);
    if (!isLintable(file)) return [];
    this.catchUp(file);
    const { project } = this;
    const lint = (): Problem[] => this.lint(file, text, rules, preset);
    return project.inPassing(file, () => (project.text(file) === text ? lint() : project.withText(file, text, lint)));
  }

  private lint(file: string, text: string, rules: RuleInfo[], preset: Preset | undefined): Problem[] {
    const turnedOn = rules.filter(({ severity }) => severity === 'off').map(({ id }) => [id, 'warning'] as const);
    const result = lintFile(this.project, file, { defaults: { preset, rules: Object.fromEntries(turnedOn) } });
    // A file that was not checked must not look clean: `eslint --fix` would delete its disable comments as unused.
    if (result.status === 'misconfigured') throw new Error(problemLines(result.config, result.config.file));
    if (result.status === 'skipped') {
      const note = messages().output.skipped({ file, reason: result.reason });
      if (text.includes('redis-lint/')) throw new Error(note);
      process.emitWarning(note);
    }
    if (result.status !== 'checked') return [];

    const floors = new Map(rules.map((rule) => [rule.id, floorOf(rule)]));
    const findings = result.findings.filter(
      ({ rule, severity }) => floors.has(rule) && isAtLeastLevel(severity, floors.get(rule) ?? 'off'),
    );
    // ESLint merges a pass's fixes itself, so it gets only those that pass the gate together.
    const safe = findings.flatMap((finding) => finding.fixes().find((fix) => fix.safe && !fix.isManual) ?? []);
    const together = new Set(fixesThatPass(file, text, safe));
    const problems = findings.map((finding) => toProblem(file, text, finding, together));
    const [failure] = result.failures;
    if (failure) throw new Error(messages().output.failed({ file, rule: failure.rule }), { cause: failure.error });
    return problems;
  }

  /** A file that comes again starts a new run. Within a run the disk is looked at as often as is cheap. */
  private catchUp(file: string): void {
    const start = performance.now();
    if (this.seen.has(file) || start >= this.nextCheck) {
      if (this.seen.has(file)) this.seen.clear();
      for (const changed of this.project.outdated()) this.project.changed(changed);
      this.nextCheck = start + (performance.now() - start) * CHECK_SHARE;
    }
    this.seen.add(file);
  }
}

/** ESLint has no level below a warning, so advice is reported only by a rule that gives nothing else. */
function floorOf({ severity }: RuleInfo): RuleLevel {
  return isAtLeastLevel(severity, 'warning') ? 'warning' : severity;
}

function toProblem(file: string, text: string, finding: Finding, together: Set<Fix>): Problem {
  const { rule, start, end, message } = finding;
  const toEdit = ({ edits }: Fix): Rule.Fix => {
    const fixed = applyWithoutLayout(file, text, edits);
    const { head, tail } = sharedEnds(text, fixed);
    // ESLint lets fixes into one pass unless they overlap, so each covers its finding too.
    const [from, kept] = [Math.min(head, start), Math.min(tail, text.length - end)];
    return { range: [from, text.length - kept], text: fixed.slice(from, fixed.length - kept) };
  };
  const fixes = finding.fixes();
  const safe = fixes.find((fix) => together.has(fix));
  const suggestions = fixes
    .filter((fix) => fix !== safe && fixesThatPass(file, text, [fix]).length > 0)
    .map((fix) => ({ title: fix.title, edit: toEdit(fix) }));
  return { rule, start, end, message, fix: safe && toEdit(safe), suggestions };
}
