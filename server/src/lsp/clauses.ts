import { DELETES, factsOf, STRING_WRITES } from '../commands/table';
import { messages } from '../messages';
import type { SourceContext } from '../model/context';
import type { Operation } from '../model/operation';
import { hasNx } from '../patterns/caching/cache-commands';
import { isPersistent } from '../patterns/expiry/persistent-keys';
import { isTemporary } from '../patterns/expiry/temporary-data';
import { namesLock } from '../patterns/vocabulary/data-names';
import { labelOf } from '../patterns/vocabulary/words';

/** The clause of the standard that bears on a call, and the rule whose page explains it. Most calls have none. */
export function clauseFor(context: SourceContext, call: Operation): { text: string; rule: string } | undefined {
  const words = messages().editor;
  const { command, key } = call;
  const { limits } = context.settings;
  const { action, reply } = factsOf(command);
  if (command === 'KEYS') return { text: words.adviceOnKeys, rule: 'no-keys' };
  if (action === 'flush') return { text: words.adviceOnFlush, rule: 'no-flush' };
  if (action === 'scan') return { text: words.adviceOnScans, rule: 'no-broken-scan' };
  if (command === 'MONITOR') return { text: words.adviceOnMonitor, rule: 'no-monitor' };
  if (command === 'SELECT') return { text: words.adviceOnSelect, rule: 'no-select' };
  if (/^(?:MGET|MSET|MSETNX|HMGET)$/.test(command))
    return { text: words.adviceOnBatches({ limit: limits.maxBatchSize }), rule: 'max-batch-size' };
  if (action === 'add')
    return { text: words.adviceOnCollections({ limit: limits.maxElements }), rule: 'no-unbounded-collection' };
  if (command === 'HGETALL' || reply === 'all') return { text: words.adviceOnWholeReads, rule: 'no-unbounded-read' };
  if (!key) return undefined;

  const isEntry = (write: Operation): boolean =>
    !hasNx(write) &&
    !isPersistent(context.settings, write, key) &&
    (!!write.expiry || isTemporary(context, write, key)) &&
    !namesLock(labelOf(key));
  if (STRING_WRITES.has(command) && isEntry(call))
    return {
      text: words.adviceOnEntries({ seconds: limits.maxTtlSeconds, bytes: limits.maxValueBytes }),
      rule: 'require-ttl',
    };
  if (!context.index.onShape(key, STRING_WRITES).some((write) => write.expiry && isEntry(write))) return undefined;
  if (DELETES.has(command)) return { text: words.adviceOnDeletes, rule: 'prefer-delete-on-write' };
  return command === 'GET' ? { text: words.adviceOnGet, rule: 'require-null-caching' } : undefined;
}
