import { messages } from '../../messages';
import { measuredFaults } from '../../patterns/keys/measured-keys';
import type { Rule } from '../rule';

export const measuredMissingTtl: Rule = {
  id: 'measured-missing-ttl',
  summary: 'Keys that were measured with no TTL, although the code always gives one.',
  severity: 'warning',
  check: (context) =>
    measuredFaults(context, {
      // A TTL on a hash's fields leaves the key without one.
      isCause: (_write, { expiry, uses }) =>
        expiry === 'always' && !uses.some(({ givesTtl, type }) => givesTtl && type === 'hash'),
      describe: ({ withoutTtl: count, keys, measuredAt }, { shape: key = '' }) =>
        count ? messages().measured.missingTtl({ key, count, keys, measuredAt }) : undefined,
    }),
};
