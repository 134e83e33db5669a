import { confOf, setWord } from '../../conf/conf-file';
import { bytesOf } from '../../conf/reader';
import { manualFix } from '../../fixes/fix';
import type { ConfContext } from '../../model/context';
import type { Rule } from '../rule';

export const confMaxmemory: Rule<ConfContext> = {
  id: 'conf-maxmemory',
  summary: 'A server with more than 6 GB of memory, or with no limit.',
  severity: 'warning',
  fix: 'lower the limit',
  *check(context) {
    const conf = confOf(context);
    const { maxMemoryGb } = context.settings.limits;
    const word = conf.value('maxmemory');
    const bytes = bytesOf(word);
    if (bytes === 0 || conf.hasDefault('maxmemory')) {
      yield {
        at: word ?? conf.top,
        atMost: 'info',
        message: `With no memory limit, Redis grows until the system swaps or kills it. Set maxmemory, to at most ${maxMemoryGb} GB.`,
      };
    } else if (word && bytes !== undefined && bytes > maxMemoryGb * 2 ** 30) {
      // Redis reads whole numbers only.
      const size = Number.isInteger(maxMemoryGb) ? `${maxMemoryGb}gb` : `${Math.floor(maxMemoryGb * 1024)}mb`;
      yield {
        at: word,
        message: `Over ${maxMemoryGb} GB, snapshots and full syncs are slow and stall clients. Spread the data over smaller instances.`,
        fixes: () => [manualFix(`Lower maxmemory to ${size}`, [setWord(word, size)])],
      };
    }
  },
};
