import type { en } from '../en';
import { quoted } from '../wording';
import { duration } from './duration';

export const keyspace: typeof en.keyspace = {
  lifetime: ({ expiry, ttlSeconds }) => {
    const ttl = ttlSeconds.length > 0 ? `TTL ${ttlSeconds.map(duration).join('或 ')}` : undefined;
    if (expiry === 'never') return '永不过期';
    if (expiry === 'unknown') return ttl ? `已知的写入为 ${ttl}` : '是否过期未知';
    return expiry === 'always' ? (ttl ?? 'TTL 在运行时确定') : `仅部分写入有 ${ttl ?? 'TTL'}`;
  },
  useCounts: (counts) =>
    `${counts.write} 处写入，${counts.read} 处读取${counts.delete > 0 ? `，${counts.delete} 处删除` : ''}`,
  neverRead: '从未被读取',
  writtenBy: ({ library }) => `由 ${library} 写入`,
  mayBeShared: ({ services }) => `可能与 ${services.join('、')} 中另一个客户端的 key 相同`,
  summary: ({ keys, unknown }) =>
    `共 ${keys} 个 key。${unknown > 0 ? `另有 ${unknown} 处使用的 key 无法从源码确定。` : ''}`,
  registryTitle: 'Redis key 清单',
  registryNote: '由 `redis-lint keys --format markdown` 生成。',
  registryColumns: ['Key', '类型', '过期', '写入位置', '读取位置', '删除位置'],
  heading: ({ key }) => `Redis key ${key}`,
  notMigrated: '已存储的 key 不会迁移：旧名称下的数据将无法再被读到。',
  noKeyHere: '这里没有已知的 Redis key。请把光标放在 key 上，或放在生成它的调用上。',
  cannotRename: {
    parts: () => '只能修改固定文本。请保留每个 <变量>，并至少保留一个单词。',
    characters: () => '新名称不能含有空格、引号、$、反斜杠或通配符。',
    taken: ({ place }) => `已有另一个 key 使用这个名称，见 ${place}。`,
    overlap: ({ place }) => `${place} 处的 key 无法完整确定，可能就是这个 key，它会继续使用旧名称。`,
    unwritable: ({ place }) => `${place} 处无法改写：它的文本是计算出来的，或它的匹配模式还会匹配其他 key。`,
    shared: ({ place }) => `这段文本来自不只属于这个 key 的常量或前缀，见 ${place}。`,
    unknown: ({ place }) =>
      `${place} 无法检查，其中可能用到这个 key。请修复它，如果是打包产物，可加入 redis-lint.json 的 "ignore"。`,
    otherRedis: ({ place }) => `${place} 处也使用这个 key，但无法确定它的客户端是否连接同一个 Redis。请手动重命名。`,
    mentioned: ({ place }) => `这个 key 的文本也出现在 ${place}，重命名无法修改那里。请先修改该处，或手动重命名。`,
    escapes: ({ place }) => `这个 key 会传到 ${place}，那里可能依赖它的长度或写法，重命名可能会破坏那段代码。`,
  },
  usedHere: ({ command, key }) => (key ? `对 ${quoted(key)} 的 ${command}。` : `${command}。`),
  unwritten: ({ key }) =>
    `工作区里没有代码写入 ${quoted(key)}，这次读取什么也得不到。请改正 key；如果由其他服务写入，请加入 externalKeys。`,
  misspelt: ({ key, written }) =>
    `工作区里没有代码写入 ${quoted(key)}，这次读取什么也得不到。是不是想写 ${quoted(written)}？`,
  keyIsExternal: ({ pattern }) => `由其他服务写入：把 ${quoted(pattern)} 加入 externalKeys`,
  typeConflict: ({ key, command, type, other }) =>
    `${command} 把 ${quoted(key)} 当作 ${type}，但别处它是 ${other}，其中一方会报 WRONGTYPE 或覆盖另一方。请各用各的 key。`,
  notAlwaysJson: '返回值总会被解析，但写入方只序列化部分值，存入的字符串会在这里抛错或变成别的类型。请序列化所有值。',
  neverJson:
    '返回值会被解析，但有写入方在这个 key 下存的是纯文本，JSON.parse 会抛错。请在写入时序列化，或不要在这里解析。',
  parsedHere: '它在这里被读取并解析。',
  parsedTwice: '这个值在传到这里之前已经解析过，JSON.parse 会因收到对象而抛错。请去掉这次解析。',
  collision: ({ key, field, other }) =>
    `${quoted(key)} 在这里由 ${quoted(field)} 填充，在别处由 ${quoted(other)} 填充，一个字段的值可能命中另一个字段的记录。请给每个字段单独的前缀。`,
  secret: ({ name }) =>
    `key 名会出现在 SCAN、MONITOR、慢日志和备份里，这个 key 会泄露 ${quoted(name)}。请改用它的哈希值。`,
};
