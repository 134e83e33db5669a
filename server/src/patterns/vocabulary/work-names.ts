import { anyWord, wordsOf } from './words';

// What the name of a function suggests that it does, or when it runs.

export const namesSharing = anyWord(`
  single.?flight in.?flight dedupe dedup deduplicate coalesce memoize memoized exclusive acquire dataloader
  去重 合并请求 独占`);
export const namesDatabase = anyWord(`
  db database repo repository model dao prisma knex trx tx em
  数据库 仓储 模型`);
export const namesTaking = anyWord('acquire lock obtain 加锁 上锁 抢锁 获取锁');
export const namesRelease = anyWord('release unlock 释放 解锁');
export const namesOverride = anyWord('force forced break steal admin stale reset 强制 管理员 重置');
export const namesCaching = anyWord('cache negative tombstone remember 缓存 空值');
export const namesConsuming = anyWord(`
  consume redeem take pop claim getdel otp nonce captcha verify reset.password
  消费 核销 兑换 领取 验证 校验 重置密码`);
/** Deleting twice does no harm there. */
export const namesRemoval = anyWord(`
  logout signout out revoke delete remove invalidate clear destroy evict purge cleanup cancel release disconnect close
  登出 退出 注销 撤销 删除 移除 清除 清理 失效 取消 释放 关闭`);
export const namesSuccess = anyWord(`
  valid ok match matched equal compare verify verified correct
  有效 匹配 正确 通过`);

/** Awaited work that only takes in, or transforms, what a user has sent. */
export const namesInput = anyWord(`
  req request body form parse validate sanitize normalize hash encrypt sign prompt redis
  请求 表单 解析 校验 加密 签名`);

const READING_VERB =
  /^(?:get|find|fetch|load|read|query|select|list|search|lookup|retrieve|count|aggregate|compute|calculate|render)$|^(?:获取|查询|查找|加载|读取)/;
const makesAnew = anyWord('or and next new random unique fresh uuid signed presigned 或 并 随机');

/** Whether a function is named for reading and for nothing more: `findUser` and `slowQuery`, but not `findOrCreate`. */
export function namesReading(name: string): boolean {
  const [first = '', ...others] = wordsOf(name);
  const isFinder = /^find(?:Unique|First|One)(?:OrThrow|OrFail)?$|^findAndCount/.test(name);
  return isFinder || ((READING_VERB.test(first) || /^(?:query|lookup)$/.test(others.at(-1) ?? '')) && !makesAnew(name));
}

/** A call that only writes to a log or a metric. */
export const REPORTS = /^(?:this\.|req\.)?(?:console|log|logger|debug|metrics|statsd)\b/i;

export const ASSERTS = /assert|invariant|ensure|require|validate|check|guard|authori[sz]e|verify|断言|校验|检查|验证/i;
export const NEVER_RETURNS = /^(?:notFound|redirect|forbidden|unauthorized|throw\w*|abort|exit|fail|error|抛出.*)$/;
export const LOGGER = /^(?:console|log)/i;
export const NAMED_FOR_EXPIRY =
  /^(?:p?expire(?:At|Key|In)?|(?:set|apply|add|refresh|renew|extend|update)\w*(?:Ttl|TTL|Expir\w+))$/;
export const CHUNK_HELPER =
  /chunk|^(?:batch(?:ed|ify)?|partition|paginate|splitEvery|cluster)$|batches|groupsOf|分批|分块/i;
export const PAUSES = /^(?:sleep|delay|wait|pause|backoff|setTimeout|等待|延时|休眠)(?:Ms|For|Async)?$/i;
export const RETRY_HELPER = /^(?:p|async|promise|with)?retry(?:async|withbackoff)?$|^backoff$|重试$/i;
export const OPENS = /connect|open|init|start|setup|create|build|reset|load$|config|连接|初始化|创建/i;
export const THROWS_WHEN_MISSING = /(?:^orFail|OrFail|OrThrow)$/;
export const MAKES_UNIQUE = /random|uuid|nanoid|ulid|cuid|\bv4\(|Date\.now/i;

export const START_UP_NAME = /^(?:main|run|default|constructor|up|down|useFactory|on(?:Module|Application)\w+)$/;
export const START_UP_VERB = /^(?:boot|set[uU]p$|tear[dD]own|migrat|seed|warm|preload|shutdown|初始化|启动|迁移|预热)/;
const PART_OF_APP = String.raw`\w*(?:App|Server|Worker|Redis|Cache|Client|Connection|Route|Plugin|Queue|Service|Module|Db|Database|Config|Script)`;
/** `startServer` and `waitForRedis` run once, and `startSession` and `waitForReply` for every user. */
export const START_UP_TASK = new RegExp(
  `^(?:init(?:iali[sz]e)?|start(?:[uU]p)?|set[uU]p|connect|register|configure)(?:$|${PART_OF_APP})|^waitFor(?:Ready|${PART_OF_APP})`,
);
export const ONE_OFF_WORK =
  /^_?(?:run|do)?(?:[mM]igrat(?:e|ion)|[bB]ackfill|[sS]eed)(?![a-z])|[a-z]Migration$|迁移|回填/;
export const HANDLER_NAME = /^(?:GET|POST|PUT|PATCH|DELETE|HEAD|handler|middleware|getServerSideProps)$/;

export const DEDICATES = /dedicated|isolated|watch|transaction|block|subscri|专用|事务|阻塞|订阅/i;
export const LOADS = /find|select|query|get|load|查询|查找|获取|加载/i;
export const GROUPS_BY_SLOT = /(?:by|per|key|calculate|same)_?slot|(?:by|per)_?(?:node|shard)|按(?:槽|节点|分片)/i;

export const namesLegacy = anyWord('legacy migrate migration old deprecated compat 迁移 旧');
export const RELOADS = /load|eval|script|lua|retry|^(?:delete|clear)$|加载|重试/i;
export const namesOperator = anyWord(
  'admin administrator root ops operator dba superuser replica replication sentinel 管理员 运维',
);

export const ASKS_FOR_CLUSTER = /cluster|集群|instanceof \w*Redis\b/i;
