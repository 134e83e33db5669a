import type { en } from '../en';

export const files: typeof en.files = {
  unread: {
    tooLarge: () => '文件超过 2 MB 的上限',
    irregular: () => '不是普通文件',
    unreadable: (code) => `无法读取（${code}）`,
    binary: () => '是二进制或 UTF-16 文件，不是 UTF-8 文本',
    minified: () => '是压缩过的代码',
    tooDeepToParse: () => '嵌套过深，无法解析',
    tooDeepToAnalyse: () => '嵌套过深，无法分析',
    endlessChain: (limit) => `含有超过 ${limit} 次的链式调用`,
    failed: (error) => `分析出错（${error}）`,
    measuredByLater: () => '由更新版本的 Redis Lint 生成；请升级，或重新运行 redis-lint measure',
    measuredDamaged: () => '文件已损坏；请重新运行 redis-lint measure',
  },
  otherKind: '不属于会被检查的文件类型',
  ignored: '被配置中的 "ignore" 排除',
  workspaceTooLarge: (limit) => `源文件超过 ${limit} 个，因此逐个单独检查，不分析封装函数、调用方和 key 清单`,

  bareReturns: '行尾是单独的 CR，Redis 会把整个文件当成一行，因而无法启动或忽略全部配置。请把行尾转换为 LF。',

  notUtf8: '文件不是 UTF-8 编码，写回会损坏其中的其他字符',
  changed: '文件在检查期间发生了变化',
  unwritable: (code) => `无法写入（${code}）`,
  importUnwritable: (name, code) => `它导入的 ${name} 无法写入（${code}）`,
  keepsHelper: (name) => `，且 ${name} 中留下了一个未使用的辅助函数`,
  wouldBreak: '有一处修复会破坏文件，已略过',
  unsettled: '多轮修复后结果仍不稳定',
  tooSlow: (budgetMs) => `修复耗时将超过 ${budgetMs} 毫秒`,
};
