import type { en } from '../en';

export const messaging: typeof en.messaging = {
  jobsKept:
    '这个队列会保留所有已结束的任务及其数据，Redis 会被写满。请在 defaultJobOptions 中设置 removeOnComplete 和 removeOnFail。',
  removeOldJobs: ({ completed, failed }) => `只保留最近 ${completed} 个已完成和 ${failed} 个失败的任务`,
  neverReclaimed:
    '这个消费组只读新消息，消费者在 XACK 之前出错的消息会一直处于 pending，永远得不到处理。请用 XAUTOCLAIM 认领闲置消息。',
  neverUnsubscribed: ({ command }) =>
    `每次执行都会用这条 ${command} 新增订阅，却从不取消，订阅会在进程和 Redis 里不断堆积。请在结束时取消订阅。`,
};
