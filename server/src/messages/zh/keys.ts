import type { en } from '../en';
import type { ScatteredKeys } from '../en/keys';
import { quoted } from '../wording';

function named(keys: ScatteredKeys): string {
  if ('pair' in keys) return keys.pair.map(quoted).join(' 和 ');
  return 'shape' in keys ? `形如 ${quoted(keys.shape)} 的 key` : `匹配 ${quoted(keys.pattern)} 的 key`;
}

const CHARACTERS = { quote: '引号', lineBreak: '换行符', control: '控制字符', space: '空格' };

export const keys: typeof en.keys = {
  fewSegments: ({ key, wanted }) =>
    `key ${quoted(key)} 不足 ${wanted} 段，可能与其他业务的 key 冲突。请按 应用:业务:id 命名。`,
  renameWithBuilder: ({ key }) =>
    `插入 key 构造函数并改名为 ${quoted(key)}（已存储的 key 会变；其他文件和匹配模式不会更新）`,
  longKey: ({ bytes, limit }) =>
    `这个 key 至少有 ${bytes} 字节，超过了 ${limit} 的上限，既占内存，每次请求也都要传输。请缩短各段。`,
  serialisedKey: '用序列化的对象做 key，长度不可控，还会随属性顺序变化。请用能标识它的字段，或这些字段的哈希。',
  crossSlotCommand: ({ keys, command }) =>
    `${named(keys)} 不在同一个槽，集群会拒绝这条 ${command}。请使用相同的 {hash tag}，或每个 key 单独发一条命令。`,
  crossSlotTransaction: ({ keys }) =>
    `${named(keys)} 不在同一个槽，集群会拒绝这个事务。请使用相同的 {hash tag}，或每个 key 单独发一条命令。`,
  crossSlotPipeline: ({ keys }) =>
    `${named(keys)} 不在同一个槽，除非恰好在同一节点，否则这个 pipeline 会失败。请使用相同的 {hash tag}，或用 Promise.all 发送。`,
  multiKeyTransaction: ({ keys }) =>
    `${named(keys)} 没有相同的 hash tag，这个事务在集群上会失败。请使用相同的 {tag}，或分开发送。`,
  specialCharacter: ({ key, character }) =>
    `key ${quoted(key)} 含有${CHARACTERS[character]}，会给 redis-cli、脚本和日志带来麻烦。请只用字母、数字、冒号和连字符。`,
  replaceSpecialCharacters: '替换特殊字符（已存储的 key 会变；其他文件和匹配模式不会更新）',
  undefinedPart: ({ code, isArgument }) =>
    `${quoted(code)} ${isArgument ? '的某个参数' : ''}可能是 undefined，这些调用会共用同一个 key，读到彼此的数据。请先检查，或给它默认值。`,
  wildcardKey: ({ command, key, deletes }) =>
    `${command} 会把 ${quoted(key)} 当作完整的名称而不是匹配模式，什么也${deletes ? '删不掉' : '查不到'}。请先用 SCAN 找出这些 key。`,
  scanAndUnlink: '扫描并 UNLINK 所有匹配的 key',
  inlineKey: '就地拼接的 key 容易和别处的写法不一致，导致读不到数据。请统一用一个具名函数构造。',
  useKeyModule: ({ name, module, files }) =>
    `把 key 构造函数 ${name} 放进 ${quoted(module)}，并在 ${files} 个文件中使用`,
  insertBuilder: ({ name, isNew }) => `插入 key 构造函数 ${name}${isNew ? '' : '（已存在）'}`,
};
