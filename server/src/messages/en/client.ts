import { counted } from './counted';

/** What the VS Code client shows. */
export const client = {
  // The keys view
  filters: { all: 'All keys', neverExpiring: 'Keys that never expire', neverRead: 'Keys that are never read' },
  noKeyMatches: 'There is no such key.',
  keysMissing:
    'Keys may be missing: redis-lint.json has a mistake, so the files under it are not read. Click it below.',
  unknownKeys: ({ count }: { count: number }): string => `${counted(count, 'use')} with an unknown key`,

  // Commands
  nothingToFix: 'Redis Lint has nothing to fix safely in this file.',
  openFolderFirst: 'Open a folder first: redis-lint.json goes at its top.',
  checked: ({
    fileCount,
    callCount,
    findingCount,
  }: Record<'fileCount' | 'callCount' | 'findingCount', number>): string =>
    `Files checked: ${fileCount}. ${callCount === 0 ? 'No Redis call was recognised.' : `Redis calls: ${callCount}.`} Findings: ${findingCount}.`,
  notChecked: ({ count }: { count: number }): string => `Not checked: ${count}; see Problems and the log.`,
  brokenConfig: ({ count }: { count: number }): string =>
    `The check is incomplete: a mistake in redis-lint.json left ${counted(count, 'file')} unchecked.`,
  configComments: {
    preset: '"strict" makes every rule at least a warning.',
    rules: 'For example "max-ttl": "warning" or "no-select": "off".',
    persistentKeys: 'Keys that are meant to have no TTL, such as "shop:config:*".',
  },

  // The status item, each state as its text and its tooltip
  stopped: ['Redis Lint: stopped', 'The server is not running, so nothing is checked. Click to restart it.'],
  misconfigured: ({ reason }: { reason: string }): string[] => ['Redis Lint: bad configuration', reason],
  failed: ({ reason }: { reason: string }): string[] => ['Redis Lint: failed', `${reason}. Click for the log.`],
  skipped: ({ reason }: { reason: string }): string[] => [
    'Redis Lint: skipped',
    `This file is not checked: ${reason}.`,
  ],
  ignored: ['Redis: ignored', 'Redis Lint does not check this file.'],
  serverSettings: ['Redis: server settings', 'Redis Lint checks this file.'],
  noCalls: ['Redis: no calls', 'Redis Lint recognised no Redis call in this file.'],
  calls: ({
    clients,
    callCount,
    uncheckedCount,
  }: {
    clients: string[];
    callCount: number;
    uncheckedCount: number;
  }): string[] => [
    `${clients.join(', ') || 'Redis'}: ${counted(callCount, 'call')}${uncheckedCount > 0 ? `, ${uncheckedCount} unchecked` : ''}`,
    'The Redis calls that Redis Lint recognised and checked in this file. Click to list them.',
  ],
  line: ({ line }: { line: number }): string => `line ${line}`,
  menu: { keys: 'Show Redis Keys', check: 'Check the Workspace', rules: 'Show the Rules', log: 'Show the Log' },
};
