import type { ConfigSources } from './config/discover';
import { isAtLeastLevel } from './config/settings';
import { applyEdits, type TextEdit } from './edits/edit';
import { mergeFixes } from './edits/merge';
import { lintFile } from './linter';
import type { Checked, Finding } from './linter/finding';
import { syntaxErrors } from './project/parse';
import type { Project } from './project/project';
import { addTo } from './project/syntax';
import type { RedisCall } from './redis/call';
import { SOURCE_RULES } from './rules';
import type { Fix } from './rules/rule';

/** Fixes that insert at one place go in one to a pass, so a file may need a pass for each of its key shapes. */
const MAX_PASSES = 100;
/** The rules that report a fault, where the others give advice. */
const FAULTS = new Set(SOURCE_RULES.filter(({ severity }) => isAtLeastLevel(severity, 'warning')).map(({ id }) => id));

export interface FixOptions {
  unsafe?: boolean;
  /** Only this rule's findings. */
  rule?: string;
}

export interface Fixed {
  /** The analysis of the text as it is after the last pass. */
  result: Checked;
  /** The edits of each pass, against the text that the pass before it left. */
  passes: TextEdit[][];
  fixCount: number;
  /** Why fixing stopped early, if it did. */
  problem?: string;
}

/** The fixes that bulk fixing would apply, at most one for each finding. */
export function bulkFixes(findings: Finding[], { unsafe = false, rule }: FixOptions): Fix[] {
  const faultsByCall = new Map<RedisCall, Finding[]>();
  for (const finding of findings.filter(({ rule }) => FAULTS.has(rule))) {
    for (const call of finding.calls) addTo(faultsByCall, call, finding);
  }
  return findings.flatMap((finding) => {
    if (finding.severity === 'hint' || (rule !== undefined && finding.rule !== rule)) return [];
    // Another fault in the command would stay in the code, and no longer be reported.
    const mayHide = finding.calls.every((call) => (faultsByCall.get(call) ?? []).every((each) => each === finding));
    return finding.fixes().find((fix) => !fix.isManual && (fix.safe || unsafe) && (mayHide || !fix.hidesCommand)) ?? [];
  });
}

/** Applies fixes in passes, analysing again after each, until none is left. It writes nothing. */
export function fixAll(
  project: Project,
  file: string,
  sources: ConfigSources,
  first: Checked,
  options: FixOptions,
): Fixed {
  const fixed: Fixed = { result: first, passes: [], fixCount: 0 };
  const seen = new Set([first.text]);
  let { edits, applied } = nextPass(first, options);
  while (edits.length > 0) {
    const text = applyEdits(fixed.result.text, edits);
    if (seen.has(text) || fixed.passes.length === MAX_PASSES) return { ...fixed, problem: 'the fixes did not settle' };
    seen.add(text);
    const next = project.withText(file, text, () => {
      const result = lintFile(project, file, sources);
      const isSound = result.status === 'checked' && errorCount(result) <= errorCount(fixed.result);
      return isSound ? { result, ...nextPass(result, options) } : undefined;
    });
    if (!next) return { ...fixed, problem: 'a pass of fixes would have broken the file, and was discarded' };
    fixed.passes.push(edits);
    fixed.fixCount += applied.length;
    fixed.result = next.result;
    ({ edits, applied } = next);
  }
  return fixed;
}

function nextPass({ findings }: Checked, options: FixOptions): { edits: TextEdit[]; applied: Fix[] } {
  const fixes = bulkFixes(findings, options);
  // Safe fixes go first: one of them often settles a finding that an unsafe fix would settle by a guess.
  const safe = fixes.filter((fix) => fix.safe);
  return mergeFixes(safe.length > 0 ? safe : fixes);
}

function errorCount({ tree }: Checked): number {
  return tree ? syntaxErrors(tree).length : 0;
}
