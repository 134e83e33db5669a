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

export function count(amount: number, singular: string, plural = `${singular}s`): string {
  return `${amount} ${amount === 1 ? singular : plural}`;
}

export function noteLines({ skipped, notFixed }: Pick<Run, 'skipped' | 'notFixed'>): string[] {
  return [
    ...skipped.map(({ file, reason }) => `${file}: skipped: ${reason}`),
    ...notFixed.map(({ file, reason }) => `${file}: not fixed: ${reason}`),
  ].map(printable);
}

export function expiryLines({ expiringKeys }: Run, verb: 'got' | 'would get'): string[] {
  if (expiringKeys.length === 0) return [];
  return [
    `These keys ${verb} a TTL. Check that none holds the only copy of its data:`,
    ...expiringKeys.map(({ file, key }) => printable(`  ${key}  (${file})`)),
  ];
}

export function summaryLines({ findings, run, hiddenHints, baseline }: Report): string[] {
  const tally = ['error', 'warning', 'info', 'hint'].flatMap((severity) => {
    const amount = findings.filter((finding) => finding.severity === severity).length;
    return amount === 0 ? [] : [count(amount, severity, severity === 'info' ? severity : undefined)];
  });
  const noun = baseline ? 'new finding' : 'finding';
  const found = findings.length === 0 ? `no ${noun}s` : `${count(findings.length, noun)} (${tally.join(', ')})`;
  const fixable = findings.filter(
    ({ severity, fixes }) => severity !== 'hint' && fixes.some(({ safe }) => safe),
  ).length;
  return [
    `${count(run.fileCount, 'file')}, ${count(run.callCount, 'Redis call')}, ${found}.`,
    run.callCount === 0 &&
      'No Redis call was recognised. If these files use Redis, the manual says which clients are seen (docs/clients.md).',
    run.uncheckedCount > 0 &&
      `${count(run.uncheckedCount, 'call looks', 'calls look')} like Redis and could not be checked; see unchecked-call.`,
    run.fixCount > 0 && `${count(run.fixCount, 'fix', 'fixes')} applied.`,
    ...expiryLines(run, 'got'),
    fixable > 0 && run.notFixed.length === 0 && `${count(fixable, 'finding')} can be fixed safely with --fix.`,
    baseline && printable(`${count(baseline.count, 'finding is', 'findings are')} in the baseline ${baseline.file}.`),
    hiddenHints > 0 && `${count(hiddenHints, 'hint')} not shown; see --hints.`,
  ].filter((line) => typeof line === 'string');
}
