import { removes } from '../../commands/table';
import { readInSteps } from '../../fixes/read-in-steps';
import type { KeyEntry } from '../../keyspace/keyspace';
import type { KeyUse } from '../../keyspace/key-use';
import { messages } from '../../messages';
import { readsWholeCollection } from '../../model/whole-reads';
import { entryOf, linksTo } from '../../patterns/keys/other-uses';
import { isReadAsRecord } from '../../patterns/replies/records';
import type { Rule } from '../rule';

const REMEDIES = [
  [/^H/, 'hash'],
  [/^SMEMBERS/, 'set'],
  [/^S/, 'sets'],
  [/^Z/, 'sortedSet'],
  [/^X/, 'stream'],
] as const;

export const noUnboundedRead: Rule = {
  id: 'no-unbounded-read',
  summary: 'A read of a whole hash, set, list, sorted set or stream, however large it has grown.',
  severity: 'info',
  isAboutServing: true,
  fix: 'HSCAN, SSCAN, ZSCAN or pages',
  seesThrough: 'pass-throughs',
  *check(context) {
    for (const call of context.operations) {
      if (!readsWholeCollection(call) || (call.command === 'HGETALL' && isReadAsRecord(context, call))) continue;
      const remedy = REMEDIES.find(([commands]) => commands.test(call.command))?.[1] ?? 'list';
      const growers = call.keys.flatMap((key) => unboundedWrites(entryOf(context, key)));
      yield {
        calls: [call],
        message: messages().commands.wholeRead({ command: call.command, remedy }),
        byDefault: growers.length > 0 ? undefined : 'hint',
        related: linksTo(growers),
        fixes: () => [readInSteps(context, call)],
      };
    }
  },
};

/** The writes that make a collection grow, when nothing is seen to trim it, empty it or let it expire. */
function unboundedWrites(entry: KeyEntry | undefined): KeyUse[] {
  const shrinks = ({ command, givesTtl }: KeyUse): boolean => givesTtl || removes(command);
  return !entry || entry.uses.some(shrinks) ? [] : entry.uses.filter(({ addsAnyMember }) => addsAnyMember);
}
