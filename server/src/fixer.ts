import type { ConfigSources } from './config/discover';
import { isAtLeastLevel } from './settings/settings';
import { applyFix, applyWithoutLayout } from './fixes/edits/apply-fix';
import type { TextEdit } from './fixes/edits/edit';
import { mergeFixes } from './fixes/edits/merge';
import type { Fix } from './fixes/fix';
import { passesGate } from './fixes/gate';
import { lintFile } from './linter';
import type { Checked, Finding } from './linter/finding';
import { messages } from './messages';
import type { Operation } from './model/operation';
import { SOURCE_RULES } from './rules';
import { indexesOf } from './indexing/indexes';
import { addTo } from './syntax/nodes';
import type { Project } from './workspace/project';

/** Fixes that touch one another, or want one name, go in one to a pass. */
const MAX_PASSES = 100;
/** The rules that report a fault, where the others give advice. */
const FAULTS = new Set(SOURCE_RULES.filter(({ severity }) => isAtLeastLevel(severity, 'warning')).map(({ id }) => id));

export interface FixOptions {
  unsafe?: boolean;
  /** Only these rules' findings, whatever their severity. */
  rules?: string[];
  /** How long fixing may take. Past it, nothing is fixed. */
  budgetMs?: number;
  /** What the first analysis took of that. Each pass needs as long again, and an analysis cannot be cut short. */
  analysisMs?: number;
}

export interface Fixed {
  /** The analysis of the text as it is after the last pass. */
  result: Checked;
  fixCount: number;
  /** The shapes of the keys that got a TTL. */
  expiringKeys: string[];
  /** Why fixing stopped early, if it did. */
  problem?: string;
  /** Why the fixed text could not be written, worded as `problem` is. It fails the run. */
  failure?: string;
}

export function unfixed(result: Checked, problem?: string): Fixed {
  return { result, fixCount: 0, expiringKeys: [], problem };
}

/** The fixes that bulk fixing would apply, at most one for each finding. Each is worked out when it is asked for. */
export function* bulkFixes(findings: Finding[], { unsafe = false, rules }: FixOptions): Generator<Fix> {
  const faultsByCall = new Map<Operation, Finding[]>();
  for (const finding of findings.filter(({ rule }) => FAULTS.has(rule))) {
    for (const call of finding.calls) addTo(faultsByCall, call, finding);
  }
  for (const finding of findings) {
    if (rules ? !rules.includes(finding.rule) : finding.severity === 'hint') continue;
    const mayBeUnsafe = unsafe && (rules !== undefined || isAtLeastLevel(finding.severity, 'warning'));
    // Another fault in the command would stay in the code, and no longer be reported.
    const mayHide = finding.calls.every((call) => (faultsByCall.get(call) ?? []).every((each) => each === finding));
    const fix = finding
      .fixes()
      .find(({ isManual, safe, hidesCommand }) => !isManual && (safe || mayBeUnsafe) && (mayHide || !hidesCommand));
    if (fix) yield fix;
  }
}

/** Applies fixes in passes, analysing again after each, until none is left. It writes nothing. */
export async function fixAll(
  project: Project,
  file: string,
  sources: ConfigSources,
  first: Checked,
  options: FixOptions,
): Promise<Fixed> {
  const { budgetMs = Infinity, analysisMs = 0 } = options;
  const deadline = performance.now() + budgetMs - analysisMs;
  // Work on a pass is of no use once no time is left to analyse its result.
  const isLate = (): boolean => performance.now() + analysisMs >= deadline;
  const fixed = unfixed(first);
  const late = unfixed(first, messages().files.tooSlow(budgetMs));
  const seen = new Set([first.text]);
  let pass = nextPass(file, first, options, isLate);
  while (pass !== 'late' && pass.edits.length > 0) {
    const text = await applyFix(project, file, fixed.result.text, pass.edits, isLate);
    if (isLate()) return late;
    if (seen.has(text) || seen.size > MAX_PASSES) return { ...fixed, problem: messages().files.unsettled };
    seen.add(text);
    const checkAgain = (): { result: Checked; pass: Pass } | undefined => {
      const result = indexesOf(project).whilePaused(() => lintFile(project, file, sources));
      return result.status === 'checked' ? { result, pass: nextPass(file, result, options, isLate) } : undefined;
    };
    const next = passesGate(file, fixed.result.text, text) && project.withText(file, text, checkAgain);
    if (!next) return { ...fixed, problem: messages().files.wouldBreak };
    fixed.fixCount += pass.applied.length;
    fixed.expiringKeys.push(...pass.applied.flatMap(({ expiringKeys = [] }) => expiringKeys));
    fixed.result = next.result;
    pass = next.pass;
  }
  if (pass === 'late' || (fixed.fixCount > 0 && performance.now() >= deadline)) return late;
  return pass.isRefused ? { ...fixed, problem: messages().files.wouldBreak } : fixed;
}

type Pass = { edits: TextEdit[]; applied: Fix[]; isRefused: boolean } | 'late';

function nextPass(file: string, result: Checked, options: FixOptions, isLate: () => boolean): Pass {
  const { text, findings, offers = [] } = result;
  const fixes: Fix[] = [];
  // A rule that is named is also fixed where it only offers its fix.
  for (const fix of bulkFixes(options.rules ? [...findings, ...offers] : findings, options)) {
    if (isLate()) return 'late';
    fixes.push(fix);
  }
  // Safe fixes go first: one of them often settles a finding that an unsafe fix would settle by a guess.
  const safe = fixesThatPass(
    file,
    text,
    fixes.filter((fix) => fix.safe),
    isLate,
  );
  const chosen =
    safe.length > 0
      ? safe
      : fixesThatPass(
          file,
          text,
          fixes.filter((fix) => !fix.safe),
          isLate,
        );
  const pass = { ...mergeFixes(chosen, isLate), isRefused: fixes.length > 0 && chosen.length === 0 };
  return fixes.length > 0 && isLate() ? 'late' : pass;
}

/** As many of some fixes as pass the gate together. Two that clash, as over a name, are left for different passes. */
export function fixesThatPass(file: string, text: string, fixes: Fix[], isLate = (): boolean => false): Fix[] {
  const add = (chosen: Fix[], more: Fix[]): Fix[] => {
    if (more.length === 0 || isLate()) return chosen;
    const { edits, applied } = mergeFixes([...chosen, ...more], isLate);
    if (passesGate(file, text, applyWithoutLayout(file, text, edits))) return applied;
    const half = more.length >> 1;
    return half === 0 ? chosen : add(add(chosen, more.slice(0, half)), more.slice(half));
  };
  return add([], fixes);
}
