import type { Problem } from '../../workspace/disk';

/** Worded to follow "skipped:". */
const unread: Record<Problem, (detail?: string) => string> = {
  tooLarge: () => 'it is larger than the limit of 2 MB',
  irregular: () => 'it is not a regular file',
  unreadable: (code) => `it cannot be read (${code})`,
  binary: () => 'it is binary or UTF-16, not UTF-8 text',
  minified: () => 'it is minified',
  tooDeepToParse: () => 'it is nested too deeply to parse',
  tooDeepToAnalyse: () => 'it is nested too deeply to analyse',
  endlessChain: (limit) => `it has a chain of more than ${limit} calls`,
  failed: (error) => `its analysis failed (${error})`,
  measuredByLater: () => 'it is from a later version of Redis Lint; upgrade, or run redis-lint measure again',
  measuredDamaged: () => 'it is damaged; run redis-lint measure again',
};

export const files = {
  // Why a file is skipped
  unread,
  otherKind: 'it is not a kind of file that is checked',
  ignored: 'it is under "ignore" in the configuration',
  workspaceTooLarge: (limit: number): string =>
    `it has more than ${limit} source files, so each is checked singly, without wrappers, callers or the keyspace`,

  // A note on a file that is checked
  bareReturns:
    'its lines end in a bare CR, so Redis reads it as one line, and fails to start or ignores every setting. Convert them to LF.',

  // Why it is not fixed
  notUtf8: 'it is not UTF-8, so writing it back would damage its other characters',
  changed: 'it changed while it was being checked',
  unwritable: (code?: string): string => `it cannot be written (${code})`,
  importUnwritable: (name: string, code?: string): string => `${name}, which it imports, cannot be written (${code})`,
  keepsHelper: (name: string): string => `, and ${name} keeps a helper that is not used`,
  wouldBreak: 'a fix would have broken the file, and was left out',
  unsettled: 'the fixes did not settle',
  tooSlow: (budgetMs: number): string => `fixing would take more than ${budgetMs} ms`,
};
