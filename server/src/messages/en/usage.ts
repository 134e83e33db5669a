export const usage = {
  /** Commander words the mistakes that it finds, and only in English. */
  fromCommander: (message: string): string => message,
  noSuchPath: (path: string): string => `no such file or folder: ${path}`,
  noMatch: (pattern: string): string => `no file to check matches the pattern: ${pattern}`,
  noSuchConfiguration: (file: string): string => `no such configuration file: ${file}`,
  noSuchRule: (id: string): string => `there is no rule ${id}.`,
  ruleIsOff: (id: string): string => `${id} is off for every file that was checked.`,
  diffWithFormat: (format: string): string => `--diff prints a patch, not --format ${format}.`,

  baselineUnwritable: (file: string, code?: string): string => `cannot write the baseline ${file} (${code})`,
  baselineUnusable: (file: string, reason: string): string => `cannot use the baseline ${file}: ${reason}`,
  baselineInTheWay: (file: string, reason: string): string =>
    `will not overwrite ${file} with a baseline: ${reason} Name another file, or delete it first.`,
  notAFile: 'it is not a file.',
  baselineUnreadable: (code: string): string => `it cannot be read (${code}). Make one with --write-baseline.`,
  notJson: 'it is not valid JSON.',
  baselineTooNew: (version: number): string => `its format version, ${version}, needs a newer redis-lint.`,
  notABaseline: 'it is not a file that --write-baseline wrote.',
};
