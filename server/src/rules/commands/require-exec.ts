import { runBatch } from '../../fixes/run-batch';
import { messages } from '../../messages';
import { unsentBatches } from '../../patterns/batches/unsent-batches';
import { headOf } from '../../patterns/connections/creations';
import type { Rule } from '../rule';

export const requireExec: Rule = {
  id: 'require-exec',
  summary: 'A MULTI or pipeline that is filled and never run.',
  severity: 'warning',
  fix: 'run it',
  needsNoOperation: true,
  *check(context) {
    for (const batch of unsentBatches(context)) {
      yield { at: headOf(batch.start), message: messages().commands.unsentBatch, fixes: () => [runBatch(batch)] };
    }
  },
};
