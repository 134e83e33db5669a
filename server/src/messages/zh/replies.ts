import type { en } from '../en';

const CONSEQUENCES = {
  condition: '是 Promise，不管 Redis 返回什么都会被当作 true',
  value: '是 Promise，却在这里被当作返回值使用',
};

export const replies: typeof en.replies = {
  wrongCursorTest: ({ type, zero }) =>
    `这个客户端返回的游标是${type === 'string' ? '字符串' : '数字'}，结束扫描的判断永远不成立。请把游标与 ${zero} 比较。`,
  convertedCursor: '游标已被转成数字，结束扫描的判断永远不成立。请把游标与 0 比较。',
  numericFirstCursor: ({ zero }) => `这个客户端要求游标是字符串，传数字会抛错。请从 ${zero} 开始，并保持字符串类型。`,
  compareCursor: ({ zero }) => `把游标与 ${zero} 比较`,
  startFrom: ({ zero }) => `从 ${zero} 开始`,
  stopsOnEmptyPage: ({ command }) =>
    `${command} 在结束前可能返回空页，这个循环会提前退出而漏掉数据。请一直循环到扫描真正结束。`,
  passEmptyPages: '遇到空页继续扫描',
  pageTakenForEntry: '这个迭代器每次给出一页（数组），代码却把它当作单个元素。请再遍历这一页。',
  entryTakenForPage: '这个迭代器每次给出一个元素，代码却把它当作数组。请按单个元素使用。',
  iterateOverEntries: '遍历每一页的元素',
  wrapEntries: '把每个元素放进数组',
  doublePrefix: ({ scan, command }) =>
    `${scan} 返回的 key 已带前缀，客户端还会再加一次，${command} 会找不到它们。请先去掉前缀。`,
  stripPrefix: '去掉 key 前缀',
  doubleParse: '这个客户端会自动解析 JSON，再调用 JSON.parse 遇到对象就会抛错。请直接使用返回值。',
  dropParse: '去掉 JSON.parse',
  singleNodeScan: '在集群上，这个客户端只把 SCAN 发给一个节点，会漏掉其他节点的 key。请扫描每个主节点。',
  scanEveryMaster: '扫描每个主节点',
  truthyHash: 'key 不存在时 HGETALL 返回空对象，这个判断永远发现不了未命中。请判断字段数量。',
  testFieldCount: '改为判断字段数量',
  unawaitedCommand: ({ command, misuse }) => `${command} 的结果${CONSEQUENCES[misuse]}。请加上 await。`,
  unawaitedBatch: ({ misuse }) => `执行这批命令的结果${CONSEQUENCES[misuse]}。请加上 await。`,
  replyGoesToCallback: ({ command }) =>
    `这个客户端通过回调给出 ${command} 的结果，调用的返回值并不是结果。请传入回调。`,
  awaitReply: 'await 返回值',
  awaitReplies: 'await 全部返回值',
  uncheckedBatch: ({ isMulti }) =>
    `即使其中有命令失败，这个 ${isMulti ? 'MULTI' : 'pipeline'} 也会正常返回，失败不会被发现。请检查每个 [error, value] 里的 error。`,
  dateFromJson: ({ method }) => `JSON 没有日期类型，这个值从 Redis 取回时是字符串，${method}() 会抛错。请先转成 Date。`,
  convertToDate: '转成 Date',
  floating: ({ command }) =>
    `${command ? `这条 ${command} ` : '这批命令'}失败时没有人处理，未处理的 rejection 会让 Node 进程退出。请加上 await 或 catch。`,
  logFailure: '捕获并记录失败',
  awaitCommand: '加上 await',
  textInSum: ({ command }) => `${command} 返回的是字符串，+ 会变成拼接："41" + 1 得到 "411"。请先用 Number 转换。`,
  convertToNumber: '用 Number 转换',
};
