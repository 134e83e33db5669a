import type { en } from '../en';

export const client: typeof en.client = {
  filters: { all: '全部 key', neverExpiring: '永不过期的 key', neverRead: '从未被读取的 key' },
  noKeyMatches: '没有符合条件的 key。',
  keysMissing: 'key 可能不全：redis-lint.json 有误，它所管的文件未被读取。点击下方的错误即可前往。',
  unknownKeys: ({ count }) => `${count} 处使用的 key 无法确定`,
  nothingToFix: 'Redis Lint 在此文件中没有可以安全修复的问题。',
  openFolderFirst: '请先打开一个文件夹：redis-lint.json 会放在它的根目录。',
  checked: ({ fileCount, callCount, findingCount }) =>
    `已检查 ${fileCount} 个文件，${callCount === 0 ? '未识别到 Redis 调用' : `共 ${callCount} 处 Redis 调用`}，发现 ${findingCount} 个问题。`,
  notChecked: ({ count }) => `有 ${count} 个文件未检查，请查看“问题”面板和日志。`,
  brokenConfig: ({ count }) => `检查未完成：redis-lint.json 有误，${count} 个文件未被检查。`,
  configComments: {
    preset: '"strict" 会让每条规则至少为警告。',
    rules: '例如 "max-ttl": "warning" 或 "no-select": "off"。',
    persistentKeys: '有意不设 TTL 的 key，例如 "shop:config:*"。',
  },
  stopped: ['Redis Lint：已停止', '服务未运行，不会检查任何文件。点击重启。'],
  misconfigured: ({ reason }) => ['Redis Lint：配置有误', reason],
  failed: ({ reason }) => ['Redis Lint：出错', `${reason}。点击查看日志。`],
  skipped: ({ reason }) => ['Redis Lint：已跳过', `未检查此文件：${reason}。`],
  ignored: ['Redis：已忽略', 'Redis Lint 不检查此文件。'],
  serverSettings: ['Redis：服务端配置', 'Redis Lint 会检查此文件。'],
  noCalls: ['Redis：无调用', 'Redis Lint 在此文件中未识别到 Redis 调用。'],
  calls: ({ clients, callCount, uncheckedCount }) => [
    `${clients.join('、') || 'Redis'}：${callCount} 处调用${uncheckedCount > 0 ? `，${uncheckedCount} 处未检查` : ''}`,
    'Redis Lint 在此文件中识别并检查过的 Redis 调用。点击查看列表。',
  ],
  line: ({ line }) => `第 ${line} 行`,
  menu: { keys: '显示 Redis Key', check: '检查工作区', rules: '查看规则', log: '查看日志' },
};
