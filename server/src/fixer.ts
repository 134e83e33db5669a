import type { ConfigSources } from './config/discover';
import { applyEdits, type TextEdit } from './edits/edit';
import { mergeFixes } from './edits/merge';
import { lintFile } from './linter';
import type { Checked, Finding } from './linter/finding';
import { syntaxErrors } from './project/parse';
import type { Project } from './project/project';
import type { Fix } from './rules/rule';

/** Fixes that insert at one place go in one to a pass, so a file may need a pass for each of its key shapes. */
const MAX_PASSES = 100;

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

/** The one fix that bulk fixing would apply to a finding. */
export function bulkFixOf(finding: Finding, { unsafe = false, rule }: FixOptions): Fix | undefined {
  if (finding.severity === 'hint' || (rule !== undefined && finding.rule !== rule)) return undefined;
  return finding.fixes().find((fix) => !fix.isManual && (fix.safe || unsafe));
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
  const fixes = findings.flatMap((finding) => bulkFixOf(finding, options) ?? []);
  // Safe fixes go first: one of them often settles a finding that an unsafe fix would settle by a guess.
  const safe = fixes.filter((fix) => fix.safe);
  return mergeFixes(safe.length > 0 ? safe : fixes);
}

function errorCount({ tree }: Checked): number {
  return tree ? syntaxErrors(tree).length : 0;
}
