import picocolors from 'picocolors';
import stringWidth from 'string-width';
import { printable } from '../../rules/wording';
import type { ReportedFinding } from '../reported';
import type { Run } from '../run';

const MAX_FRAME_WIDTH = 160;

// Left to itself, picocolors also colours output that is piped in CI.
const colors = picocolors.createColors(
  picocolors.isColorSupported && Boolean(process.stdout.isTTY || process.env.FORCE_COLOR),
);
const SEVERITY_COLORS = { error: colors.red, warning: colors.yellow, info: colors.blue, hint: colors.dim };

export function textReport(findings: ReportedFinding[], run: Run, { hints }: { hints?: boolean }): string {
  const shown = findings.filter(({ severity }) => hints || severity !== 'hint');
  return [...shown.map(describe), ...skippedLines(run), summary(shown, findings.length - shown.length, run)].join('\n');
}

export function skippedLines({ skipped }: Run): string[] {
  return skipped.map(({ file, reason }) => printable(`${file}: skipped: ${reason}`));
}

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? '' : 's'}`;
}

function describe(finding: ReportedFinding): string {
  const { file, line, column, severity, rule, message, fixes } = finding;
  const heading = `${colors.bold(printable(`${file}:${line}:${column}`))} ${SEVERITY_COLORS[severity](severity)} ${colors.dim(rule)}`;
  const fixLines = fixes.map(({ title, safe }) => colors.dim(`  fix${safe ? '' : ' (unsafe)'}: ${printable(title)}`));
  return [heading, `  ${printable(message)}`, ...codeFrame(finding), ...fixLines, ''].join('\n');
}

function codeFrame({ sourceLine, line, column, endLine, endColumn, severity }: ReportedFinding): string[] {
  const from = Math.max(0, column - 1 - MAX_FRAME_WIDTH / 2);
  const shown = (start: number, end: number): string =>
    printable(sourceLine.slice(start, Math.min(end, from + MAX_FRAME_WIDTH)).replaceAll('\t', '  '));
  const before = shown(from, column - 1);
  const marked = shown(column - 1, endLine === line ? endColumn - 1 : Infinity);
  const marks = SEVERITY_COLORS[severity]('^'.repeat(Math.max(1, stringWidth(marked))));
  return [
    `${colors.dim(`  ${line} |`)} ${shown(from, Infinity)}`,
    `${colors.dim(`  ${' '.repeat(String(line).length)} |`)} ${' '.repeat(stringWidth(before))}${marks}`,
  ];
}

function summary(shown: ReportedFinding[], hiddenHints: number, run: Run): string {
  const tally = Object.keys(SEVERITY_COLORS).flatMap((severity) => {
    const amount = shown.filter((finding) => finding.severity === severity).length;
    return amount === 0 ? [] : [severity === 'info' ? `${amount} info` : count(amount, severity)];
  });
  const found = shown.length === 0 ? 'no findings' : `${count(shown.length, 'finding')} (${tally.join(', ')})`;
  return [
    `${count(run.fileCount, 'file')}, ${count(run.callCount, 'Redis call')}, ${found}.`,
    ...(hiddenHints > 0 ? [`${count(hiddenHints, 'hint')} not shown; see --hints.`] : []),
    ...(run.callCount === 0 ? ['No Redis call was recognised, so no source code was judged.'] : []),
  ].join('\n');
}
