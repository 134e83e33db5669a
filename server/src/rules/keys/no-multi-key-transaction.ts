import type { Rule } from '../rule';
import { scatteredTransactions } from './scattered-keys';

export const noMultiKeyTransaction: Rule = {
  id: 'no-multi-key-transaction',
  summary: 'MULTI over keys that have no hash tag in common.',
  severity: 'off',
  *check(context) {
    for (const { batch, at, keys } of scatteredTransactions(context)) {
      yield {
        at,
        calls: batch.calls,
        message: `${keys} share no hash tag, so this transaction would fail on a cluster. Give them one {tag}, or send the commands separately.`,
      };
    }
  },
};
