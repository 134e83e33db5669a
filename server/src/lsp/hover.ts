import { type Hover, MarkupKind } from 'vscode-languageserver';
import { costOf, COUNTER_WRITES, DELETES, EXPIRES, factsOf, STRING_WRITES } from '../commands/table';
import type { Settings } from '../config/settings';
import type { Checked } from '../linter/finding';
import { messages } from '../messages';
import { codeSpan, printable } from '../messages/wording';
import type { Operation } from '../model/operation';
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
    messages().editor.cost[costOf(call.command)],
    call.key && (key ? messages().editor.key({ key: code(key) }) : messages().editor.unknownKey),
    ttlFact(call),
    advice(call.command, settings),
  ].filter((fact) => fact !== undefined);
  const heading = messages().editor.heading({
    command: code(call.command),
    client: call.client.package,
    batch: call.batch?.kind,
  });
  const value = [heading, '', ...facts.map((fact) => (isMarkdown ? `- ${fact}` : fact))].join('\n');
  return { contents: { kind, value }, range: toRange(new Lines(text), spanOf(call.name)) };
}

function ttlFact({ command, expiry, options, hasUnknownOptions }: Operation): string | undefined {
  if (expiry?.seconds !== undefined) return messages().editor.ttl({ seconds: expiry.seconds });
  if (expiry) return expiry.kind.endsWith('AT') ? messages().editor.ttlAtTime : messages().editor.ttlAtRunTime;
  if (options.has('KEEPTTL')) return messages().editor.ttlKept;
  return STRING_WRITES.has(command) && !hasUnknownOptions ? messages().editor.noTtl : undefined;
}

function advice(command: string, { limits }: Settings): string {
  const { action, reply } = factsOf(command);
  if (command === 'KEYS') return messages().editor.adviceOnKeys;
  if (action === 'flush') return messages().editor.adviceOnFlush;
  if (command === 'MONITOR') return messages().editor.adviceOnMonitor;
  if (command === 'SELECT') return messages().editor.adviceOnSelect;
  if (/^(?:MGET|MSET|MSETNX|HMGET)$/.test(command))
    return messages().editor.adviceOnBatches({ limit: limits.maxBatchSize });
  if (STRING_WRITES.has(command) || EXPIRES.has(command) || COUNTER_WRITES.has(command)) {
    return messages().editor.adviceOnEntries({ seconds: limits.maxTtlSeconds, bytes: limits.maxValueBytes });
  }
  if (action === 'add' || action === 'increment')
    return messages().editor.adviceOnCollections({ limit: limits.maxElements });
  if (command === 'HGETALL' || reply === 'all' || reply === 'range') {
    return messages().editor.adviceOnWholeReads;
  }
  if (DELETES.has(command)) return messages().editor.adviceOnDeletes;
  if (command === 'GET') return messages().editor.adviceOnGet;
  return action === 'scan' ? messages().editor.adviceOnScans : messages().editor.adviceOnOthers;
}
