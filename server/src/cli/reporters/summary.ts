import type { Severity } from '../../settings/settings';
import { messages } from '../../messages';
import { printable } from '../../messages/wording';
import type { ReportedFinding } from '../reported';
import type { Run } from '../run';

/** What every reporter is given. */
export interface Report {
  findings: ReportedFinding[];
  run: Run;
  hiddenHints: number;
  /** The baseline in use, and how many findings it covers. */
  baseline: { file: string; count: number } | undefined;
}

export function noteLines({ skipped, notFixed, notes }: Pick<Run, 'skipped' | 'notFixed' | 'notes'>): string[] {
  const words = messages().output;
  return [...skipped.map(words.skipped), ...notFixed.map(words.notFixed), ...notes.map(words.note)].map(printable);
}

export function expiryLines({ expiringKeys }: Run, isPreview: boolean): string[] {
  if (expiringKeys.length === 0) return [];
  return [
    messages().output.gotTtl({ isPreview }),
    ...expiringKeys.map(({ file, key }) => printable(`  ${key}  (${file})`)),
  ];
}

export function summaryLines({ findings, run, hiddenHints, baseline }: Report): string[] {
  const words = messages().output;
  const tally = (['error', 'warning', 'info', 'hint'] as const)
    .map((severity): [Severity, number] => [severity, findings.filter((each) => each.severity === severity).length])
    .filter(([, amount]) => amount > 0);
  const fixable = findings.filter(
    ({ severity, fixes }) => severity !== 'hint' && fixes.some(({ safe }) => safe),
  ).length;
  return [
    words.summary({ files: run.fileCount, calls: run.callCount, tally, isNew: baseline !== undefined }),
    run.sourceCount > 0 && run.callCount + run.fixCount === 0 && words.noCalls,
    run.uncheckedCount > 0 && words.uncheckedCalls(run.uncheckedCount),
    run.fixCount > 0 && words.fixesApplied(run.fixCount),
    ...expiryLines(run, false),
    fixable > 0 && run.notFixed.length === 0 && words.fixable(fixable),
    baseline && printable(words.inBaseline(baseline)),
    hiddenHints > 0 && words.hiddenHints(hiddenHints),
  ].filter((line) => typeof line === 'string');
}
