export const output = {
  writeFailed: ({ reason }: { reason: string }): string => `standard output cannot be written (${reason})`,
  cancelled: 'The request was cancelled.',
  notInitialized: 'The server has not been initialized.',
  shutDown: 'The server has been shut down.',
  skipped: ({ file, reason }: { file: string; reason: string }): string => `${file}: skipped: ${reason}`,
  failed: ({ file, rule }: { file: string; rule?: string }): string =>
    `${rule ? `the rule ${rule}` : 'the analysis'} failed on ${file}`,
};
