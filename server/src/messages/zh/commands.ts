import type { en } from '../en';

const FLUSHED = { FLUSHALL: '所有数据库', FLUSHDB: '当前数据库' };
const READ_REMEDIES = {
  hash: '请用 HSCAN，或用 HMGET 只取需要的字段。',
  set: '请用 SSCAN，或用 SISMEMBER 判断单个成员。',
  sets: '请控制集合大小，或用 SSCAN 遍历其中一个。',
  sortedSet: '请分页读取，或用 ZSCAN。',
  stream: '请加上 COUNT。',
  list: '请分页读取。',
};

export const commands: typeof en.commands = {
  unlimitedBatch: ({ command, limit }) =>
    `${command} 一次接收的列表长度没有上限，执行期间其他客户端都要等待。每批请不要超过 ${limit} 个。`,
  largeBatch: ({ command, size, limit }) =>
    `${command} 一次接收 ${size} 个元素，执行期间其他客户端都要等待。每批请不要超过 ${limit} 个。`,
  sendInChunks: ({ command, size }) => `分批发送 ${command}，每批 ${size} 个`,
  roundTripPerItem: ({ command, remedy }) =>
    `${command} 每个元素都要等一次网络往返，耗时随列表增长。请分批使用 ${{ concurrent: 'Promise.all', mget: 'MGET', pipeline: 'pipeline' }[remedy]}。`,
  readWithMget: ({ size }) => `改用 MGET 读取，每批 ${size} 个`,
  sendTogether: ({ size }) => `并发发送命令，每批 ${size} 个`,
  sendInPipelines: ({ size }) => `改用 pipeline 发送，每批 ${size} 个`,
  emptyKeyList: ({ source, command }) => `${source} 可能返回空列表，而不带 key 的 ${command} 会报错。请先判断长度。`,
  skipWhenEmpty: ({ command }) => `列表为空时跳过 ${command}`,
  flush: ({ command }) =>
    `${command} 会删除${FLUSHED[command]}的全部 key，不管它们属于谁。请用 SCAN 和 UNLINK 只删除自己的 key。`,
  blockingFlush: ({ command }) =>
    `${command} 会删除${FLUSHED[command]}的全部 key，不管它们属于谁，在 Redis 8 之前还会阻塞服务端。请只删除自己的 key，至少也要加上 ASYNC。`,
  cacheFlush: '这会清空整个 Redis 数据库，而不只是缓存。请只删除自己的 key，或给缓存设置命名空间。',
  addAsync: '加上 ASYNC',
  keys: 'KEYS 会遍历全部 key，期间阻塞所有其他客户端。请改用 SCAN。',
  countWithDbsize: '改用 DBSIZE 统计 key 的数量',
  monitor:
    'MONITOR 会把每条命令都复制给这个客户端，拖慢服务端，还可能占满内存。请用 SLOWLOG，或只在手工排查时短暂使用。',
  select: 'SELECT 会为共用这条连接的所有代码切换数据库。请用 key 前缀，或单独的客户端。',
  numberedDatabase: '各个编号的数据库共用一个线程和内存上限，而且集群只有 0 号库。请用 key 前缀，或单独的实例。',
  wholeRead: ({ command, remedy }) =>
    `${command} 会读取整个集合，遇到大 key 会阻塞所有其他客户端。${READ_REMEDIES[remedy]}`,
  readInPages: ({ command }) => `分页读取 ${command}`,
  replaceWithScan: ({ command, scan }) => `把 ${command} 替换为 ${scan}`,
  readToCount: ({ command, counter }) => `${command} 通过网络传回了所有元素，却只用到了数量。请改用 ${counter}。`,
  useCounter: ({ counter }) => `改用 ${counter} 计数`,
  uncalledCommand: ({ command, isTested }) =>
    `这个方法没有被调用，${command} 不会发出${isTested ? '，判断结果也永远不变' : ''}。请调用它并 await 返回值。`,
  callCommand: '调用它',
  unsentBatch: '这批命令从未执行，一条也不会到达 Redis。请调用 exec。',
  runBatch: '执行这批命令',
  noScriptFallback:
    'Redis 重启或主从切换后会丢失脚本，此后这条 EVALSHA 每次都会失败。遇到 NOSCRIPT 错误时请改用 EVAL 发送脚本。',
};
