import { confOf, setWord } from '../../conf/conf-file';
import { bytesOf } from '../../conf/reader';
import { manualFix } from '../../fixes/fix';
import { messages } from '../../messages';
import type { ConfContext } from '../../model/context';
import type { Rule } from '../rule';

const POLICIES = ['volatile-lru', 'allkeys-lru'] as const;

export const confEvictionPolicy: Rule<ConfContext> = {
  id: 'conf-eviction-policy',
  summary: 'A cache that refuses writes once its memory is full.',
  severity: 'info',
  fix: 'an LRU policy',
  *check(context) {
    const conf = confOf(context);
    const limit = conf.last('maxmemory');
    const word = conf.value('maxmemory-policy');
    const isDefault = Boolean(bytesOf(conf.value('maxmemory'))) && conf.hasDefault('maxmemory-policy');
    if (!isDefault && !conf.is('maxmemory-policy', 'noeviction')) return;
    yield {
      at: word ?? limit?.nameWord ?? conf.top,
      message: messages().conf.noEviction({ isDefault }),
      fixes: () =>
        POLICIES.map((policy) =>
          manualFix(
            messages().conf.evict[policy],
            word ? [setWord(word, policy)] : conf.addLines([`maxmemory-policy ${policy}`], limit),
          ),
        ),
    };
  },
};
