import { anyWord, wordsOf } from './words';

// What the name of a key or a value suggests. A guess may lower a finding or withhold a fix, and never makes one safe.

export const namesLock = anyWord(`
  lock locked locking unlock redlock mutex semaphore lease leader
  (?<!连)锁(?!屏) 互斥 租约 信号量`);
/** Entries whose exact lifetime is part of their meaning. */
export const namesTimedEntry = anyWord(`
  lock mutex lease token jwt otp nonce csrf captcha challenge verify verification reset invite invitation session sess
  ratelimit rl limit limiter throttle window cooldown attempt quota idempotency idempotent dedup dedupe seen processed
  blacklist blocklist denylist revoked heartbeat presence reservation hold
  (?<!连)锁(?!屏) 令牌 验证码 校验码 重置 邀请 会话 限流 限频 冷却 尝试 配额 幂等 去重 已处理 黑名单 心跳
  在线 预留`);
/** A session, a one-time code or a rate limit. */
const namesShortLivedThing = anyWord(`
  session sess token otp nonce csrf captcha challenge verification ratelimit ratelimiter rl throttle cooldown attempt
  会话 令牌 验证码 校验码 限流 限频 冷却`);
/** A rate is a limit where it says so, or is kept for each caller. */
export const namesShortLived = (names: string): boolean =>
  namesShortLivedThing(names) || /rate(?:[_:-]?limit|\W\0)/i.test(names);
export const namesAccessToken = (text: string): boolean => MENTIONS_TOKEN.test(text) || /api_?key/i.test(text);
export const namesCopy = anyWord('cache cached caching memo memoize memoized warm prefetch 缓存 预热');
/** What an application often keeps only in Redis, and as often copies there from a database. */
export const namesRecord = anyWord(`
  account user member customer tenant org organization owner admin profile setting preference pref config
  configuration conf option flag feature toggle enabled disabled maintenance mode balance wallet credit point score
  ledger total count tally stock inventory order invoice payment transaction subscription subscriber plan license
  licence billing cart basket wishlist favorite favourite bookmark draft note todo message comment document doc vote
  like follower booking role permission acl ban banned blocked allowlist whitelist consent unsubscribed optout webhook
  device registry mapping alias redirect short shortlink link state status progress history audit job task schedule
  last latest first next record store db fund coin gem token money cash amount reward karma xp theme locale language
  timezone avatar bio nickname email phone address contact post review rating answer reply ticket reservation paste
  账户 账号 用户 会员 客户 租户 设置 配置 开关 余额 钱包 积分 总数 库存 订单 发票 支付 交易 订阅 购物车 收藏
  草稿 消息 评论 点赞 关注 角色 权限 白名单 设备 映射 短链 状态 进度 历史 任务 记录`);
export const namesCreation = anyWord(`
  create generate register signup enroll insert init initialize setup issue allocate mark
  创建 生成 注册 新增 初始化 签发 分配 标记`);
export const namesSecret = anyWord('code secret password credential 验证码 密钥 密码 凭证');
export const namesSingleUse = anyWord(`
  otp totp 2fa mfa nonce captcha challenge ticket magic reset verify verification verifier confirm confirmation invite
  invitation once onetime ott state code token pin voucher
  验证码 校验码 动态码 授权码 兑换码 邀请码 一次性 票据 令牌 重置 确认`);
export const namesLastingEntry = anyWord('cache cached session attempt count 缓存 会话 尝试 次数 计数');
export const namesOtherData = anyWord('last latest recent job pending draft 上次 最新 最近 任务 待处理 草稿');
export const namesDetail = anyWord('id key token now date time timestamp ttl 编号 令牌 日期 时间');
export const namesRateLimit = anyWord(`
  rate ratelimit ratelimiter limit limited limiter rl throttle throttled throttler quota
  限流 限频 限速 频率 频控 配额`);
/** A run of failures is usually meant to last until a quiet spell ends it. */
export const namesStreak = anyWord('fail failed failure error strike consecutive streak 失败 错误 连续');
export const namesLimit = anyWord('limit max maximum quota threshold 上限 限额 最大 配额 阈值');
export const namesTimeLeft = anyWord('until till remaining left midnight 剩余 直到 午夜 零点');
export const namesPeriod = anyWord(`
  hour day daily week weekly month monthly year yearly \\d+[hdw]?
  小时 天 日 周 月 年`);

export const NAMES_A_PERIOD =
  /(?:^| )(?:bucket|slot|period|epoch|timestamp|now|today|date|minute|hour|day|week|month|window)(?: (?:id|key|index|start|number))?$|(?:日期|今天|时段|周期|窗口|时间戳)$/;
export const NAMES_AN_ID = /(?:^id|Id|ID|_id)$/;
export const MAY_NAME_A_TAG = /(?:tag|slot|shard|prefix|namespace|ns|scope|base|key|queue(?:name)?)s?$/i;
export const NAMES_A_PREFIX = /^[A-Z][A-Z\d_]+$|(?:[pP]refix|[nN]amespace|前缀|命名空间)$/;
export const IDENTIFIES = /^(?:\d+|_?id|key|name|slug)$|[a-z]Id$/;
/** Fields that a record has, and that no string, Buffer, Date or URL does. */
export const RECORD_FIELD = /^(?:_?id|uuid|email|slug|title|[a-z]+(?:Id|_id))$/;
export const NAMES_A_LIST = /s$|page|batch|chunk|list|group|result|data|array|列表|数组/i;
export const CHUNKS_NAME = /(?:chunks|batches|slices|批次列表)$/i;
export const COUNTS_TURNS = /attempt|retr|tries|page|batch|chunk|offset|round|重试|尝试|页|批/i;

/** Whether a name ends in a word such as `chunk` or `batch`. */
export function namesChunk(name: string): boolean {
  const last = name.split(/[^\p{L}]+|(?<=[a-z])(?=[A-Z])/u).at(-1) ?? '';
  return /^(?:chunk|batch|slice|page)$|(?:批|批次|分片|分块)$/.test(last.toLowerCase());
}

export const MENTIONS_TOKEN = /payload|decoded|claims|jwt|token|令牌|载荷/i;
export const MENTIONS_RANDOM = /random|随机/i;
export const MENTIONS_SIZE = /length|size|bytes|长度|大小|字节/i;
export const NAMES_A_PATTERN = /^(?:key)?pattern$|^(?:通配符|匹配模式)$/i;

/** A part of a key that may itself hold several segments. */
export const namesKeyPart = anyWord(
  'key prefix suffix namespace name path url pattern value scope identifier 键 前缀 后缀',
);
/** What must not show in a key's name. */
export const namesCredential = (name: string): boolean =>
  /(?:^| )(?:password|passwd|pwd|secret|(?:api|secret|private) ?key|密码|密钥)$/.test(wordsOf(name).join(' ')) &&
  !anyWord('hash hashed digest encrypted masked fingerprint has is public 哈希')(name);
/** A bag of inputs, whose fields have nothing to do with those of another bag of the same name. */
export const namesBag = anyWord(
  'this req request params query body args options opts input data payload ctx context config env job item row props',
);

/** A field by which a record can be looked up. */
export const namesIdentifier = anyWord(`
  id uuid uid email mail handle name username login nickname slug key apikey token code phone mobile sku address domain
  hash number url alias 编号 邮箱 手机 用户名`);

/** A mark that only one caller is meant to set. */
export const namesClaim = anyWord(`
  claim claimed dedup dedupe duplicate idempotency idempotent seen processed processing running progress inflight busy
  nonce once sent notified cooldown throttle debounce ratelimit rl limit reserve reserved reservation redeemed used
  去重 幂等 已处理 处理中 运行中 冷却 限流 限频 预留 已发送 已领取`);
export const namesLockout = anyWord('locked lockout login attempt 锁定 登录');
/** What there is one of in a process, or only a few. */
export const namesProcess = anyWord('server instance node worker process host shard app 实例 节点 进程');
export const NAMES_OAUTH_STATE = /(?:^|[ .])state\b/;

export const NAMES_OPTIONS = /opt(?:ion)?s?$|flags$|config$|选项/i;
