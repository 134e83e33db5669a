import type { Catalogue } from '../messages';
import { commandHasFlag } from './table';

type Cost = keyof Catalogue['editor']['cost'];

const COSTS: [commands: string, cost: Cost][] = [
  ['KEYS', 'keyspace'],
  ['FLUSHALL FLUSHDB', 'flush'],
  ['SCAN HSCAN SSCAN ZSCAN', 'scan'],
  ['HGETALL HKEYS HVALS SMEMBERS', 'collection'],
  ['SUNION SDIFF SUNIONSTORE SDIFFSTORE', 'union'],
  ['SINTER SINTERSTORE SINTERCARD', 'intersection'],
  ['ZUNION ZINTER ZDIFF ZUNIONSTORE ZINTERSTORE ZDIFFSTORE', 'sortedSets'],
  ['LRANGE LINDEX LSET LINSERT LREM LPOS LTRIM', 'list'],
  [
    'ZRANGE ZREVRANGE ZRANGEBYSCORE ZREVRANGEBYSCORE ZRANGEBYLEX ZREMRANGEBYSCORE ZREMRANGEBYRANK XRANGE XREVRANGE',
    'range',
  ],
  ['ZADD ZREM ZINCRBY ZRANK ZREVRANK ZCOUNT ZPOPMIN ZPOPMAX GEOADD', 'sortedMember'],
  ['MGET MSET MSETNX EXISTS UNLINK TOUCH WATCH', 'keys'],
  ['HSET HMSET HMGET HDEL SADD SREM SMISMEMBER LPUSH RPUSH', 'elements'],
  ['DEL', 'delete'],
  ['GET GETDEL GETEX SET SETEX PSETEX SETNX INCR INCRBY DECR DECRBY RENAME EXPIRE PEXPIRE TTL PTTL', 'constant'],
  ['HGET HEXISTS HINCRBY HLEN LLEN SCARD SISMEMBER ZCARD ZSCORE PING', 'constant'],
  ['SORT SORT_RO', 'sort'],
  ['PUBLISH', 'publish'],
  ['EVAL EVALSHA FCALL', 'script'],
  ['MONITOR', 'monitor'],
];

const COST_BY_COMMAND = new Map(
  COSTS.flatMap(([commands, cost]) => commands.split(' ').map((command) => [command, cost])),
);

/** What a command costs the server. */
export function costOf(command: string): Cost {
  if (commandHasFlag(command, 'blocking')) return 'blocking';
  return COST_BY_COMMAND.get(command) ?? (commandHasFlag(command, 'fast') ? 'fast' : 'varies');
}
