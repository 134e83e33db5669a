import stringWidth from 'string-width';
import type { Figures, MeasuredShape } from '../../keyspace/measured';
import type { SettingFinding } from '../../measure/judge-settings';
import type { MeasuredFile } from '../../measure/scan';
import { messages } from '../../messages';
import { grouped, inBytes } from '../../messages/amounts';
import { printable } from '../../messages/wording';

const BAR_WIDTH = 12;
const BAR_COLUMN = 3;
const UNKNOWN = '?';

type Row = Partial<Figures> & Pick<Figures, 'keys' | 'bytes' | 'withoutTtl'> & { label: string };

export function measuredJson(file: MeasuredFile, findings: SettingFinding[]): string {
  return JSON.stringify({ ...file, findings }, null, 2);
}

export function measuredTable({ shapes, unmatched }: MeasuredFile, findings: SettingFinding[]): string {
  const words = messages().measured;
  const bySize = (rows: Row[]): Row[] => rows.sort((a, b) => (b.bytes ?? 0) - (a.bytes ?? 0) || b.keys - a.keys);
  const found = bySize(shapes.filter(({ keys }) => keys > 0).map((each) => ({ ...each, label: labelOf(each) })));
  const others = bySize(unmatched.map((each) => ({ ...each, label: printable(each.pattern) })));
  const most = Math.max(1, ...[...found, ...others].map(({ bytes }) => bytes ?? 0));
  const [heading = '', ...lines] = aligned([words.columns, ...[...found, ...others].map((row) => cellsOf(row, most))]);
  const sections: [string, string[]][] = [
    [heading, lines.slice(0, found.length)],
    [words.unmatched, lines.slice(found.length)],
    [words.withoutKeys, shapes.filter(({ keys }) => keys === 0).map((each) => `  ${labelOf(each)}`)],
    [
      words.settings,
      findings.map(({ severity, rule, message }) => `  ${messages().output.severities[severity]} ${rule}  ${message}`),
    ],
  ];
  return sections.flatMap(([title, own]) => (own.length > 0 ? [title, ...own, ''] : [])).join('\n');
}

function labelOf({ prefix, shape }: MeasuredShape): string {
  return printable((prefix ?? '') + shape);
}

function cellsOf({ label, keys, bytes, longestString, mostElements, withoutTtl }: Row, mostBytes: number): string[] {
  const largest = [
    typeof longestString === 'number' && inBytes(longestString),
    typeof mostElements === 'number' && messages().measured.elements(mostElements),
  ];
  return [
    `  ${label}`,
    grouped(keys),
    bytes === null ? UNKNOWN : inBytes(bytes),
    '█'.repeat(Math.ceil(((bytes ?? 0) / mostBytes) * BAR_WIDTH)),
    largest.filter(Boolean).join(', ') || (longestString === null ? UNKNOWN : ''),
    withoutTtl === null ? UNKNOWN : percentage(withoutTtl / keys),
  ];
}

/** Rounding must not turn "a few" into "none", or "most" into "all". */
function percentage(share: number): string {
  if (share > 0 && share < 0.01) return '<1%';
  return share > 0.99 && share < 1 ? '>99%' : `${Math.round(share * 100)}%`;
}

function aligned(rows: string[][]): string[] {
  const widths = rows[0]?.map((_cell, column) => Math.max(...rows.map((row) => stringWidth(row[column] ?? '')))) ?? [];
  const padded = (cell: string, column: number): string => {
    const padding = ' '.repeat((widths[column] ?? 0) - stringWidth(cell));
    return column === 0 || column === BAR_COLUMN ? cell + padding : padding + cell;
  };
  return rows.map((row) => row.map(padded).join('  '));
}
