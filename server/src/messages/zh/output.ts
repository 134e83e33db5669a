import type { en } from '../en';

export const output: typeof en.output = {
  severities: { error: '错误', warning: '警告', info: '信息', hint: '提示' },
  fix: ({ title, safe, editorOnly }) => `修复${editorOnly ? '（仅限编辑器）' : safe ? '' : '（不安全）'}：${title}`,
  summary: ({ files, calls, tally, isNew }) => {
    const noun = isNew ? '新问题' : '问题';
    const total = tally.reduce((sum, [, amount]) => sum + amount, 0);
    const kinds = tally.map(
      ([severity, amount]) => `${amount} ${severity === 'info' ? '条' : '个'}${output.severities[severity]}`,
    );
    return `${files} 个文件，${calls} 处 Redis 调用，${total === 0 ? `没有${noun}` : `${total} 个${noun}（${kinds.join('，')}）`}。`;
  },
  noCalls: '未识别到 Redis 调用。如果这些文件用到了 Redis，请查阅手册中支持的客户端（docs/clients.md）。',
  uncheckedCalls: (count) => `有 ${count} 处调用看起来是 Redis，但无法检查，见 unchecked-call。`,
  fixesApplied: (count) => `已应用 ${count} 处修复。`,
  gotTtl: ({ isPreview }) => `以下 key ${isPreview ? '将被' : '已被'}加上 TTL，请确认其中没有数据的唯一副本：`,
  fixable: (count) => `${count} 个问题可以用 --fix 安全修复。`,
  inBaseline: ({ count, file }) => `${count} 个问题已记录在基线 ${file} 中。`,
  hiddenHints: (count) => `${count} 个提示未显示，见 --hints。`,
  wouldFix: ({ fixes, files }) => (files === 0 ? '没有需要修复的内容。' : `${fixes} 处修复将改动 ${files} 个文件。`),
  callsListed: ({ calls, files }) => `${files} 个文件中共有 ${calls} 处 Redis 调用。`,
  notFixed: ({ file, reason }) => `${file}：未修复：${reason}`,
  note: ({ file, reason }) => `${file}：注意：${reason}`,
  writeFailed: ({ reason }) => `无法写入标准输出（${reason}）`,
  cancelled: '请求已取消。',
  notInitialized: '服务尚未初始化。',
  shutDown: '服务已关闭。',
  skipped: ({ file, reason }) => `${file}：已跳过：${reason}`,
  notChecked: ({ reason }) => `未检查此文件：${reason}。`,
  failedHere: ({ rule, cause }) => `${rule ? `规则 ${rule} ` : '分析'}在此文件上出错，可能遗漏问题（${cause}）。`,
  failed: ({ file, rule }) => `${rule ? `规则 ${rule} ` : '分析'}在 ${file} 上出错`,
};
