import { confOf } from '../../conf/conf-file';
import { messages } from '../../messages';
import type { ConfContext } from '../../model/context';
import type { Rule } from '../rule';

/** Memory and file descriptors usually run out before this many clients have connected. */
const NO_REAL_CAP = 100_000;

export const confMaxclients: Rule<ConfContext> = {
  id: 'conf-maxclients',
  summary: 'A server with no cap on connections that was chosen for it.',
  severity: 'info',
  *check(context) {
    const conf = confOf(context);
    const word = conf.value('maxclients');
    if (conf.hasDefault('maxclients')) {
      yield { at: conf.top, message: messages().conf.defaultMaxclients };
    } else if (word && /^\d+$/.test(word.text) && Number(word.text) >= NO_REAL_CAP) {
      yield { at: word, message: messages().conf.highMaxclients };
    }
  },
};
