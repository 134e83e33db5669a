import type { en } from '../en';

export const snippets: typeof en.snippets = {
  purposes: {
    client: '连接',
    'cache-aside': '旁路缓存读取',
    invalidate: '先写库，再删缓存',
    'cache-batch': '批量读取缓存',
    'cache-lock': '加锁回源，防缓存击穿',
    'cache-refresh': '提前刷新',
    'cache-warm': '缓存预热',
    'cache-local': '热 key 本地缓存',
    'cache-gzip': '压缩 value',
    'hash-buckets': '拆分大 key',
    key: '构造 key',
    'scan-delete': '按模式删除',
    'client-cluster': '连接集群',
    'client-sentinel': '通过哨兵连接',
  },
  row: ({ purpose, client }) => `${purpose}（${client}）`,
};
