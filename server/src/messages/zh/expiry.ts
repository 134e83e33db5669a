import type { en } from '../en';
import { quoted } from '../wording';
import { duration } from './duration';

const WRONG_UNITS = {
  EX: '的单位是秒，传入的却是毫秒，key 的存活时间会长一千倍',
  EXAT: '的单位是秒，传入的却是毫秒，key 会保留上千年',
  PX: '的单位是毫秒，传入的却是秒，key 的存活时间只有预期的千分之一',
  PXAT: '的单位是毫秒，传入的却是秒，key 会被立即删除',
};

export const expiry: typeof en.expiry = {
  longTtl: ({ seconds, limit }) =>
    `TTL 长达 ${duration(seconds)}，冷数据和过时数据会一直占用内存。请控制在 ${duration(limit)}以内，或调大 limits.maxTtlSeconds。`,
  lowerTtl: ({ seconds }) => `把 TTL 降到 ${duration(seconds)}`,
  fractionalTtl: ({ command }) => `Redis 不接受非整数的 TTL，结果一旦带小数，${command} 就会失败。请取整。`,
  rejectedTtl: ({ ttl, command }) =>
    `Redis 不接受值为 ${ttl} 的 TTL，${command} 会失败。请传入不小于 1 的整数，或不设过期时间。`,
  undefinedTtlFails: ({ command }) =>
    `这个 TTL 为 undefined 时 ${command} 会失败。请给它默认值，或在这种情况下不设过期时间。`,
  undefinedTtlIsDropped: '这个 TTL 为 undefined 时会被客户端丢弃，key 将永不过期。请给它默认值。',
  roundUp: '把 TTL 向上取整',
  ttlRemoved: ({ command, key }) =>
    `${command} 会清除别处给 ${quoted(key)} 设置的 TTL，key 将永不过期。请重新设置 TTL，或用 KEEPTTL 保留。`,
  addSameTtl: ({ option, code }) => `添加相同的 TTL（${option} ${code}）`,
  keepTtl: '保留 TTL，且仅在 key 存在时写入',
  wrongUnit: ({ word, takes, fault, instead }) => {
    const remedy = instead ? `请改用 ${instead}，或换算这个值。` : '请换算这个值。';
    if (fault === 'unit') return `${word} ${WRONG_UNITS[takes]}。${remedy}`;
    return takes.endsWith('AT')
      ? `${word} 需要时间戳，传入的却是时长，相当于 1970 年，key 会被立即删除。${remedy}`
      : `${word} 需要时长，传入的却是时间戳，key 会存活几十年以上。${remedy}`;
  },
  useWord: ({ word, since }) => `改用 ${word}${since ? `（Redis ${since}+）` : ''}`,
  windowReset: ({ command }) =>
    `${command} 在每次请求时都会重置窗口，流量持续时计数永远不会清零，调用方会一直被限流。请用 NX，只在 key 没有过期时间时设置。`,
  expireOnFirstHit: '用 NX 只在首次请求时设置过期（Redis 7.0+）',
  separateExpire: ({ write, expire, takesTtl }) =>
    `如果进程或连接在 ${write} 和 ${expire} 之间出故障，key 就不会过期。${takesTtl ? '请把 TTL 直接传给 SET。' : '请把两条命令放进一个 MULTI。'}`,
  setWithTtl: ({ since }) => `用一条命令同时设置值和 TTL${since ? `（Redis ${since}+）` : ''}`,
  sendInMulti: '放进一个 MULTI 发送',
  sendInMultiWithNx: '放进一个 MULTI 发送，并使用 EXPIRE NX（Redis 7.0+）',
  noTtl: ({ command }) => `${command} 没有 TTL，key 会永久保留，内存越占越多，过时数据也不会消失。请设置过期时间。`,
  expiredElsewhere: ({ command }) =>
    `${command} 之后 key 没有 TTL，要等另一个文件里的 EXPIRE 执行，而它未必会执行。请在这里设置过期时间。`,
  neverExpired: ({ command }) =>
    `${command} 创建的 key 没有任何代码让它过期，会永久保留。请在同一个 MULTI 里加上 EXPIRE。`,
  addTtl: ({ seconds, since }) => `添加 TTL（${duration(seconds)}${since ? `，Redis ${since}+` : ''}）`,
  addTtlWithJitter: ({ seconds }) => `添加带随机抖动的 TTL（${duration(seconds)}左右）`,
};
