import { confOf, setWord } from '../../conf/conf-file';
import { manualFix, unsafeFix } from '../../fixes/fix';
import { messages } from '../../messages';
import type { ConfContext } from '../../model/context';
import type { Rule } from '../rule';

export const confAppendfsync: Rule<ConfContext> = {
  id: 'conf-appendfsync',
  summary: 'An append-only file that is not synced once a second.',
  severity: 'warning',
  fix: 'everysec',
  *check(context) {
    const conf = confOf(context);
    const word = conf.value('appendfsync');
    if (!word || !conf.is('appendonly', 'yes')) return;
    const [title, edits] = [messages().conf.syncEverySecond, [setWord(word, 'everysec')]];
    if (conf.is('appendfsync', 'always')) {
      // Syncing less often can lose writes.
      yield { at: word, message: messages().conf.syncAlways, fixes: () => [manualFix(title, edits)] };
    } else if (conf.is('appendfsync', 'no')) {
      yield { at: word, atMost: 'info', message: messages().conf.syncNever, fixes: () => [unsafeFix(title, edits)] };
    }
  },
};
