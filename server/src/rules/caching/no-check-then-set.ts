import { does } from '../../commands/table';
import { claimWithNx } from '../../fixes/claim-with-nx';
import { messages } from '../../messages';
import { VALUE_WRITES } from '../../patterns/caching/cache-commands';
import { racesIn } from '../../patterns/races/races';
import type { Rule } from '../rule';

export const noCheckThenSet: Rule = {
  id: 'no-check-then-set',
  summary: 'A lock, claim or limit that is taken by a read and then a write.',
  severity: 'warning',
  fix: 'SET NX',
  seesThrough: true,
  *check(context) {
    const { checkThenSet, checkThenCount, countThenAdd } = messages().caching;
    for (const race of racesIn(context)) {
      if (!('guard' in race)) continue;
      const { kind, write, guard } = race;
      const { command } = write;
      const overrun = does(command, 'increment') ? checkThenCount : countThenAdd;
      yield {
        calls: [write],
        // Only a lock shows that a second caller is expected.
        atMost: kind === 'lock' ? undefined : 'info',
        message: (kind === 'limit' ? overrun : checkThenSet)({ command }),
        fixes: () => [VALUE_WRITES.has(command) ? claimWithNx(context, race, guard) : undefined],
      };
    }
  },
};
