import { printable } from '../../messages/wording';
import { repositoryPath } from './repository-path';
import { noteLines, type Report, summaryLines } from './summary';

const LEVELS = { error: 'error', warning: 'warning', info: 'notice', hint: 'notice' };

/** Workflow commands, which GitHub Actions turns into annotations. */
export function githubReport(report: Report): string {
  const annotations = report.findings.map(({ severity, file, line, column, endLine, endColumn, rule, message }) => {
    const properties = Object.entries({
      file: repositoryPath(file),
      line,
      col: column,
      endLine,
      endColumn,
      title: rule,
    }).map(([name, value]) => `${name}=${String(value).replace(/[%:,\p{Cc}]/gu, encodeURIComponent)}`);
    return `::${LEVELS[severity]} ${properties.join(',')}::${escapeData(message)}`;
  });
  const notes = noteLines(report.run).map((note) => `::notice title=redis-lint::${escapeData(note)}`);
  return [...annotations, ...notes, ...summaryLines(report)].join('\n');
}

function escapeData(text: string): string {
  return printable(text).replaceAll('%', '%25');
}
