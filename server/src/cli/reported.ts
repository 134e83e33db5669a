import type { Severity } from '../config/settings';
import type { Checked } from '../linter/finding';
import { Lines } from '../project/lines';
import { displayPath } from './run';

/** A finding as plain data, which outlives its file's tree. */
export interface ReportedFinding {
  file: string;
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
  rule: string;
  severity: Severity;
  message: string;
  fixes: { title: string; safe: boolean }[];
  /** The line on which it starts. */
  sourceLine: string;
}

export function toReported(file: string, { text, findings }: Checked): ReportedFinding[] {
  if (findings.length === 0) return [];
  const lines = new Lines(text);
  return findings.map((finding) => {
    const [start, end] = [lines.placeOf(finding.start), lines.placeOf(finding.end)];
    return {
      file: displayPath(file),
      ...start,
      endLine: end.line,
      endColumn: end.column,
      rule: finding.rule,
      severity: finding.severity,
      message: finding.message,
      fixes: finding.fixes().map(({ title, safe }) => ({ title, safe })),
      sourceLine: lines.textOf(start.line),
    };
  });
}
