import { messages } from '../../messages';
import { scatteredBatches } from '../../patterns/keys/scattered-keys';
import type { Rule } from '../rule';

export const noMultiKeyTransaction: Rule = {
  id: 'no-multi-key-transaction',
  summary: 'MULTI over keys that have no hash tag in common.',
  severity: 'off',
  *check(context) {
    const transactions = context.usage.batches.filter(({ kind }) => kind === 'multi');
    for (const { batch, at, keys } of scatteredBatches(context, transactions)) {
      yield { at, calls: batch.calls, message: messages().keys.multiKeyTransaction({ keys }) };
    }
  },
};
