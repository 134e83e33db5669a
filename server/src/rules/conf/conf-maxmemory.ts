import { confOf, setWord } from '../../conf/conf-file';
import { bytesOf } from '../../conf/reader';
import { manualFix } from '../../fixes/fix';
import { messages } from '../../messages';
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
      yield { at: word ?? conf.top, atMost: 'info', message: messages().conf.noMemoryLimit({ limitGb: maxMemoryGb }) };
    } else if (word && bytes !== undefined && bytes > maxMemoryGb * 2 ** 30) {
      // Redis reads whole numbers only.
      const size = Number.isInteger(maxMemoryGb) ? `${maxMemoryGb}gb` : `${Math.floor(maxMemoryGb * 1024)}mb`;
      yield {
        at: word,
        message: messages().conf.highMemoryLimit({ limitGb: maxMemoryGb }),
        fixes: () => [manualFix(messages().conf.lowerMaxmemory({ size }), [setWord(word, size)])],
      };
    }
  },
};
