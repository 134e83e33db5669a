import { confOf } from '../../conf/conf-file';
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
    const remedy = 'Set maxclients a little above what your applications need.';
    if (conf.hasDefault('maxclients')) {
      yield {
        at: conf.top,
        message: `By default a leaking application can open 10,000 connections, each with its buffers. ${remedy}`,
      };
    } else if (word && /^\d+$/.test(word.text) && Number(word.text) >= NO_REAL_CAP) {
      yield { at: word, message: `A cap this high lets leaked connections use up the server's memory. ${remedy}` };
    }
  },
};
