import type { Severity } from '../../settings/settings';
import { counted } from './counted';

export const output = {
  // The command line's reports
  severities: { error: 'error', warning: 'warning', info: 'info', hint: 'hint' },
  fix: ({ title, safe, editorOnly }: { title: string; safe: boolean; editorOnly: boolean }): string =>
    `fix${editorOnly ? ' (editor only)' : safe ? '' : ' (unsafe)'}: ${title}`,
  summary: ({
    files,
    calls,
    tally,
    isNew,
  }: {
    files: number;
    calls: number;
    tally: [Severity, number][];
    isNew: boolean;
  }): string => {
    const noun = isNew ? 'new finding' : 'finding';
    const total = tally.reduce((sum, [, amount]) => sum + amount, 0);
    const kinds = tally.map(([severity, amount]) =>
      counted(amount, severity, severity === 'info' ? severity : undefined),
    );
    const found = total === 0 ? `no ${noun}s` : `${counted(total, noun)} (${kinds.join(', ')})`;
    return `${counted(files, 'file')}, ${counted(calls, 'Redis call')}, ${found}.`;
  },
  noCalls:
    'No Redis call was recognised. If these files use Redis, the manual says which clients are seen (docs/clients.md).',
  uncheckedCalls: (count: number): string =>
    `${counted(count, 'call looks', 'calls look')} like Redis and could not be checked; see unchecked-call.`,
  fixesApplied: (count: number): string => `${counted(count, 'fix', 'fixes')} applied.`,
  gotTtl: ({ isPreview }: { isPreview: boolean }): string =>
    `These keys ${isPreview ? 'would get' : 'got'} a TTL. Check that none holds the only copy of its data:`,
  fixable: (count: number): string => `${counted(count, 'finding')} can be fixed safely with --fix.`,
  inBaseline: ({ count, file }: { count: number; file: string }): string =>
    `${counted(count, 'finding is', 'findings are')} in the baseline ${file}.`,
  hiddenHints: (count: number): string => `${counted(count, 'hint')} not shown; see --hints.`,
  wouldFix: ({ fixes, files }: { fixes: number; files: number }): string =>
    files === 0 ? 'Nothing to fix.' : `${counted(fixes, 'fix', 'fixes')} would change ${counted(files, 'file')}.`,
  callsListed: ({ calls, files }: { calls: number; files: number }): string =>
    `${counted(calls, 'Redis call')} in ${counted(files, 'file')}.`,
  notFixed: ({ file, reason }: { file: string; reason: string }): string => `${file}: not fixed: ${reason}`,
  note: ({ file, reason }: { file: string; reason: string }): string => `${file}: note: ${reason}`,

  // Failures
  writeFailed: ({ reason }: { reason: string }): string => `standard output cannot be written (${reason})`,
  cancelled: 'The request was cancelled.',
  notInitialized: 'The server has not been initialized.',
  shutDown: 'The server has been shut down.',
  skipped: ({ file, reason }: { file: string; reason: string }): string => `${file}: skipped: ${reason}`,
  notChecked: ({ reason }: { reason: string }): string => `This file was not checked: ${reason}.`,
  failedHere: ({ rule, cause }: { rule?: string; cause: string }): string =>
    `${rule ? `The rule ${rule}` : 'The analysis'} failed on this file, so findings may be missing (${cause}).`,
  failed: ({ file, rule }: { file: string; rule?: string }): string =>
    `${rule ? `the rule ${rule}` : 'the analysis'} failed on ${file}`,
};
