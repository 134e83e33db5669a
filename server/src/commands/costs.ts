import { commandHasFlag } from './table';

const COSTS: [commands: string, cost: string][] = [
  ['KEYS', 'O(N) in all the keys of the database, in one blocking step'],
  ['FLUSHALL FLUSHDB', 'O(N) in all the keys; it blocks unless it is ASYNC'],
  ['SCAN HSCAN SSCAN ZSCAN', 'O(1) for a step, and O(N) for a whole iteration'],
  ['HGETALL HKEYS HVALS SMEMBERS', 'O(N) in the size of the collection'],
  ['SUNION SDIFF SUNIONSTORE SDIFFSTORE', 'O(N) in the members of all the sets'],
  ['SINTER SINTERSTORE SINTERCARD', 'O(N × M): the smallest set, times the number of sets'],
  ['ZUNION ZINTER ZDIFF ZUNIONSTORE ZINTERSTORE ZDIFFSTORE', 'O(N log N) in the members of the sets'],
  ['LRANGE LINDEX LSET LINSERT LREM LPOS LTRIM', 'O(N) in the elements that it passes, returns or removes'],
  [
    'ZRANGE ZREVRANGE ZRANGEBYSCORE ZREVRANGEBYSCORE ZRANGEBYLEX ZREMRANGEBYSCORE ZREMRANGEBYRANK XRANGE XREVRANGE',
    'O(log N + M), for M elements in the range',
  ],
  ['ZADD ZREM ZINCRBY ZRANK ZREVRANK ZCOUNT ZPOPMIN ZPOPMAX GEOADD', 'O(log N) for each member'],
  ['MGET MSET MSETNX EXISTS UNLINK TOUCH WATCH', 'O(N) in the keys that are passed'],
  ['HSET HMSET HMGET HDEL SADD SREM SMISMEMBER LPUSH RPUSH', 'O(1) for each element that is passed'],
  ['DEL', 'O(1) for a string, and O(N) in the size of a collection; UNLINK frees it in the background'],
  ['GET GETDEL GETEX SET SETEX PSETEX SETNX INCR INCRBY DECR DECRBY RENAME EXPIRE PEXPIRE TTL PTTL', 'O(1)'],
  ['HGET HEXISTS HINCRBY HLEN LLEN SCARD SISMEMBER ZCARD ZSCORE PING', 'O(1)'],
  ['SORT SORT_RO', 'O(N log N) in the elements'],
  ['PUBLISH', 'O(N) in the subscribers and the subscribed patterns'],
  ['EVAL EVALSHA FCALL', 'that of the script, during which the server does nothing else'],
  ['MONITOR', 'a copy of every command that the server runs'],
];

const COST_BY_COMMAND = new Map(
  COSTS.flatMap(([commands, cost]) => commands.split(' ').map((command) => [command, cost])),
);

/** What a command costs the server. */
export function costOf(command: string): string {
  if (commandHasFlag(command, 'blocking')) return 'it may hold its connection until there is data';
  return (
    COST_BY_COMMAND.get(command) ?? (commandHasFlag(command, 'fast') ? 'O(1) or O(log N)' : 'it depends on the data')
  );
}
