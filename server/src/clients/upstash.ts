import { flatten } from '../commands/arguments';
import { EXPIRES } from '../commands/table';
import { isAtLeast } from '../workspace/versions';
import { clientApi } from './api';
import type { Connection } from './connection';
import { type ClientLibrary, USUAL } from './dialect';
import { scanKeysSource, SKIP_EMPTY_PATTERN } from './text-pattern';

/** Upstash's HTTP client, and Vercel's wrapper of it. */
export const upstash: ClientLibrary = {
  packages: ['@upstash/redis', '@vercel/kv'],
  entries: {
    '.Redis#': 'single',
    '.Redis.fromEnv()': 'single',
    '.kv': 'single',
    '.createClient()': 'single',
    '.VercelKV#': 'single',
    '.Pipeline#': 'batch',
  },
  transitions: {
    '.autoPipeline()': 'same',
    '.pipeline()': 'pipeline',
    '.multi()': 'multi',
  },
  rawMethods: ['exec'],
  dialect: (packageName, version) => ({
    ...USUAL,
    api: clientApi(packageName, version),
    hasUsualCommands: true,
    sendsRawAsIs: true,
    spellings: (command) => [EXPIRES.has(command) ? 'words' : 'lower'],
    rejectedSpellings: ['words', 'bare'],
    dropsMissingTtlIn: ['lower'],
    optionsInArray: ['FLUSHALL'],
    rawArguments: (method, args) => (method === 'exec' ? args[0]?.items() : undefined),
    keyArguments(command, args) {
      if (command.startsWith('EVAL')) return flatten(args.slice(1, 2));
      return command.startsWith('XREAD') ? [] : undefined;
    },
    keyListArgument: (arrayCode) => `...${arrayCode}`,
    scriptInputs: 'lists',
    evalArguments: (script, keys, args) => [script, `[${keys.join(', ')}]`, `[${args.join(', ')}]`],
    scanKeysHelper,
    refusesEmptyBatch: true,
    parsesCursor: (packageName === '@vercel/kv' ? isAtLeast(version, 3) : isAtLeast(version, 1, 34)) ? 'raw' : 'all',
    scanIteratorYields: packageName === '@vercel/kv' ? 'keys' : undefined,
    missingHash: 'null',
    serializesValues: true,
    spansCluster: true,
    commandsWhileSubscribed: true,
    connection: () => ({
      opens: 'never',
      // Older versions take one signal for all requests, and Vercel's version does not show which one it wraps.
      timeout: packageName === '@upstash/redis' && isAtLeast(version, 1, 36) ? TIMEOUT : undefined,
      retries: { path: ['retry', 'retries'], byDefault: 5 },
      foreignOptions: {},
    }),
  }),
};

const TIMEOUT: Connection['timeout'] = {
  path: ['signal'],
  code: (milliseconds) => `() => AbortSignal.timeout(${milliseconds})`,
  alternatives: [],
};

function scanKeysHelper(name: string): string {
  const client = `client: { scan(cursor: string, options: { match: string; count: number }): Promise<[string | number, string[]]> }`;
  const steps = `let cursor = '0';
  do {
    const [next, page] = await client.scan(cursor, { match: pattern, count: 1000 });
    page.forEach((key) => keys.add(key));
    cursor = String(next);
  } while (cursor !== '0');`;
  return scanKeysSource(name, client, SKIP_EMPTY_PATTERN, steps);
}
