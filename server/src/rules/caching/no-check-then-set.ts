import type { ts } from 'ts-morph';
import { COUNTER_WRITES } from '../../commands/table';
import { claimWithNx } from '../../fixes/claim-with-nx';
import { comparisonOf } from '../../flow/comparisons';
import { isTested } from '../../flow/guards';
import { messages } from '../../messages';
import type { SourceContext } from '../../model/context';
import { hasNx, VALUE_WRITES } from '../../patterns/caching/cache-commands';
import { checkBefore, type CheckedWrite } from '../../patterns/caching/checked-writes';
import { cacheFills } from '../../patterns/caching/fills';
import { mayRunAlone } from '../../patterns/caching/mutual-exclusion';
import { isWatching } from '../../patterns/expiry/watches';
import { replyTrail } from '../../patterns/replies/reply-trail';
import { storedBy } from '../../patterns/values/stored-values';
import { namesClaim, namesCopy, namesLock, namesLockout } from '../../patterns/vocabulary/data-names';
import { functionNameAt, labelOf } from '../../patterns/vocabulary/words';
import type { Rule } from '../rule';

const TAKES = /^(?:SET|P?SETEX|HSET|SADD|INCR|INCRBY|DECR|DECRBY)$/;

export const noCheckThenSet: Rule = {
  id: 'no-check-then-set',
  summary: 'A lock, claim or limit that is taken by a read and then a write.',
  severity: 'warning',
  fix: 'SET NX',
  seesThrough: true,
  *check(context) {
    const reported = new Set<ts.Node>();
    for (const write of context.operations) {
      if (!TAKES.test(write.command) || hasNx(write) || write.hasUnknownOptions) continue;
      const checked = checkBefore(context, write);
      const kind = checked && kindOf(context, checked);
      if (!checked || !kind || reported.has(checked.read.node) || isWatching(context, write)) continue;
      if (kind !== 'lock' && mayRunAlone(context, checked.read.node)) continue;
      reported.add(checked.read.node);
      const { command } = write;
      yield {
        calls: [write],
        // A claim or a limit that is now and then passed twice is often put up with.
        atMost: kind === 'lock' ? undefined : 'info',
        message:
          kind === 'limit'
            ? messages().caching.checkThenCount({ command })
            : messages().caching.checkThenSet({ command }),
        fixes: () => [VALUE_WRITES.has(command) ? claimWithNx(context, checked) : undefined],
      };
    }
  },
};

function kindOf(context: SourceContext, { read, write }: CheckedWrite): 'lock' | 'claim' | 'limit' | undefined {
  if (COUNTER_WRITES.has(write.command)) return 'limit';
  if (!write.key || cacheFills(context).has(write)) return undefined;
  const label = labelOf(write.key);
  const name = functionNameAt(write.node);
  // An account that is locked out is no mutex, and two callers may both lock it.
  if ((namesLock(label) || namesLock(name)) && !namesLockout(`${label} ${name}`)) return 'lock';
  if (namesCopy(label)) return undefined;
  // A value that is also used, and not only looked for, is data with a default.
  const isOnlyLookedFor = replyTrail(read).reads.every((each) => isTested(each) || comparisonOf(each));
  const isMark = storedBy(write).some((value) => /^['"`]?(?:1|true|yes)['"`]?$/.test(value.getText()));
  return isOnlyLookedFor && (namesClaim(label) || namesClaim(name) || isMark) ? 'claim' : undefined;
}
