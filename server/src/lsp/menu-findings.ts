import type { Range } from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import type { RuleLevel } from '../settings/settings';
import type { Finding } from '../linter/finding';
import { ALL_RULES } from '../rules';

/** Each fix costs time in proportion to the file, so a large selection gets those of its gravest findings only. */
const MAX_FINDINGS = 30;
const RANKS: Record<RuleLevel, number> = { error: 0, warning: 1, info: 2, hint: 3, off: 4 };
const USUAL_LEVELS = new Map(ALL_RULES.map(({ id, severity }) => [id, severity]));

/** The findings on the lines of a selection, in the order of the quick-fix menu. */
export function menuFindings(findings: Finding[], document: TextDocument, { start, end }: Range): Finding[] {
  const lastLine = end.character === 0 && end.line > start.line ? end.line - 1 : end.line;
  const isOnLines = (finding: Finding): boolean =>
    document.positionAt(finding.start).line <= lastLine && start.line <= document.positionAt(reachOf(finding)).line;
  const [from, to] = [document.offsetAt(start), document.offsetAt(end)];
  const isSelected = (finding: Finding): boolean => finding.start <= to && from <= reachOf(finding);
  // `strict` makes warnings of advice, which must still come after the faults.
  const usualRank = ({ rule }: Finding): number => RANKS[USUAL_LEVELS.get(rule) ?? 'off'];
  return findings
    .filter(isOnLines)
    .sort(
      (a, b) =>
        RANKS[a.severity] - RANKS[b.severity] ||
        usualRank(a) - usualRank(b) ||
        Number(isSelected(b)) - Number(isSelected(a)),
    )
    .slice(0, MAX_FINDINGS);
}

/** A finding on a method's name reaches to the end of the call, where the cursor is once the call has been typed. */
function reachOf({ start, end, calls }: Finding): number {
  return calls.find(({ name }) => name.getStart() === start)?.node.end ?? end;
}
