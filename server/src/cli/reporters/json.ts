import type { ReportedFinding } from '../reported';
import type { Run } from '../run';

export function jsonReport(findings: ReportedFinding[], { skipped }: Run): string {
  const listed = findings.map((finding) => ({ ...finding, sourceLine: undefined }));
  return JSON.stringify({ version: 1, findings: listed, skipped }, null, 2);
}
