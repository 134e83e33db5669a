import type { Operation } from '../../model/operation';
import { hasNx } from '../caching/cache-commands';
import { namesLock, namesSecret, namesTimedEntry } from '../vocabulary/data-names';
import { functionNameAt, labelOf, partNamesOf } from '../vocabulary/words';

/** A lock, a token or a window must last exactly as long as it is told to, so it gets no jitter. */
export function mustLastExactly(call: Operation): boolean {
  if (hasNx(call)) return true;
  const names = [functionNameAt(call.node), ...call.keys.flatMap((key) => [labelOf(key), partNamesOf(key)])].join(' ');
  return namesLock(names) || namesTimedEntry(names) || namesSecret(names);
}
