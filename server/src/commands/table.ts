import { exists, getKeyIndexes, hasFlag } from '@ioredis/commands';
import type { Catalogue } from '../messages';

/** `none` is for a command that takes a key of any type, or no key. */
export type DataType = 'string' | 'hash' | 'list' | 'set' | 'zset' | 'stream' | 'other' | 'none';
export type KeyAccess = 'read' | 'write' | 'expire' | 'delete';

/** What commands do, with the access to their keys that each action needs. */
const ACCESS = {
  /** Gives stored values or members. */
  get: 'read',
  /** Gives the size of a collection, or 0 for a missing key. */
  count: 'read',
  scan: 'read',
  inspect: 'read',
  /** Sets a whole string, and drops any expiry that it had. */
  replace: 'write',
  increment: 'write',
  add: 'write',
  /** Writes a part of a value, which need not exist. */
  edit: 'write',
  /** Puts a result under a key. */
  store: 'write',
  /** Changes only what exists. */
  update: 'write',
  /** Removes elements and gives them. */
  take: 'write',
  /** Takes from its first key, and adds to its second. */
  move: 'write',
  remove: 'write',
  rename: 'write',
  script: 'write',
  expire: 'expire',
  persist: 'expire',
  delete: 'delete',
  flush: 'delete',
  subscribe: undefined,
  unsubscribe: undefined,
  /** Sets up, tests or ends the connection itself. */
  connect: undefined,
  other: undefined,
} as const;
export type Action = keyof typeof ACCESS;
const CREATING: Action[] = ['replace', 'increment', 'add', 'edit', 'store', 'move'];

type Cost = keyof Catalogue['editor']['cost'];

interface Details {
  cost?: Cost;
  /** The first argument that is stored, and the form that the arguments have from there on. */
  stores?: [index: number, form: 'value' | 'members' | 'fields' | 'scored' | 'entry'];
  /** What it takes any number of. It works on `keys` one by one, and on `operands` together. */
  many?: 'keys' | 'operands' | 'members';
  /** `all` is a list of the whole collection, and `range` of a part. `some` is a list only with a count. */
  reply?: 'all' | 'range' | 'some' | 'values' | 'record';
}

export interface CommandFacts extends Details {
  type: DataType;
  action: Action;
  /** Nothing for a command that touches no key. */
  access: KeyAccess | undefined;
  /** Whether it creates a missing key. With a source and a destination, that is the destination. */
  creates: boolean;
  /** The version of Redis that added it, from 4.0 on. */
  since: string | undefined;
}

const TABLE: Record<DataType, [commands: string, action: Action, details?: Details][]> = {
  string: [
    ['GET GETEX', 'get', { cost: 'constant' }],
    ['GETRANGE SUBSTR', 'get'],
    ['MGET', 'get', { cost: 'keys', many: 'keys', reply: 'values' }],
    ['STRLEN GETBIT BITCOUNT BITPOS BITFIELD_RO LCS DIGEST', 'inspect'],
    ['SET SETNX GETSET', 'replace', { cost: 'constant', stores: [1, 'value'] }],
    ['SETEX PSETEX', 'replace', { cost: 'constant', stores: [2, 'value'] }],
    ['MSET MSETNX', 'replace', { cost: 'keys', many: 'keys', stores: [0, 'fields'] }],
    ['INCR INCRBY INCRBYFLOAT DECR DECRBY', 'increment', { cost: 'constant' }],
    ['APPEND', 'edit', { stores: [1, 'value'] }],
    ['SETRANGE SETBIT BITFIELD INCREX', 'edit'],
    ['BITOP MSETEX', 'store'],
    ['GETDEL', 'take', { cost: 'constant' }],
    ['DELEX DELIFEQ', 'remove'],
  ],
  hash: [
    ['HGET', 'get', { cost: 'constant' }],
    ['HMGET', 'get', { cost: 'elements', many: 'members', reply: 'record' }],
    ['HGETALL', 'get', { cost: 'collection', reply: 'record' }],
    ['HKEYS HVALS', 'get', { cost: 'collection', reply: 'all' }],
    ['HGETEX HRANDFIELD', 'get'],
    ['HLEN', 'count', { cost: 'constant' }],
    ['HSCAN', 'scan', { cost: 'scan' }],
    ['HEXISTS HSTRLEN', 'inspect', { cost: 'constant' }],
    ['HTTL HPTTL HEXPIRETIME HPEXPIRETIME', 'inspect'],
    ['HSET HMSET', 'add', { cost: 'elements', many: 'members', stores: [1, 'fields'] }],
    ['HSETNX', 'add', { stores: [2, 'value'] }],
    ['HINCRBY HINCRBYFLOAT', 'increment', { cost: 'constant' }],
    ['HSETEX', 'edit'],
    ['HEXPIRE HPEXPIRE HEXPIREAT HPEXPIREAT HPERSIST', 'update'],
    ['HDEL', 'remove', { cost: 'elements', many: 'members' }],
    ['HGETDEL', 'take'],
  ],
  list: [
    ['LINDEX', 'get', { cost: 'list' }],
    ['LRANGE', 'get', { cost: 'list', reply: 'range' }],
    ['LLEN', 'count', { cost: 'constant' }],
    ['LPOS', 'inspect', { cost: 'list' }],
    ['LPUSH RPUSH', 'add', { cost: 'elements', many: 'members', stores: [1, 'members'] }],
    ['LPUSHX RPUSHX', 'update', { stores: [1, 'members'] }],
    ['LSET', 'update', { cost: 'list', stores: [2, 'value'] }],
    ['LINSERT', 'update', { cost: 'list', stores: [3, 'value'] }],
    ['LPOP RPOP', 'take', { reply: 'some' }],
    ['BLPOP BRPOP LMPOP BLMPOP', 'take'],
    ['LMOVE BLMOVE RPOPLPUSH BRPOPLPUSH', 'move'],
    ['LREM LTRIM', 'remove', { cost: 'list' }],
  ],
  set: [
    ['SMEMBERS', 'get', { cost: 'collection', reply: 'all' }],
    ['SUNION SDIFF', 'get', { cost: 'union', many: 'operands', reply: 'all' }],
    ['SINTER', 'get', { cost: 'intersection', many: 'operands', reply: 'all' }],
    ['SRANDMEMBER', 'get', { reply: 'some' }],
    ['SCARD', 'count', { cost: 'constant' }],
    ['SSCAN', 'scan', { cost: 'scan' }],
    ['SISMEMBER', 'inspect', { cost: 'constant' }],
    ['SMISMEMBER', 'inspect', { cost: 'elements', many: 'members' }],
    ['SINTERCARD', 'inspect', { cost: 'intersection' }],
    ['SADD', 'add', { cost: 'elements', many: 'members', stores: [1, 'members'] }],
    ['SUNIONSTORE SDIFFSTORE', 'store', { cost: 'union' }],
    ['SINTERSTORE', 'store', { cost: 'intersection' }],
    ['SPOP', 'take', { reply: 'some' }],
    ['SMOVE', 'move'],
    ['SREM', 'remove', { cost: 'elements', many: 'members' }],
  ],
  zset: [
    [
      'ZRANGE ZREVRANGE ZRANGEBYSCORE ZREVRANGEBYSCORE ZRANGEBYLEX ZREVRANGEBYLEX',
      'get',
      { cost: 'range', reply: 'range' },
    ],
    ['ZUNION ZINTER ZDIFF', 'get', { cost: 'sortedSets', reply: 'all' }],
    ['ZRANDMEMBER GEOSEARCH GEORADIUS GEORADIUS_RO GEORADIUSBYMEMBER GEORADIUSBYMEMBER_RO', 'get'],
    ['ZCARD', 'count', { cost: 'constant' }],
    ['ZCOUNT ZLEXCOUNT', 'count', { cost: 'sortedMember' }],
    ['ZSCAN', 'scan', { cost: 'scan' }],
    ['ZSCORE', 'inspect', { cost: 'constant' }],
    ['ZMSCORE', 'inspect', { many: 'members' }],
    ['ZRANK ZREVRANK', 'inspect', { cost: 'sortedMember' }],
    ['ZINTERCARD GEODIST GEOHASH GEOPOS', 'inspect'],
    ['ZADD', 'add', { cost: 'sortedMember', many: 'members', stores: [1, 'scored'] }],
    ['GEOADD', 'add', { cost: 'sortedMember' }],
    ['ZINCRBY', 'increment', { cost: 'sortedMember' }],
    ['ZUNIONSTORE ZINTERSTORE ZDIFFSTORE', 'store', { cost: 'sortedSets' }],
    ['ZRANGESTORE GEOSEARCHSTORE', 'store'],
    ['ZPOPMIN ZPOPMAX', 'take', { cost: 'sortedMember', reply: 'values' }],
    ['BZPOPMIN BZPOPMAX ZMPOP BZMPOP', 'take'],
    ['ZREM', 'remove', { cost: 'sortedMember', many: 'members' }],
    ['ZREMRANGEBYSCORE ZREMRANGEBYRANK ZREMRANGEBYLEX', 'remove', { cost: 'range' }],
  ],
  stream: [
    ['XRANGE XREVRANGE', 'get', { cost: 'range', reply: 'range' }],
    ['XREAD XREADGROUP', 'get'],
    ['XLEN', 'count'],
    ['XPENDING XINFO', 'inspect'],
    ['XADD', 'add', { stores: [2, 'entry'] }],
    ['XACK XCLAIM XAUTOCLAIM XGROUP XSETID', 'update'],
    ['XDEL', 'remove', { many: 'members' }],
    ['XTRIM XDELEX XACKDEL', 'remove'],
  ],
  other: [
    ['PFCOUNT', 'inspect', { many: 'operands' }],
    ['PFADD', 'add', { many: 'members' }],
    ['PFMERGE', 'store'],
    ['JSON.SET', 'edit', { stores: [2, 'value'] }],
    ['JSON.MSET JSON.MERGE VADD TS.CREATE TS.ADD TS.INCRBY TS.DECRBY BF.RESERVE BF.ADD BF.MADD BF.INSERT', 'edit'],
    [
      'CF.RESERVE CF.ADD CF.ADDNX CF.INSERT CF.INSERTNX CMS.INITBYDIM CMS.INITBYPROB TOPK.RESERVE TDIGEST.CREATE',
      'edit',
    ],
    ['JSON.ARRAPPEND JSON.ARRINSERT JSON.STRAPPEND JSON.NUMINCRBY JSON.NUMMULTBY JSON.TOGGLE JSON.CLEAR', 'update'],
    ['TS.MADD TS.ALTER CMS.INCRBY CMS.MERGE TOPK.ADD TOPK.INCRBY TDIGEST.ADD TDIGEST.MERGE TDIGEST.RESET', 'update'],
    ['JSON.DEL JSON.FORGET JSON.ARRPOP JSON.ARRTRIM TS.DEL CF.DEL VREM', 'remove'],
  ],
  none: [
    ['KEYS', 'inspect', { cost: 'keyspace', reply: 'all' }],
    ['SCAN', 'scan', { cost: 'scan' }],
    ['EXISTS', 'count', { cost: 'keys', many: 'keys' }],
    ['TOUCH', 'inspect', { cost: 'keys', many: 'keys' }],
    ['WATCH', 'inspect', { cost: 'keys', many: 'operands' }],
    ['TTL PTTL', 'inspect', { cost: 'constant' }],
    ['TYPE DUMP OBJECT EXPIRETIME PEXPIRETIME EVAL_RO EVALSHA_RO FCALL_RO', 'inspect'],
    ['SORT SORT_RO', 'get', { cost: 'sort' }],
    ['COPY RESTORE', 'store'],
    ['RENAME RENAMENX', 'rename', { cost: 'constant' }],
    ['MOVE MIGRATE', 'update'],
    ['EXPIRE PEXPIRE EXPIREAT PEXPIREAT', 'expire', { cost: 'constant' }],
    ['PERSIST', 'persist'],
    ['DEL', 'delete', { cost: 'delete', many: 'keys' }],
    ['UNLINK', 'delete', { cost: 'keys', many: 'keys' }],
    ['FLUSHALL FLUSHDB', 'flush', { cost: 'flush' }],
    ['EVAL EVALSHA FCALL', 'script', { cost: 'script' }],
    ['PUBLISH SPUBLISH', 'other', { cost: 'publish', stores: [1, 'value'] }],
    ['MONITOR', 'other', { cost: 'monitor' }],
    ['SUBSCRIBE PSUBSCRIBE SSUBSCRIBE', 'subscribe'],
    ['UNSUBSCRIBE PUNSUBSCRIBE SUNSUBSCRIBE', 'unsubscribe'],
    ['PING', 'connect', { cost: 'constant' }],
    ['AUTH HELLO SELECT CLIENT CONFIG UNWATCH RESET QUIT', 'connect'],
  ],
};

const SINCE = {
  '4.0': 'UNLINK MEMORY MODULE SWAPDB',
  '5.0': `ZPOPMIN ZPOPMAX BZPOPMIN BZPOPMAX XADD XRANGE XREVRANGE XREAD XREADGROUP XLEN XPENDING XINFO XACK XCLAIM XGROUP
    XSETID XDEL XTRIM REPLICAOF LOLWUT`,
  '6.0': 'ACL HELLO LPOS BITFIELD_RO',
  '6.2': `GETDEL GETEX COPY LMOVE BLMOVE SMISMEMBER HRANDFIELD ZUNION ZINTER ZDIFF ZDIFFSTORE ZMSCORE ZRANDMEMBER
    ZRANGESTORE GEOSEARCH GEOSEARCHSTORE XAUTOCLAIM RESET FAILOVER`,
  '7.0': `LCS LMPOP BLMPOP ZMPOP BZMPOP SINTERCARD ZINTERCARD EXPIRETIME PEXPIRETIME SORT_RO EVAL_RO EVALSHA_RO FCALL
    FCALL_RO FUNCTION SPUBLISH SSUBSCRIBE SUNSUBSCRIBE`,
  '7.2': 'WAITAOF',
  '7.4': 'HEXPIRE HPEXPIRE HEXPIREAT HPEXPIREAT HPERSIST HTTL HPTTL HEXPIRETIME HPEXPIRETIME',
  '8.0': 'HGETDEL HGETEX HSETEX VADD VREM VCARD VDIM VEMB VGETATTR VSETATTR VINFO VLINKS VRANDMEMBER VSIM',
  '8.2': 'XDELEX XACKDEL',
  '8.4': 'DELEX DIGEST MSETEX',
};

function described(command: string, type: DataType, action: Action, details?: Details): CommandFacts {
  const since = Object.entries(SINCE).find(([, commands]) => commands.split(/\s+/).includes(command))?.[0];
  // A string has nothing left once its value is taken.
  const access = type === 'string' && (action === 'take' || action === 'remove') ? 'delete' : ACCESS[action];
  return { ...details, type, action, access, creates: CREATING.includes(action), since };
}

const FACTS = new Map(
  (Object.keys(TABLE) as DataType[]).flatMap((type) =>
    TABLE[type].flatMap(([commands, action, details]) =>
      commands.split(' ').map((command) => [command, described(command, type, action, details)]),
    ),
  ),
);

/** What a command, in upper case, does. One that the table leaves out is judged by the flags that Redis gives it. */
export function factsOf(command: string): CommandFacts {
  const listed = FACTS.get(command);
  if (listed) return listed;
  const isKeyed = isCommand(command)
    ? getKeyIndexes(command.toLowerCase(), ['']).length > 0
    : /^(?!FT\.)\w+\./.test(command);
  if (!isKeyed) return described(command, 'none', 'other');
  return described(command, 'other', commandHasFlag(command, 'write') ? 'update' : 'inspect');
}

export function does(command: string, ...actions: Action[]): boolean {
  return actions.includes(factsOf(command).action);
}

/** Whether a command only takes data away. XACK removes an entry from those that are pending. */
export function removes(command: string): boolean {
  return does(command, 'take', 'remove', 'delete', 'flush') || command === 'XACK';
}

/** Whether a command takes its elements in twos: a name or a score, then a value. */
export function takesPairs(command: string): boolean {
  const form = factsOf(command).stores?.[1];
  return form === 'fields' || form === 'scored';
}

/** Whether a command takes any number of keys, and nothing else. */
export function takesKeyList(command: string): boolean {
  const { many, stores } = factsOf(command);
  return (many === 'keys' || many === 'operands') && !stores;
}

/** What a command costs the server. */
export function costOf(command: string): Cost {
  if (commandHasFlag(command, 'blocking')) return 'blocking';
  return factsOf(command).cost ?? (commandHasFlag(command, 'fast') ? 'fast' : 'varies');
}

export function isCommand(name: string): boolean {
  // The table is a plain object, so it would also answer to `constructor`.
  return !(name.toLowerCase() in Object.prototype) && exists(name.toLowerCase());
}

/** Whether Redis gives the command a flag such as `write`, `readonly`, `blocking` or `movablekeys`. */
export function commandHasFlag(command: string, flag: string): boolean {
  return isCommand(command) && hasFlag(command.toLowerCase(), flag);
}

export function commandsWhere(test: (facts: CommandFacts) => boolean): Set<string> {
  return new Set([...FACTS].flatMap(([command, facts]) => (test(facts) ? [command] : [])));
}

/** The reads that can store their result: its type, and the destination's index in a method such as `sortStore`. */
export const MAY_STORE: Record<string, { type: DataType; position: number }> = {
  SORT: { type: 'list', position: 1 },
  GEORADIUS: { type: 'zset', position: 4 },
  GEORADIUSBYMEMBER: { type: 'zset', position: 4 },
};

export const STRING_WRITES = commandsWhere(({ action }) => action === 'replace');
export const COUNTER_WRITES = commandsWhere(({ type, action }) => type === 'string' && action === 'increment');
/** Without XADD, since a stream is trimmed and not expired. */
export const COLLECTION_WRITES = commandsWhere(
  ({ type, action }) => type !== 'string' && type !== 'stream' && (action === 'add' || action === 'increment'),
);
export const EXPIRES = commandsWhere(({ action }) => action === 'expire');
export const DELETES = commandsWhere(({ action }) => action === 'delete');
export const SCANS = commandsWhere(({ action }) => action === 'scan');
