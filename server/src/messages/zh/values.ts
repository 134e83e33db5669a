import type { en } from '../en';
import { quoted } from '../wording';

const HOLDS_UP = '传输大 key 时所有其他客户端都要等待';

export const values: typeof en.values = {
  manyElements: ({ count, limit }) =>
    `这会在一个 key 里放入 ${count} 个元素，超过 ${limit} 的上限，读取或删除这个大 key 会阻塞服务端。请分桶拆开。`,
  largeValue: ({ bytes, limit }) =>
    `这个 value 至少有 ${bytes} 字节，超过 ${limit} 的上限，${HOLDS_UP}。请压缩或拆分。`,
  longList: ({ count, limit }) => `这个 value 含有 ${count} 个元素，超过 ${limit} 的上限，${HOLDS_UP}。请分桶拆开。`,
  wholeFile: `整个文件的大小不可控，${HOLDS_UP}。请把文件存在别处、只存路径，或先检查大小。`,
  unlimitedQuery: `不带 limit 的查询结果会随表增长，${HOLDS_UP}。请按页缓存，或每行单独一个 key。`,
  prettyJson: '缩进会占用内存，每次读取也都要传输。请存紧凑的 JSON。',
  dropIndentation: '去掉缩进',
  growingList: ({ name }) =>
    `本文件里没有代码裁剪、弹出列表 ${quoted(name)} 或让它过期，它可能一直增长到内存耗尽。请用 LTRIM 限制长度。`,
  growingStream: ({ name }) =>
    `本文件里没有代码裁剪 stream ${quoted(name)} 或让它过期，读取也不会删除消息，它可能一直增长到内存耗尽。请用 MAXLEN 限制长度。`,
  trimList: ({ limit }) => `用 LTRIM 保留最新的 ${limit} 条（其余无论是否读过都会丢弃）`,
  capStream: ({ limit }) => `用 MAXLEN 保留约 ${limit} 条（其余无论是否读过都会丢弃）`,
  unserialised: ({ name, evidence, throws }) => {
    const code = quoted(name);
    const subject = {
      object: `${code} 是对象`,
      values: `${code} 的值是对象`,
      field: `字段 ${code} 是对象`,
      elements: `${code} 的元素是对象`,
      loaded: `${code} 加载出来是对象`,
      parsed: `${code} 已被解析成对象`,
      read: `${code} 被当作对象读取`,
    }[evidence];
    return `${subject}，${throws ? '这个客户端会直接报错' : 'Redis 收到的是文本 "[object Object]"，数据会丢失'}。请用 JSON.stringify 存储。`;
  },
  useStringify: '改用 JSON.stringify',
  wrapInStringify: '用 JSON.stringify 包裹',
};
