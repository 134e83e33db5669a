import { dayOf, grouped, inBytes } from '../amounts';
import { quoted } from '../wording';
import { duration } from './duration';

type Size = { key: string; size: number; limit: number; measuredAt: string };
type Share = { key: string; count: number; keys: number; measuredAt: string };
type Total = { keys: number; bytes: number | null; isComplete: boolean };

const keysOf = (count: number): string => `${grouped(count)} ${count === 1 ? 'key' : 'keys'}`;
const total = ({ keys, bytes, isComplete }: Total): string =>
  `${isComplete ? '' : 'at least '}${keysOf(keys)}${bytes ? `, ${inBytes(bytes)}` : ''}`;

export const measured = {
  // The rules
  longString: ({ key, size, limit, measuredAt }: Size): string =>
    `On ${dayOf(measuredAt)} the longest ${quoted(key)} held ${grouped(size)} bytes, over the limit of ${grouped(limit)}, and every other client waits while it is sent. Compress it or split it.`,
  manyElements: ({ key, size, limit, measuredAt }: Size): string =>
    `On ${dayOf(measuredAt)} the largest ${quoted(key)} held ${grouped(size)} elements, over the limit of ${grouped(limit)}, so reading or deleting it blocks the server. Trim it or split it into buckets.`,
  missingTtl: ({ key, count, keys, measuredAt }: Share): string =>
    `On ${dayOf(measuredAt)}, ${grouped(count)} of ${keysOf(keys)} like ${quoted(key)} had no TTL and will stay for good, although this code gives one. Look for an older or outside writer, or a lost EXPIRE, and expire what it left.`,
  massExpiry: ({ key, count, keys, seconds, measuredAt }: Share & { seconds: number }): string =>
    `On ${dayOf(measuredAt)}, ${grouped(count)} of ${keysOf(keys)} like ${quoted(key)} were due to lapse within the same ${seconds} s, so their misses reach the database at once. Add jitter to the TTL.`,
  looseMatch: 'The keys at fault have more segments or another type, so they may belong to other code.',
  otherWriter: 'Another client writes this shape too, so the measured keys may be its own.',

  // Beside a key
  total,
  asOf: (figures: Total & { measuredAt: string }): string => `${total(figures)} on ${dayOf(figures.measuredAt)}`,
  bySize: 'By size',
  notMeasured: 'No key has a size yet. Run redis-lint measure.',

  // The report of `measure`
  columns: ['Shape', 'Keys', 'Memory', '', 'Largest', 'No TTL'],
  elements: (count: number): string => `${grouped(count)} ${count === 1 ? 'element' : 'elements'}`,
  unmatched: 'Keys that no code here explains',
  withoutKeys: 'Shapes with no keys',
  settings: 'Server settings',
  progress: ({ keys, secondsLeft }: { keys: number; secondsLeft: number | undefined }): string =>
    `${keysOf(keys)}${secondsLeft === undefined ? '' : `, ${duration(secondsLeft)} left`}`,
  written: ({ keys, file }: { keys: number; file: string }): string =>
    `Measured ${keysOf(keys)}, and wrote ${file}. Counts and memory are estimates.`,
  partial: 'The result is partial: not every key was seen.',
  shardsUnknown: 'CLUSTER SLOTS was refused, so if this is a cluster only one node was scanned.',
  refused: (commands: string[]): string => `The server refused ${commands.join(', ')}, so some facts are unknown.`,
  lengthsLeft: `Finding big keys without MEMORY USAGE takes every key's length, which makes them all look fresh to eviction. Pass --all-lengths to allow it.`,
  ambiguous: (count: number): string => `${keysOf(count)} fit several shapes equally, and count for none.`,
  moved: (count: number): string => `${keysOf(count)} had moved to another shard, and could not be measured.`,
  otherDatabases: (databases: number[]): string =>
    `Other databases have keys too: ${databases.join(', ')}. Name one at the end of the URL to measure it.`,
  prefixUnknown: 'Some shapes may have a prefix that is set at run time, and no key fitted them. Pass it as --prefix.',

  // Why `measure` stops. None of these may hold an address, a password or the server's own words.
  noAddress: 'give the address with --url or --url-env',
  emptyVariable: 'the environment variable that --url-env names is not set',
  badAddress: 'the address must be redis[s]://[USER:PASSWORD@]HOST[:PORT][/DATABASE], with its password URL-encoded',
  caWithoutTls: '--ca needs an address that starts with rediss://',
  unreadable: ({ flag, reason }: { flag: string; reason: string }): string => `${flag}: ${reason}`,
  badShapes: '--shapes needs the output of redis-lint keys --format json, from this version',
  unwritable: ({ reason }: { reason: string }): string => `the measured file cannot be written (${reason})`,
  otherFile: '--out names a file that holds something else. Name another file, or delete it first',
  billed: ({ keys, commands, dollars }: { keys?: number; commands: number; dollars: number }): string =>
    `this service bills every command. Measuring ${keys === undefined ? 'each million keys' : keysOf(keys)} takes at least ${grouped(commands)} commands, about $${dollars.toFixed(2)} on pay-as-you-go. Pass --allow-billed to go on`,
  failures: {
    unreachable: 'cannot connect to the server',
    untrusted: "the TLS handshake failed. If the server's certificate is from a private authority, pass that as --ca",
    silent: 'the server did not answer in time',
    lost: 'the connection was lost. If that happens at once, check whether the address needs rediss://',
    password: 'the server refused the user or the password, or needs one',
    database: 'the server refused to select that database',
    scan: 'the server refused SCAN. It may be loading or busy, or the user may lack +scan',
    sentinel: "this is a Sentinel, which holds no keys. Give the primary's address, or a replica's",
  },
};
