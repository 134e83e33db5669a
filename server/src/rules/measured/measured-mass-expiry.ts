import { TOGETHER_SECONDS } from '../../keyspace/measured';
import { messages } from '../../messages';
import { measuredFaults } from '../../patterns/keys/measured-keys';
import type { Rule } from '../rule';

const MIN_KEYS = 1000;
/** Steady traffic gives at most a tenth. */
const MIN_SHARE = 0.25;

export const measuredMassExpiry: Rule = {
  id: 'measured-mass-expiry',
  summary: 'A cache in which many entries were measured to lapse together.',
  severity: 'warning',
  check: (context) =>
    measuredFaults(context, {
      isCause: ({ expiry }, { uses }) =>
        expiry !== 'none' && uses.some(({ onMiss, isFromLibrary }) => onMiss === 'loads' || isFromLibrary),
      describe: ({ expiringTogether: count, keys, measuredAt }, { shape: key = '' }) =>
        count !== null && count >= Math.max(MIN_KEYS, keys * MIN_SHARE)
          ? messages().measured.massExpiry({ key, count, keys, seconds: TOGETHER_SECONDS, measuredAt })
          : undefined,
    }),
};
