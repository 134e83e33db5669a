import { testRule } from '../../support/rule-harness';

testRule('no-timestamp-member', {
  hits: {
    'the clock': {
      code: `export async function hit() {\n  const now = Date.now();\n  await redis.«zadd»('a:b', now, now);\n  return redis.zcard('a:b');\n}`,
      fixed: 'Math.random()',
    },
    'a script': `await redis.eval("redis.call(«'ZADD'», KEYS[1], ARGV[1], ARGV[1]) return redis.call('ZCARD', KEYS[1])", 1, 'a:b', Date.now());`,
    "Moment's Unix time, in a set that another file counts": {
      code: `declare const moment: any;\nawait redis.«zadd»('a:b', 1, moment.utc().format('X'));`,
      files: {
        'count.ts': `import type Redis from 'ioredis';\nexport const count = (redis: Redis) => redis.zcard('a:b');`,
      },
      fixed: 'Math.random()',
    },
  },
  quiet: {
    'a day': `declare const moment: any;\nawait redis.zadd('a:b', 1, moment().format('YYYY-MM-DD'));\nawait redis.zcard('a:b');`,
    'a set that is not counted': `await redis.zadd('a:b', Date.now(), Date.now());`,
    'a unique member': `await redis.zadd('a:b', Date.now(), crypto.randomUUID());\nawait redis.zcard('a:b');`,
  },
});
