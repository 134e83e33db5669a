import { quoted } from '../wording';
import { duration } from './duration';

export const editor = {
  // Code actions
  disableForLine: ({ rule }: { rule: string }): string => `Disable ${rule} for this line`,
  disableForFile: ({ rule }: { rule: string }): string => `Disable ${rule} for this file`,
  fixAllOfRule: ({ rule, isSafe }: { rule: string; isSafe: boolean }): string =>
    `Fix all ${rule} findings in this file${isSafe ? '' : ' (review the result)'}`,
  withSharedHelper: ({ title }: { title: string }): string => `${title}, with a shared helper`,
  applySafeFixes: 'Apply all safe Redis Lint fixes',
  keyIsPermanent: ({ pattern }: { pattern: string }): string =>
    `This key is permanent: add ${quoted(pattern)} to persistentKeys`,

  // Links to other places
  cacheMadeHere: 'The cache is set up here.',
  sentHere: ({ command }: { command: string }): string => `${command} is sent here.`,

  // Progress and hints
  settingIgnored: ({ problem }: { problem: string }): string => `Redis Lint ignores one of its settings: ${problem}`,
  ttlHint: ({ seconds }: { seconds: number }): string => `(${duration(seconds)})`,
  failed: ({ rule }: { rule?: string }): string => `${rule ?? 'The analysis'} failed`,
  indexing: 'Redis Lint is reading the workspace',
  progress: ({ done, total }: { done: number; total: number }): string => `${done} of ${total} files`,
  duration: ({ seconds }: { seconds: number }): string => duration(seconds),

  // Hover. `command` and `key` come marked up as code.
  heading: ({ command, client, batch }: { command: string; client: string; batch?: 'multi' | 'pipeline' }): string =>
    `Redis ${command} through ${client}${batch ? `, in a ${batch === 'multi' ? 'MULTI' : 'pipeline'}` : ''}`,
  cost: {
    keyspace: 'Cost: O(N) in all the keys of the database, in one blocking step',
    flush: 'Cost: O(N) in all the keys; it blocks unless it is ASYNC',
    scan: 'Cost: O(1) for a step, and O(N) for a whole iteration',
    collection: 'Cost: O(N) in the size of the collection',
    union: 'Cost: O(N) in the members of all the sets',
    intersection: 'Cost: O(N × M): the smallest set, times the number of sets',
    sortedSets: 'Cost: O(N log N) in the members of the sets',
    list: 'Cost: O(N) in the elements that it passes, returns or removes',
    range: 'Cost: O(log N + M), for M elements in the range',
    sortedMember: 'Cost: O(log N) for each member',
    keys: 'Cost: O(N) in the keys that are passed',
    elements: 'Cost: O(1) for each element that is passed',
    delete: 'Cost: O(1) for a string, and O(N) in the size of a collection; UNLINK frees it in the background',
    constant: 'Cost: O(1)',
    sort: 'Cost: O(N log N) in the elements',
    publish: 'Cost: O(N) in the subscribers and the subscribed patterns',
    script: 'Cost: that of the script, during which the server does nothing else',
    monitor: 'Cost: a copy of every command that the server runs',
    blocking: 'Cost: it may hold its connection until there is data',
    fast: 'Cost: O(1) or O(log N)',
    varies: 'Cost: it depends on the data',
  },
  key: ({ key }: { key: string }): string => `Key: ${key}`,
  unknownKey: 'Key: not known from the source',
  ttl: ({ seconds }: { seconds: number }): string => `TTL: ${duration(seconds)}`,
  ttlAtTime: 'TTL: until a given time',
  ttlAtRunTime: 'TTL: worked out at run time',
  ttlKept: 'TTL: kept as it is',
  noTtl: 'TTL: none',
  adviceOnKeys: 'Standard: never in production; use SCAN.',
  adviceOnFlush: 'Standard: never in production; where it cannot be avoided, pass ASYNC.',
  adviceOnMonitor: 'Standard: only for a moment, since it fills the output buffer.',
  adviceOnSelect: 'Standard: numbered databases share one thread; keep unrelated data on separate instances.',
  adviceOnBatches: ({ limit }: { limit: number }): string =>
    `Standard: batch, but at most about ${limit} elements at a time.`,
  adviceOnEntries: ({ seconds, bytes }: { seconds: number; bytes: number }): string =>
    `Standard: every cache entry has a TTL, under ${duration(seconds)} and spread at random, and a value within ${bytes} bytes.`,
  adviceOnCollections: ({ limit }: { limit: number }): string =>
    `Standard: keep a collection within ${limit} elements.`,
  adviceOnWholeReads: 'Standard: know the size before reading a whole collection; otherwise read it in steps.',
  adviceOnDeletes: 'Standard: change the source first, then delete the cached entry.',
  adviceOnGet: 'Standard: on a miss, load once and fill the cache, for "not found" as well.',
  adviceOnScans: 'Standard: the way to walk keys and collections; a page may be empty or repeat keys.',
};
