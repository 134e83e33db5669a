import type { Version } from '../workspace/versions';
import { type Absence, type ClientApi, STATE_PROPERTIES } from './dialect';

// What a version of a client lacks, of the names that other clients and versions have.
// `test/recognition/client-api.test.ts` holds these tables to the packages.

/** The commands that node-redis spells in camel case since version 4, by their names in lower case. */
export const CAMEL_CASE_METHODS = new Map(
  `pSubscribe pUnsubscribe sSubscribe sUnsubscribe sPublish bitCount bitField bitOp bitPos getBit setBit
   blMove blmPop blPop brPop brPopLPush bzmPop bzPopMax bzPopMin evalSha fCall
   decrBy incrBy incrByFloat getDel getEx getRange getSet setEx setNX setRange strLen mGet mSet mSetNX pSetEx
   expireAt expireTime pExpire pExpireAt pExpireTime pTTL renameNX randomKey
   geoAdd geoDist geoHash geoPos geoRadius geoRadiusByMember geoSearch geoSearchStore pfAdd pfCount pfMerge
   hDel hExists hExpire hExpireAt hExpireTime hGet hGetAll hIncrBy hIncrByFloat hKeys hLen hmGet hPersist hpExpire
   hpExpireAt hpExpireTime hpTTL hRandField hScan hSet hSetNX hStrLen hTTL hVals
   lIndex lInsert lLen lMove lmPop lPop lPos lPush lPushX lRange lRem lSet lTrim rPop rPopLPush rPush rPushX
   sAdd sCard sDiff sDiffStore sInter sInterCard sInterStore sIsMember sMembers smIsMember sMove sPop sRandMember
   sRem sScan sUnion sUnionStore xAck xAdd xAutoClaim xClaim xDel xLen xPending xRange xRead xReadGroup xRevRange xTrim
   zAdd zCard zCount zDiff zDiffStore zIncrBy zInter zInterCard zInterStore zLexCount zmPop zmScore zPopMax zPopMin
   zRandMember zRange zRangeByLex zRangeByScore zRangeStore zRank zRem zRemRangeByLex zRemRangeByRank zRemRangeByScore
   zRevRank zScan zScore zUnion zUnionStore bgRewriteAof bgSave dbSize flushAll flushDb lastSave`
    .split(/\s+/)
    .map((method) => [method.toLowerCase(), method]),
);

/** By their number, the commands whose arguments are written alike in every client. */
const PLAIN_ARGUMENTS = [
  'dbsize randomkey',
  'getdel strlen pttl hgetall hkeys hvals hlen llen lpop rpop smembers scard zcard xlen mget',
  'setnx getset incrby decrby pexpire expireat pexpireat hget hexists hdel lindex lpush rpush sadd srem sismember zrem zscore zrank zrevrank',
  'setex psetex hset hsetnx hincrby lrange ltrim lrem zcount zincrby zremrangebyscore zremrangebyrank',
].map((names) => names.split(' '));

/** Reads `name:own`, or `name` alone where nothing takes its place. */
function absences(table: string): Map<string, Absence> {
  const pairs = (table.match(/\S+/g) ?? []).map((entry) => entry.split(':'));
  return new Map(pairs.map(([name = '', own]) => [name, { own }]));
}

interface Names {
  /** The spellings that work for a command, the usual one first. */
  spell: (camelCase: string) => [string, ...string[]];
  methods: string;
  /** Those of `CAMEL_CASE_METHODS` that it has in no spelling, in lower case. */
  commands?: string;
  exports: string;
  properties: string;
  events?: string;
  takesScoredObjects?: boolean;
  /** Those of `PLAIN_ARGUMENTS` that it takes in another way. */
  unlike?: string[];
}

function apiOf({
  spell,
  methods,
  commands = '',
  exports,
  properties,
  events,
  takesScoredObjects = false,
  unlike,
}: Names): ClientApi {
  const [absent, absentCommands] = [absences(methods), absences(commands)];
  return {
    absentExports: absences(exports),
    absentProperties: absences(properties),
    absentEvents: events?.split(' ') ?? [],
    takesScoredObjects,
    absentMethod(name) {
      const camelCase = CAMEL_CASE_METHODS.get(name.toLowerCase());
      if (!camelCase || absent.has(name)) return absent.get(name);
      if (absentCommands.has(name.toLowerCase())) return {};
      const spellings = spell(camelCase);
      if (spellings.includes(name)) return undefined;
      const count = PLAIN_ARGUMENTS.findIndex((names) => names.includes(name.toLowerCase()));
      const isPlain = count !== -1 && !unlike?.includes(spellings[0]);
      return { own: spellings[0], isRespelling: true, plainArguments: isPlain ? count : undefined };
    },
  };
}

const SINCE_4 = {
  spell: (name) => [name, name.toUpperCase()],
  properties: 'connected:isReady ready:isReady status:isReady',
  events: 'message pmessage smessage messageBuffer pmessageBuffer message_buffer pmessage_buffer',
  takesScoredObjects: true,
} satisfies Partial<Names>;
const NOT_SINCE_4 = `hmset:hSet hmSet:hSet hMSet:hSet HMSET:hSet zrevrange:zRange zRevRange:zRange ZREVRANGE:zRange
  zrevrangebyscore:zRange zRevRangeByScore:zRange zrevrangebylex:zRange send_command:sendCommand call:sendCommand
  batch:multi pipeline:multi scanStream:scanIterator defineCommand`;
const SINCE_5 = 'createClientPool createSentinel RESP_TYPES';
const NOT_SINCE_5 = `Redis:createClient Cluster:createCluster commandOptions RedisFlushModes:REDIS_FLUSH_MODES
  SchemaFieldTypes:SCHEMA_FIELD_TYPE VectorAlgorithms:SCHEMA_VECTOR_FIELD_ALGORITHM GeoReplyWith:GEO_REPLY_WITH
  AggregateSteps:FT_AGGREGATE_STEPS AggregateGroupByReducers:FT_AGGREGATE_GROUP_BY_REDUCERS
  TimeSeriesDuplicatePolicies:TIME_SERIES_DUPLICATE_POLICIES TimeSeriesAggregationType:TIME_SERIES_AGGREGATION_TYPE`;

const NODE_REDIS_3 = apiOf({
  spell: (name) => [name.toLowerCase(), name.toUpperCase()],
  methods: `connect disconnect:end destroy:end close:quit pipeline:batch call:sendCommand scanIterator:scan
      scanStream:scan hmSet:hmset executeIsolated:duplicate defineCommand`,
  exports: `Redis:createClient Cluster createCluster commandOptions defineScript ${SINCE_5}`,
  properties: 'isOpen:connected isReady:ready status:ready',
});
const NODE_REDIS_4 = apiOf({
  ...SINCE_4,
  methods: `${NOT_SINCE_4} end:disconnect destroy:disconnect close:quit withCommandOptions withTypeMapping createPool`,
  exports: `Redis:createClient RedisClient:createClient Cluster:createCluster ${SINCE_5}`,
});
const NODE_REDIS_5 = apiOf({
  ...SINCE_4,
  methods: `${NOT_SINCE_4} end:destroy executeIsolated:createPool`,
  exports: NOT_SINCE_5,
});
const IOREDIS = apiOf({
  spell: (name) => [name.toLowerCase()],
  methods: `hmSet:hmset hMSet:hmset zRevRange:zrevrange zRevRangeByScore:zrevrangebyscore zRangeWithScores:zrange
    scanIterator:scanStream hScanIterator:hscanStream sScanIterator:sscanStream zScanIterator:zscanStream
    batch:pipeline destroy:disconnect close:quit executeIsolated:duplicate`,
  exports: 'createCluster:Cluster',
  properties: 'isOpen:status isReady:status connected:status ready:status',
});
const UPSTASH = apiOf({
  spell: (name) => [name.toLowerCase()],
  methods: `hmSet:hmset hMSet:hmset zrevrange:zrange zRevRange:zrange zrangebyscore:zrange zRangeByScore:zrange
    zrevrangebyscore:zrange zRevRangeByScore:zrange zRangeWithScores:zrange scanIterator:scan scanStream:scan batch:pipeline
    connect quit disconnect duplicate on watch defineCommand`,
  commands: `punsubscribe ssubscribe sunsubscribe spublish blmove blmpop blpop brpop brpoplpush bzmpop bzpopmax bzpopmin
    fcall expiretime pexpiretime georadius georadiusbymember rpoplpush zdiff zinter zintercard zmpop zrandmember
    zrangebylex zrangebyscore zrangestore bgrewriteaof bgsave lastsave`,
  exports: '',
  properties: STATE_PROPERTIES.join(' '),
  unlike: ['hset'],
});

const APIS = new Map<string, Record<number, ClientApi>>([
  ['redis', { 2: NODE_REDIS_3, 3: NODE_REDIS_3, 4: NODE_REDIS_4, 5: NODE_REDIS_5, 6: NODE_REDIS_5 }],
  ['ioredis', { 4: IOREDIS, 5: IOREDIS, 6: IOREDIS }],
  ['iovalkey', { 0: IOREDIS }],
  ['@upstash/redis', { 1: UPSTASH }],
]);

/** Nothing for a version that is unknown, or later than the tables. */
export function clientApi(packageName: string, version: Version | undefined): ClientApi | undefined {
  return version && APIS.get(packageName)?.[version.major];
}

const CACHE_MANAGER_4 = absences('delete:del mdel:del clear:reset has:get');
const CACHE_MANAGER_6 = absences('delete:del reset:clear has:get keys');
const KEYV = absences('del:delete reset:clear wrap');
const CACHE_APIS = new Map<string, Record<number, Map<string, Absence>>>([
  ['cache-manager', { 4: CACHE_MANAGER_4, 5: CACHE_MANAGER_4, 6: CACHE_MANAGER_6, 7: CACHE_MANAGER_6 }],
  ['keyv', { 4: KEYV, 5: KEYV }],
]);

/** The methods that a version of a cache library lacks, of those that another has. */
export function absentCacheMethods(
  packageName: string,
  version: Version | undefined,
): Map<string, Absence> | undefined {
  return version && CACHE_APIS.get(packageName)?.[version.major];
}
