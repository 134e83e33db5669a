import type { en } from '../en';
import { quoted } from '../wording';
import { duration } from './duration';

export const evidence: typeof en.evidence = {
  after: ({ message, evidence }) => message + evidence,
  script: '从路径看这是手工运行的脚本，影响较小。',
  testSupport: '这个文件导入了测试框架，影响较小。',
  migration: ({ name }) => `从名称 ${quoted(name)} 看这是一次性任务，影响较小。`,
  onlyCopy: '没有迹象表明这是临时数据，Redis 里可能是唯一的一份，它可能本就该永久保留。',
  unusedMethod: '封装里的这个方法没有被调用，影响较小。',
  environment: '它只在对运行环境的判断通过后执行，影响较小。',
  optionalCluster: '只有客户端配置为集群时才有影响。',
  sameTick: '两条命令之间没有等待，出问题的窗口很小。',
  setAgain: '下一次计数会再次设置 TTL，影响一般不会持续。',
  longLock: ({ seconds }) => `锁的有效期有 ${duration(seconds)}，发生的可能性不大。`,
  farCaller: '这处调用没有指定 key，可能是有意不设 TTL。',
  savesLoads: '这把锁是在缓存未命中时获取的，代价可能只是多加载一次。',
  inTurn: '这段代码只由本文件的顶层依次执行，要有第二个进程才会发生。',
  closedAgain: '客户端随后会关闭，只有它唯一的调用方频繁运行时才有影响。',
  unexpectedError: '只有经常失败时才有影响，而这里没有迹象表明会如此。',
  mayBeMembers: '如果这两个参数是成员和选项，这处调用就没有问题，但这里看不出来。',
  fallbackRead: '前面已经先读了被写入的那个 key，这里可能是为旧数据留的回退。',
  sameCause: '同一原因也出现在这里',
  noIncrement: '缓存库没有这样的命令，这个计数可能本来就只求大致准确。',
  oauthState: '登录 state 被使用两次通常没有危害。',
};
