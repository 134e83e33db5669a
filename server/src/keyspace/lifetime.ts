import { does } from '../commands/table';
import type { KeyUse } from './key-use';

export type Lifetime = 'always' | 'sometimes' | 'never' | 'unknown';

/** Whether a key's writes give it a TTL. `around` are the uses of other shapes, or on another client, that may reach it. */
export function lifetimeOf(uses: KeyUse[], around: () => KeyUse[]): Lifetime {
  const writes = uses.filter(({ creates }) => creates);
  const has = (expiry: KeyUse['expiry']): boolean => writes.some((write) => write.expiry === expiry);
  if (has('set') && (has('none') || uses.some(persists))) return 'sometimes';
  if (has('unknown') || writes.length === 0) return 'unknown';
  // An EXPIRE that stands apart may follow every write, or none.
  if (!has('set')) return has('none') && !uses.some(mayExpire) && !around().some(mayExpire) ? 'never' : 'unknown';
  const takesTtlAway = (use: KeyUse): boolean =>
    persists(use) || (use.id !== undefined && use.creates && use.expiry === 'none' && use.type === writes[0]?.type);
  return writes.some(({ mayMissTtl }) => mayMissTtl) || around().some(takesTtlAway) ? 'unknown' : 'always';
}

function persists({ removesTtl }: KeyUse): boolean {
  return removesTtl === true;
}

/** A write whose own key cannot be read says nothing of any other, and nor does the EXPIRE that follows it. */
function mayExpire({ id, command, givesTtl, followsWrite, expiry, creates }: KeyUse): boolean {
  if (id === undefined) return givesTtl && !creates && !followsWrite;
  return givesTtl || (expiry === 'unknown' && does(command, 'script'));
}
