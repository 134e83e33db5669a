import { messages } from '../../messages';
import { isInvocation, nameOfCall } from '../../syntax/nodes';
import { nodeAt } from '../../syntax/slots';
import type { Rule } from '../rule';

export const requireInvalidation: Rule = {
  id: 'require-invalidation',
  summary: 'A database write that leaves a cached copy of that record stale.',
  severity: 'warning',
  needsNoOperation: true,
  *check({ workspace, file }) {
    const stale = workspace?.staleWritesIn(file.fileName) ?? [];
    const reported = new Set<string>();
    for (const { call, fill: slot, model, fault } of stale) {
      const node = nodeAt(file, call);
      const fill = workspace?.keyspace.fills.find((each) => each.call === slot);
      // Two fills of one key are one cause.
      const cause = `${call} ${fill?.id}`;
      if (!node || !isInvocation(node) || !fill || reported.has(cause)) continue;
      reported.add(cause);
      const { line, column, shape: key = '' } = fill;
      yield {
        at: nameOfCall(node),
        message: messages().caching[fault]({ key, model }),
        atMost: fault === 'nothingEvicts' ? 'info' : undefined,
        related: [{ file: fill.file, line, column, message: messages().caching.filledHere({ key }) }],
      };
    }
  },
};
