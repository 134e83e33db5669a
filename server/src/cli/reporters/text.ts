import picocolors from 'picocolors';
import stringWidth from 'string-width';
import { messages } from '../../messages';
import { printable } from '../../messages/wording';
import type { ReportedFinding } from '../reported';
import { noteLines, type Report, summaryLines } from './summary';

const MAX_FRAME_WIDTH = 160;

// Left to itself, picocolors also colours output that is piped in CI.
const colors = picocolors.createColors(
  picocolors.isColorSupported && Boolean(process.stdout.isTTY || process.env.FORCE_COLOR),
);
const SEVERITY_COLORS = { error: colors.red, warning: colors.yellow, info: colors.blue, hint: colors.dim };

export function textReport(report: Report): string {
  return [...report.findings.map(describe), ...noteLines(report.run), ...summaryLines(report)].join('\n');
}

function describe(finding: ReportedFinding): string {
  const { file, line, column, severity, rule, message, fixes } = finding;
  const heading = `${colors.bold(printable(`${file}:${line}:${column}`))} ${SEVERITY_COLORS[severity](messages().output.severities[severity])} ${colors.dim(rule)}`;
  const fixLines = fixes.map((fix) => colors.dim(`  ${printable(messages().output.fix(fix))}`));
  const links = finding.related.map((place) =>
    colors.dim(printable(`  ${place.file}:${place.line}:${place.column}: ${place.message}`)),
  );
  return [heading, `  ${printable(message)}`, ...codeFrame(finding), ...links, ...fixLines, ''].join('\n');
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
