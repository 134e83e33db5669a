import { type Hover, MarkupKind } from 'vscode-languageserver';
import { costOf } from '../commands/costs';
import { COLLECTION_WRITES, COUNTER_WRITES, DELETES, EXPIRES, STRING_WRITES } from '../commands/table';
import type { Settings } from '../config/settings';
import type { Checked } from '../linter/finding';
import { plainDuration, printable } from '../messages/wording';
import type { RedisCall } from '../model/call';
import { describeParts } from '../resolve/value';
import { Lines } from '../syntax/lines';
import { spanOf } from '../syntax/span';
import { toRange } from './convert';

const MAX_KEY_LENGTH = 200;

/** What a Redis call is, for a pointer on its method's name. */
export function hoverAt({ text, calls, settings }: Checked, offset: number, kind: MarkupKind): Hover | null {
  const call = calls.find(({ name }) => name.getStart() <= offset && offset <= name.end);
  if (!call) return null;
  const isMarkdown = kind === MarkupKind.Markdown;
  const code = (value: string): string => (isMarkdown ? codeSpan(value) : value);
  const key =
    call.key?.shape && printable(describeParts([...call.client.keyPrefix, ...call.key.parts]).slice(0, MAX_KEY_LENGTH));
  const facts = [
    `Cost: ${costOf(call.command)}`,
    call.key && `Key: ${key ? code(key) : 'not known from the source'}`,
    ttlFact(call),
    `Standard: ${advice(call.command, settings)}`,
  ].filter((fact) => fact !== undefined);
  const heading = `Redis ${code(call.command)} through ${call.client.package}${call.batch ? `, in a ${call.batch.kind === 'multi' ? 'MULTI' : 'pipeline'}` : ''}`;
  const value = [heading, '', ...facts.map((fact) => (isMarkdown ? `- ${fact}` : fact))].join('\n');
  return { contents: { kind, value }, range: toRange(new Lines(text), spanOf(call.name)) };
}

/** Nothing in a code span is markup, so long as its fence is longer than any run of backticks in it. */
function codeSpan(text: string): string {
  const longestRun = Math.max(0, ...Array.from(text.matchAll(/`+/g), ([run]) => run.length));
  const fence = '`'.repeat(longestRun + 1);
  return longestRun > 0 ? `${fence} ${text} ${fence}` : fence + text + fence;
}

function ttlFact({ command, expiry, options, hasUnknownOptions }: RedisCall): string | undefined {
  if (expiry?.seconds !== undefined) return `TTL: ${plainDuration(expiry.seconds)}`;
  if (expiry) return expiry.kind.endsWith('AT') ? 'TTL: until a given time' : 'TTL: worked out at run time';
  if (options.has('KEEPTTL')) return 'TTL: kept as it is';
  return STRING_WRITES.has(command) && !hasUnknownOptions ? 'TTL: none' : undefined;
}

function advice(command: string, { limits }: Settings): string {
  if (command === 'KEYS') return 'never in production; use SCAN.';
  if (command.startsWith('FLUSH')) return 'never in production; where it cannot be avoided, pass ASYNC.';
  if (command === 'MONITOR') return 'only for a moment, since it fills the output buffer.';
  if (command === 'SELECT') return 'numbered databases share one thread; keep unrelated data on separate instances.';
  if (/^(?:MGET|MSET|MSETNX|HMGET)$/.test(command))
    return `batch, but at most about ${limits.maxBatchSize} elements at a time.`;
  if (STRING_WRITES.has(command) || EXPIRES.has(command) || COUNTER_WRITES.has(command)) {
    return `every cache entry has a TTL, under ${plainDuration(limits.maxTtlSeconds)} and spread at random, and a value within ${limits.maxValueBytes} bytes.`;
  }
  if (COLLECTION_WRITES.has(command) || command === 'XADD')
    return `keep a collection within ${limits.maxElements} elements.`;
  if (/^(?:HGETALL|HKEYS|HVALS|SMEMBERS|SINTER|SUNION|SDIFF)$|^[LZX]\w*RANGE/.test(command)) {
    return 'know the size before reading a whole collection; otherwise read it in steps.';
  }
  if (DELETES.has(command)) return 'change the source first, then delete the cached entry.';
  if (command === 'GET') return 'on a miss, load once and fill the cache, for "not found" as well.';
  return command.endsWith('SCAN')
    ? 'the way to walk keys and collections; a page may be empty or repeat keys.'
    : 'bound the wait with a timeout.';
}
