import type { en } from '../en';

const COMMANDER_SENTENCES: [english: RegExp, chinese: string][] = [
  [/unknown option ('.*')/, '未知的选项 $1'],
  [/unknown command ('.*')/, '未知的命令 $1'],
  [/missing required argument ('.*')/, '缺少必需的参数 $1'],
  [/required option ('.*') not specified/, '缺少必需的选项 $1'],
  [/option ('.*') argument missing/, '选项 $1 缺少取值'],
  [/option ('.*') argument ('.*') is invalid\. ?/, '选项 $1 的取值 $2 无效。'],
  [/option ('.*') cannot be used with option ('.*')/, '选项 $1 不能与选项 $2 同时使用'],
  [/too many arguments.* Expected (\d+) arguments? but got (\d+)\./, '参数过多：应为 $1 个，实际为 $2 个。'],
  [/Allowed choices are (.*)\./, '可选值为 $1。'],
  [/It must be a whole number above 0\./, '必须是大于 0 的整数。'],
  [/ \(Did you mean (?:one of )?(.*)\?\)/, '（是否想输入 $1？）'],
];

export const usage: typeof en.usage = {
  fromCommander: (message) =>
    COMMANDER_SENTENCES.reduce((text, [english, chinese]) => text.replace(english, chinese), message),
  noSuchPath: (path) => `文件或目录不存在：${path}`,
  noMatch: (pattern) => `没有可检查的文件匹配该模式：${pattern}`,
  noSuchConfiguration: (file) => `配置文件不存在：${file}`,
  noSuchRule: (id) => `没有名为 ${id} 的规则。`,
  ruleIsOff: (id) => `${id} 在所有被检查的文件中都是关闭的。`,
  diffWithFormat: (format) => `--diff 输出的是补丁，不能与 --format ${format} 同时使用。`,

  baselineUnwritable: (file, code) => `无法写入基线 ${file}（${code}）`,
  baselineUnusable: (file, reason) => `无法使用基线 ${file}：${reason}`,
  baselineInTheWay: (file, reason) => `不会用基线覆盖 ${file}：${reason}请换一个文件名，或先删除它。`,
  notAFile: '它不是文件。',
  baselineUnreadable: (code) => `无法读取（${code}）。请用 --write-baseline 生成。`,
  notJson: '它不是合法的 JSON。',
  baselineTooNew: (version) => `它的格式版本为 ${version}，需要更新的 redis-lint。`,
  notABaseline: '它不是 --write-baseline 生成的文件。',
};
