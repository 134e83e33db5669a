import { confOf, setWord } from '../../conf/conf-file';
import { bytesOf } from '../../conf/reader';
import { manualFix } from '../../fixes/fix';
import type { ConfContext } from '../../model/context';
import type { Rule } from '../rule';

const POLICIES = [
  { policy: 'volatile-lru', evicts: 'keys that have a TTL' },
  { policy: 'allkeys-lru', evicts: 'any key' },
];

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
      message: `Under ${isDefault ? 'the default policy, noeviction' : 'noeviction'}, writes fail once memory is full. Give a cache an LRU or LFU maxmemory-policy; keep noeviction for queues.`,
      fixes: () =>
        POLICIES.map(({ policy, evicts }) =>
          manualFix(
            `Evict ${evicts} (${policy})`,
            word ? [setWord(word, policy)] : conf.addLines([`maxmemory-policy ${policy}`], limit),
          ),
        ),
    };
  },
};
