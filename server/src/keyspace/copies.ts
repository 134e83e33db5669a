import type { Slot } from '../syntax/slots';
import { type Copy, type KeyUse, type Model, wayOf } from './key-use';

export type Fill = KeyUse & { call: Slot; copies: Copy[] };

/** A write of a model, or a call that leads to one, that leaves a key as it was. */
export interface StaleWrite {
  call: Slot;
  fill: Slot;
  model: string;
  fault:
    | 'evictsFirst'
    | 'evictsUncommitted'
    | 'returnsFirst'
    | 'othersEvict'
    | 'missesNewRecord'
    | 'nothingEvicts'
    | 'mayBeStale';
}

/** A copy that lives no longer than this is meant to lapse by itself. */
export const SHORT_LIFE_SECONDS = 60;

export function isSameModel(a: Model, b: Model): boolean {
  return a.name === b.name && a.package === b.package;
}

/** The fills whose copy of a record is shown to last, each at the innermost call that knows its query. */
export function lastingFills(uses: KeyUse[]): Fill[] {
  const fills = uses.filter((use): use is Fill => use.copies !== undefined && use.id !== undefined && isLasting(use));
  return fills.filter((fill) => !fills.some((other) => other !== fill && isAbove(fill, other)));
}

/** Whether a use is another, as a caller of that one's function sees it. */
export function isAbove(use: KeyUse, other: KeyUse): boolean {
  const depth = use.via.length - other.via.length;
  return depth > 0 && wayOf(use, depth) === wayOf(other);
}

function isLasting({ expiry, ttlSeconds, defaultTtlSeconds = 0 }: KeyUse): boolean {
  return expiry === 'none' || (ttlSeconds ?? defaultTtlSeconds) > SHORT_LIFE_SECONDS;
}
