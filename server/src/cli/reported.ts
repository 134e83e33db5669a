import { createHash } from 'node:crypto';
import type { Severity } from '../settings/settings';
import type { Checked, Finding } from '../linter/finding';
import { Lines } from '../syntax/lines';
import type { FilePlace, Related } from '../syntax/span';
import { displayPath } from './run';

/** A finding as plain data, which outlives its file's tree. */
export interface ReportedFinding extends FilePlace {
  endLine: number;
  endColumn: number;
  rule: string;
  severity: Severity;
  message: string;
  related: Related[];
  standsFor?: string[];
  fixes: { title: string; safe: boolean; editorOnly: boolean }[];
  /** The same after the code has been moved or reformatted. Baselines store it, so how it is made must not change. */
  fingerprint: string;
  /** The line on which it starts. */
  sourceLine: string;
}

export function toReported(file: string, { text, findings }: Checked, showsHints: boolean): ReportedFinding[] {
  if (findings.length === 0) return [];
  const lines = new Lines(text);
  return findings.map((finding) => {
    const [start, end] = [lines.placeOf(finding.start), lines.placeOf(finding.end)];
    const fixes = showsHints || finding.severity !== 'hint' ? finding.fixes() : [];
    return {
      file: displayPath(file),
      ...start,
      endLine: end.line,
      endColumn: end.column,
      rule: finding.rule,
      severity: finding.severity,
      message: finding.message,
      related: finding.related.map((place) => ({ ...place, file: displayPath(place.file) })),
      standsFor: finding.standsFor?.map(displayPath),
      fixes: fixes.map(({ title, safe, isManual = false }) => ({ title, safe, editorOnly: isManual })),
      fingerprint: fingerprintOf(text, finding),
      sourceLine: lines.textOf(start.line),
    };
  });
}

/** A hash, because code may hold a password. It covers the call from its method's name on, or else the marked text. */
function fingerprintOf(text: string, { start, end, calls }: Finding): string {
  const call = calls.find(({ name }) => name.getStart() === start);
  const code = text.slice(start, call ? call.node.end : end).replace(/[\s,;'"`()]/g, '');
  return createHash('sha256').update(code).digest('hex').slice(0, 16);
}
