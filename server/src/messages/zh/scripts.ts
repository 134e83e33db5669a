import type { en } from '../en';

export const scripts: typeof en.scripts = {
  syntaxError: ({ problem }) => `Redis 无法编译这个脚本，每次调用都会失败。Lua 5.1 报错：${problem}。`,
  unknownGlobal: ({ name }) => `Redis 没有给脚本提供 "${name}"，脚本会在这里失败。请改正名称，或用 local 声明。`,
  createdGlobal: ({ name }) => `Redis 不允许脚本设置全局变量，脚本会在 "${name}" 处失败。请用 local 声明。`,
  tableUnpack: 'Lua 5.1 没有 table.unpack，脚本会在这里失败。请用 unpack。',
  unknownCommand: ({ command }) =>
    `Redis 没有 "${command}" 命令，脚本会在这里失败，且已写入的数据不会回滚。请改正名称。`,
  refusedCommand: ({ command }) =>
    `Redis 不允许在脚本里执行 ${command}，脚本会在这里失败。脚本本身就是原子的，请去掉它，或改由客户端发送。`,
  noOs: ({ name }) =>
    `Redis 没有给脚本提供 ${name}，脚本会在这里失败。请通过 ARGV 传入这个值；取时间可以用 TIME 命令。`,
  lateShebang: 'Redis 只识别脚本最开头的 "#!"，每次调用都会失败。请去掉它前面的空白，或对文本调用 trim。',
  keyNotPassed: ({ index, count }) =>
    `脚本只收到 ${count} 个 key，KEYS[${index}] 是 nil，命令会失败。请传入这个 key，并计入 key 的个数。`,
  keysStartAtOne: 'Lua 的下标从 1 开始，KEYS[0] 是 nil，命令会失败。第一个 key 是 KEYS[1]。',
  inScript: '脚本中的位置',
  interpolated:
    '这里的每个取值都会产生一个新脚本让 Redis 编译并缓存，而且这个值可能被当作 Lua 执行。请通过 ARGV 传入；如果是 key，请通过 KEYS 传入。',
};
