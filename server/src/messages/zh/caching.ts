import type { en } from '../en';
import { duration } from './duration';

export const caching: typeof en.caching = {
  lostUpdate: '两个请求可能读到同一个数，再各自写回，导致一次更新丢失。请用 INCRBY 或脚本，让 Redis 来计算。',
  lostField: '两个请求可能读到同一个数，再各自写回，导致一次更新丢失。请用 HINCRBY 或脚本，让 Redis 来计算。',
  lostElement:
    '两个请求可能读到同一个列表，各自加入元素后再写回，导致一个元素丢失。请改用 Redis 的列表或集合，直接向其中添加。',
  lostInDrain: ({ read, command }) =>
    `在 ${read} 和这条 ${command} 之间加入的内容，还没被读到就会被删除。请把两条命令放进同一个 MULTI，或只移除已读到的内容。`,
  usedTwice: ({ command }) =>
    `两个请求可能都在删除前读到这个值，导致它被使用两次。请用 GETDEL 取值，或仅在 ${command} 返回 1 时继续。`,
  countWith: ({ command }) => `改用 ${command} 计数`,
  takeWithGetdel: '改用 GETDEL 取值（Redis 6.2+）',
  unlockAfterCheck: ({ command }) =>
    `在校验持有者和 ${command} 之间，锁可能过期并被别人拿到，于是会误删别人的锁。请在一个脚本里比较并删除。`,
  unlockWithoutToken: '这次调用没有传令牌，校验持有者的脚本不会删除任何东西，锁会一直留到过期。请传入加锁时的令牌。',
  unownedUnlock: ({ command }) =>
    `如果业务耗时超过锁的 TTL，${command} 会误删下一个持有者的锁，放第三方进来。请存入唯一令牌，仅在令牌仍匹配时删除。`,
  releaseOwnLock: '只释放自己持有的锁',
  setAfterUpdate: '两次并发更新到达数据库和 Redis 的顺序可能相反，缓存里会留下旧值。请删除缓存，由下一次读取回填。',
  deleteEntry: '改为删除缓存',
  othersEvict: ({ keys, model }) =>
    `这次写入之后，读取方仍会从“${keys.join('”和“')}”拿到旧的 ${model} 记录。请像其他写入处一样删除缓存。`,
  nothingEvicts: ({ keys, model }) =>
    `这次写入之后，读取方仍会从“${keys.join('”和“')}”拿到旧的 ${model} 记录。请在每次这样的写入之后删除缓存，或使用较短的 TTL。`,
  evictsFirst: ({ keys, model }) =>
    `缓存在这次写入之前就被删除，两者之间的读取会把旧的 ${model} 记录重新写入“${keys.join('”和“')}”。请在写入之后再删除。`,
  evictsUncommitted: ({ keys, model }) =>
    `缓存在这次写入提交之前就被删除，两者之间的读取会把旧的 ${model} 记录重新写入“${keys.join('”和“')}”。请在事务结束之后再删除。`,
  returnsFirst: ({ keys, model }) =>
    `这次写入之后的一个 return 跳过了删除，读取方仍会从“${keys.join('”和“')}”拿到旧的 ${model} 记录。请在该 return 之前删除缓存。`,
  mayBeStale: ({ keys, model }) =>
    `这次写入之后，读取方可能仍会从“${keys.join('”和“')}”拿到旧的 ${model} 记录。如果缓存可能包含这里修改的内容，请删除它。`,
  missesNewRecord: ({ keys, model }) =>
    `这次写入之后，读取方从“${keys.join('”和“')}”拿到的列表仍然没有新的 ${model} 记录。请像其他写入处一样删除缓存的列表。`,
  filledHere: ({ key }) => `“${key}”在这里回填`,
  missNotCached:
    '“不存在”的结果没有被缓存，查询不存在记录的请求每次都会打到数据源（缓存穿透）。请把空值也缓存起来，并设置较短的 TTL。',
  stampede: '这条缓存过期时，所有并发请求会同时回源（缓存击穿）。请让同一个 key 共用一个 Promise，或加锁重建。',
  expireTogether: ({ seconds }) =>
    `同时写入的缓存会在 ${duration(seconds)}后一起过期，回源请求同时涌向数据源（缓存雪崩）。请给 TTL 加上随机抖动。`,
  addJitter: '给 TTL 加随机抖动',
  checkThenSet: ({ command }) =>
    `两个调用方可能都在 ${command} 之前查到“不存在”，然后都继续执行。${command === 'SADD' ? '请先添加' : command === 'HSET' ? '请用 HSETNX 写入' : '请用 SET NX 写入'}，再判断它的返回值。`,
  checkThenCount: ({ command }) =>
    `同时到达的调用方会在 ${command} 之前全部通过检查，导致超出限额。请先执行它，再判断返回值。`,
  countThenAdd: ({ command }) =>
    `同时到达的调用方会在 ${command} 之前全部通过检查，导致超出限额。请在同一个 MULTI 或脚本里添加并计数，再判断这个计数。`,
  claimWithNx: '用一条 SET NX 完成判断和写入',
  timestampMember: '同一时刻写入的记录在有序集合里是同一个成员，突发流量会被少算。请给成员加上唯一的部分。',
  addRandomPart: '给成员加上随机部分',
};
