import type { Report } from './summary';

export function jsonReport({ findings, run, baseline }: Report): string {
  const listed = findings.map((finding) => ({ ...finding, sourceLine: undefined, standsFor: undefined }));
  const summary = {
    files: run.fileCount,
    filesParsed: run.parsedCount,
    calls: run.callCount,
    uncheckedCalls: run.uncheckedCount,
    fixesApplied: run.fixCount,
    inBaseline: baseline?.count ?? 0,
  };
  const { skipped, notFixed, notes, expiringKeys } = run;
  return JSON.stringify({ version: 1, findings: listed, skipped, notFixed, notes, expiringKeys, summary }, null, 2);
}
