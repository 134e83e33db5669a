import type { en } from '../en';

export const conf: typeof en.conf = {
  syncAlways: 'appendfsync always 会让每次写入都等待磁盘。请用 everysec。',
  syncNever: 'appendfsync no 在断电时会丢失系统尚未刷盘的全部数据。请用 everysec。',
  syncEverySecond: '每秒刷盘一次',
  dangerousCommands: ({ commands }) =>
    `应用可以执行 ${commands.join('、')}，一次误用就可能卡住或清空服务端。请用 ACL 或 rename-command 禁用。`,
  disableCommands: ({ commands }) => `禁用 ${commands.join('、')}`,
  noEviction: ({ isDefault }) =>
    `在${isDefault ? '默认的' : ''} noeviction 策略下，内存写满后写入会失败。缓存请把 maxmemory-policy 设为 LRU 或 LFU，队列才用 noeviction。`,
  evict: { 'volatile-lru': '淘汰带 TTL 的 key（volatile-lru）', 'allkeys-lru': '淘汰任意 key（allkeys-lru）' },
  defaultMaxclients:
    '默认情况下，连接泄漏的应用可以打开 10000 个连接，每个都占用缓冲区。请把 maxclients 设为略高于实际所需。',
  highMaxclients: '上限过高，泄漏的连接可能耗尽服务端内存。请把 maxclients 设为略高于实际所需。',
  noMemoryLimit: ({ limitGb }) =>
    `没有内存上限时，Redis 会一直增长，直到触发 swap 或被系统杀掉。请设置 maxmemory，不超过 ${limitGb} GB。`,
  highMemoryLimit: ({ limitGb }) =>
    `内存超过 ${limitGb} GB 时，快照和全量同步都很慢，会卡住客户端。请把数据拆到多个小实例。`,
  lowerMaxmemory: ({ size }) => `把 maxmemory 降到 ${size}`,
  smallBacklog: ({ isDefault }) =>
    `${isDefault ? '默认 1 MB 的' : '这么小的'}复制积压缓冲区在短暂断连时就会溢出，从节点只能全量同步。请调大 repl-backlog-size。`,
  setBacklog: ({ size }) => `把 repl-backlog-size 设为 ${size}`,
  smallReplicaBuffer: ({ size }) => `从节点落后到这个量就会被断开，可能永远完不成同步。请把上限调到至少 ${size}。`,
  raiseReplicaBuffer: '调大从节点的输出缓冲区上限',
};
