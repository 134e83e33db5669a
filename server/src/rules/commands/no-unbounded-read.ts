import { readInSteps } from '../../fixes/read-in-steps';
import { messages } from '../../messages';
import { readsWholeCollection } from '../../model/whole-reads';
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
  fix: 'HSCAN, SSCAN, ZSCAN or pages',
  *check(context) {
    for (const call of context.operations) {
      if (!readsWholeCollection(call) || (call.command === 'HGETALL' && isReadAsRecord(context, call))) continue;
      const remedy = REMEDIES.find(([commands]) => commands.test(call.command))?.[1] ?? 'list';
      yield {
        calls: [call],
        message: messages().commands.wholeRead({ command: call.command, remedy }),
        fixes: () => [readInSteps(context, call)],
      };
    }
  },
};
