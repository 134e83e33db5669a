import { confOf, setWord } from '../../conf/conf-file';
import { manualFix, unsafeFix } from '../../fixes/fix';
import { messages } from '../../messages';
import type { ConfContext } from '../../model/context';
import type { Report, Rule } from '../rule';

export const confAppendfsync: Rule<ConfContext> = {
  id: 'conf-appendfsync',
  summary: 'An append-only file that is not synced once a second.',
  severity: 'warning',
  fix: 'everysec',
  *check(context) {
    const conf = confOf(context);
    const word = conf.value('appendfsync');
    if (!word || !conf.is('appendonly', 'yes')) return;
    // Syncing less often can lose writes.
    const fix = conf.is('appendfsync', 'always') ? manualFix : unsafeFix;
    const fixes: Report['fixes'] = () => [fix(messages().conf.syncEverySecond, [setWord(word, 'everysec')])];
    if (conf.is('appendfsync', 'always')) {
      yield { at: word, fixes, message: messages().conf.syncAlways };
    } else if (conf.is('appendfsync', 'no')) {
      yield { at: word, fixes, atMost: 'info', message: messages().conf.syncNever };
    }
  },
};
