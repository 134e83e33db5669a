import { readInSteps } from '../../fixes/read-in-steps';
import { readsWholeCollection } from '../../model/whole-reads';
import { isReadAsRecord } from '../../patterns/replies/records';
import type { Rule } from '../rule';

const REMEDIES: [commands: RegExp, remedy: string][] = [
  [/^H/, 'Use HSCAN, or HMGET for the fields that you need.'],
  [/^SMEMBERS/, 'Use SSCAN, or SISMEMBER to test one member.'],
  [/^S/, 'Keep the sets small, or walk one with SSCAN.'],
  [/^Z/, 'Read it a page at a time, or use ZSCAN.'],
  [/^X/, 'Give it a COUNT.'],
];

export const noUnboundedRead: Rule = {
  id: 'no-unbounded-read',
  summary: 'A read of a whole hash, set, list, sorted set or stream, however large it has grown.',
  severity: 'info',
  fix: 'HSCAN, SSCAN, ZSCAN or pages',
  *check(context) {
    for (const call of context.calls) {
      if (!readsWholeCollection(call) || (call.command === 'HGETALL' && isReadAsRecord(context, call))) continue;
      const remedy = REMEDIES.find(([commands]) => commands.test(call.command))?.[1] ?? 'Read it a page at a time.';
      yield {
        at: call.name,
        calls: [call],
        message: `${call.command} reads the whole collection, and a large one blocks every other client. ${remedy}`,
        fixes: () => [readInSteps(context, call)],
      };
    }
  },
};
