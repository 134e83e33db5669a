import { messages } from '../../messages';
import { measuredFaults } from '../../patterns/keys/measured-keys';
import type { Rule } from '../rule';

export const measuredBigKey: Rule = {
  id: 'measured-big-key',
  summary: 'A key that was measured at over 10 KB or 2,000 elements.',
  severity: 'warning',
  check(context) {
    const { maxValueBytes, maxElements } = context.settings.limits;
    const words = messages().measured;
    return measuredFaults(context, {
      // A HyperLogLog stops growing at 12 KB.
      isCause: ({ type, command }) => type !== 'none' && type !== 'other' && !command.startsWith('PF'),
      describe({ longestString, mostElements, measuredAt }, { type, shape: key = '' }) {
        const [size, limit, message] =
          type === 'string'
            ? [longestString, maxValueBytes, words.longString]
            : [mostElements, maxElements, words.manyElements];
        return size !== null && size > limit ? message({ key, size, limit, measuredAt }) : undefined;
      },
    });
  },
};
