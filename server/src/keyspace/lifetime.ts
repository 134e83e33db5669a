import { does } from '../commands/table';
import { areOfOtherKinds, mayOverlap } from './globs';
import type { KeyUse } from './key-use';
import { compareRedis, haveOwnClients } from './redis';

export type Lifetime = 'always' | 'sometimes' | 'never' | 'unknown';

/** Whether a key's writes give it a TTL. `around` are the uses of other shapes, or on another client, that may reach it. */
export function lifetimeOf(uses: KeyUse[], around: () => KeyUse[], isSweep: (use: KeyUse) => boolean): Lifetime {
  const writes = uses.filter(({ creates }) => creates);
  const has = (expiry: KeyUse['expiry']): boolean => writes.some((write) => write.expiry === expiry);
  if (has('set') && (has('none') || uses.some(persists))) return 'sometimes';
  if (has('unknown') || writes.length === 0) return 'unknown';
  // An EXPIRE that stands apart may follow every write, or none.
  const reaches = (other: KeyUse): boolean =>
    mayExpire(other) && (isSweep(other) || writes.some((write) => mayMean(other, write)));
  if (!has('set')) return has('none') && !uses.some(mayExpire) && !around().some(reaches) ? 'never' : 'unknown';
  const takesTtlAway = (use: KeyUse): boolean =>
    persists(use) || (use.id !== undefined && use.creates && use.expiry === 'none' && use.type === writes[0]?.type);
  return writes.some(({ mayMissTtl }) => mayMissTtl) || around().some(takesTtlAway) ? 'unknown' : 'always';
}

/** Whether a use that overlaps a write's keys may be meant for them, and does not only fit by chance. */
function mayMean(other: KeyUse, write: KeyUse): boolean {
  if (other.id === undefined) return !haveOwnClients(other.redis, write.redis);
  const isOnOneClient = compareRedis(other.redis, write.redis) === 'same';
  // One client has one prefix, whatever it is.
  if (isOnOneClient && write.prefix === undefined && !mayOverlap(other.glob, write.glob)) return false;
  return !areOfOtherKinds(other.glob, write.glob);
}

function persists({ removesTtl }: KeyUse): boolean {
  return removesTtl === true;
}

/** A write whose own key cannot be read says nothing of any other, and nor does the EXPIRE that follows it. */
function mayExpire({ id, command, givesTtl, followsWrite, expiry, creates }: KeyUse): boolean {
  if (id === undefined) return givesTtl && !creates && !followsWrite;
  return givesTtl || (expiry === 'unknown' && does(command, 'script'));
}
