import type { StaleWrite } from '../../keyspace/copies';
import { messages } from '../../messages';
import { groupBy } from '../../patterns/lookups';
import { isInvocation, nameOfCall } from '../../syntax/nodes';
import { nodeAt } from '../../syntax/slots';
import type { Rule } from '../rule';

const UNPROVED_HARM: StaleWrite['fault'][] = ['nothingEvicts', 'mayBeStale', 'evictsUncommitted'];

export const requireInvalidation: Rule = {
  id: 'require-invalidation',
  summary: 'A database write that leaves a cached copy of that record stale.',
  severity: 'warning',
  needsNoOperation: true,
  *check({ workspace, file }) {
    const stale = workspace?.staleWritesIn(file.fileName) ?? [];
    for (const writes of groupBy(stale, ({ call, fault }) => [`${call} ${fault}`]).values()) {
      const [first] = writes;
      const node = first && nodeAt(file, first.call);
      const fills = workspace?.keyspace.fills.filter(({ call }) => writes.some(({ fill }) => fill === call)) ?? [];
      if (!first || !node || !isInvocation(node) || fills.length === 0) continue;
      const keys = [...new Set(fills.map(({ shape = '' }) => shape))].sort();
      yield {
        at: nameOfCall(node),
        message: messages().caching[first.fault]({ keys, model: first.model }),
        atMost: UNPROVED_HARM.includes(first.fault) ? 'info' : undefined,
        related: fills.map(({ file, line, column, shape: key = '' }) => ({
          file,
          line,
          column,
          message: messages().caching.filledHere({ key }),
        })),
      };
    }
  },
};
