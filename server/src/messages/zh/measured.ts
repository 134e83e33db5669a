import { dayOf, grouped, inBytes } from '../amounts';
import type { en } from '../en';
import { quoted } from '../wording';
import { duration } from './duration';

const keysOf = (count: number): string => `${grouped(count)} 个 key`;
const total: typeof en.measured.total = ({ keys, bytes, isComplete }) =>
  `${isComplete ? '' : '至少 '}${keysOf(keys)}${bytes ? `，${inBytes(bytes)}` : ''}`;

export const measured: typeof en.measured = {
  longString: ({ key, size, limit, measuredAt }) =>
    `${dayOf(measuredAt)} 实测，最长的 ${quoted(key)} 有 ${grouped(size)} 字节，超过 ${grouped(limit)} 的上限，传输大 key 时所有其他客户端都要等待。请压缩或拆分。`,
  manyElements: ({ key, size, limit, measuredAt }) =>
    `${dayOf(measuredAt)} 实测，最大的 ${quoted(key)} 有 ${grouped(size)} 个元素，超过 ${grouped(limit)} 的上限，读取或删除这个大 key 会阻塞服务端。请裁剪或分桶拆开。`,
  missingTtl: ({ key, count, keys, measuredAt }) =>
    `${dayOf(measuredAt)} 实测，形如 ${quoted(key)} 的 ${keysOf(keys)} 中有 ${grouped(count)} 个没有 TTL，会永久留存，而这段代码总会设置 TTL。请排查旧版本或外部的写入方、丢失的 EXPIRE，并给遗留的 key 设置过期时间。`,
  massExpiry: ({ key, count, keys, seconds, measuredAt }) =>
    `${dayOf(measuredAt)} 实测，形如 ${quoted(key)} 的 ${keysOf(keys)} 中有 ${grouped(count)} 个将在同一个 ${seconds} 秒内过期，回源请求会同时压到数据库（缓存雪崩）。请给 TTL 加上随机抖动。`,
  looseMatch: '有问题的 key 段数更多或类型不同，可能属于其他代码。',
  otherWriter: '另一个客户端也写入这种 key，测到的可能是它写的。',

  total,
  asOf: (figures) => `${total(figures)}（${dayOf(figures.measuredAt)} 实测）`,
  bySize: '按大小排序',
  notMeasured: '还没有任何 key 的大小数据。请运行 redis-lint measure。',

  columns: ['Key 模式', '数量', '内存', '', '最大', '无 TTL'],
  elements: (count) => `${grouped(count)} 个元素`,
  unmatched: '这里的代码无法解释的 key',
  withoutKeys: '没有任何 key 的模式',
  settings: '服务端配置',
  progress: ({ keys, secondsLeft }) =>
    `${keysOf(keys)}${secondsLeft === undefined ? '' : `，还需 ${duration(secondsLeft)}`}`,
  written: ({ keys, file }) => `已测量 ${keysOf(keys)}，结果写入 ${file}。数量和内存均为估计值。`,
  partial: '结果不完整：有些 key 没有扫描到。',
  shardsUnknown: 'CLUSTER SLOTS 被拒绝；如果这是集群，则只扫描了一个节点。',
  refused: (commands) => `服务端拒绝了 ${commands.join('、')}，因此部分数据未知。`,
  lengthsLeft:
    '没有 MEMORY USAGE 时，查找大 key 需要读取每个 key 的长度，淘汰策略会因此把它们都当作刚被访问过。如可接受，请加上 --all-lengths。',
  ambiguous: (count) => `有 ${keysOf(count)} 同时符合多个模式，未计入任何一个。`,
  moved: (count) => `有 ${keysOf(count)} 已迁移到其他分片，未能测量。`,
  otherDatabases: (databases) => `其他数据库中也有 key：${databases.join('、')}。在 URL 末尾写上编号即可测量。`,
  prefixUnknown: '有些模式可能带有运行时才确定的前缀，且没有 key 与之相符。请用 --prefix 指定。',

  noAddress: '请用 --url 或 --url-env 指定地址',
  emptyVariable: '--url-env 指定的环境变量未设置',
  badAddress: '地址必须形如 redis[s]://[USER:PASSWORD@]HOST[:PORT][/DATABASE]，密码需经 URL 编码',
  caWithoutTls: '--ca 要求地址以 rediss:// 开头',
  unreadable: ({ flag, reason }) => `${flag}：${reason}`,
  badShapes: '--shapes 需要本版本 redis-lint keys --format json 的输出',
  unwritable: ({ reason }) => `无法写入测量结果文件（${reason}）`,
  otherFile: '--out 指定的文件已有其他内容。请指定其他文件，或先删除它',
  billed: ({ keys, commands, dollars }) =>
    `此服务按命令计费。测量${keys === undefined ? '每一百万个 key' : ` ${keysOf(keys)}`} 至少需要 ${grouped(commands)} 条命令，按量付费约 $${dollars.toFixed(2)}。如要继续，请加上 --allow-billed`,
  failures: {
    unreachable: '无法连接到服务端',
    untrusted: 'TLS 握手失败。如果服务端证书由私有 CA 签发，请用 --ca 指定',
    silent: '服务端没有及时响应',
    lost: '连接已断开。如果一连上就断开，请检查地址是否应使用 rediss://',
    password: '服务端拒绝了用户名或密码，或者要求提供密码',
    database: '服务端拒绝切换到该数据库',
    scan: '服务端拒绝了 SCAN。它可能正在加载或繁忙，也可能是该用户缺少 +scan 权限',
    sentinel: '这是 Sentinel，不保存 key。请提供主节点或从节点的地址',
  },
};
