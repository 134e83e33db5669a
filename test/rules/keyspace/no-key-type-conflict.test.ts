import { testRule } from '../../support/rule-harness';

testRule('no-key-type-conflict', {
  hits: {
    'GET of a JSON document': {
      clients: ['redis5'],
      code: `await redis.json.set('shop:user', '$', {});\nawait redis.«get»('shop:user');`,
      message: /JSON document/,
    },
    'a hash that is read as a string': {
      code: `await redis.«get»('shop:user');`,
      files: {
        'writer.ts': `import type Redis from 'ioredis';\nexport const write = (redis: Redis, user: any) => redis.hset('shop:user', 'a', 1);`,
      },
    },
  },
  quiet: {
    'a plain set in ZINTER': `await redis.sadd('shop:stock', 'a');\nawait redis.zinter(2, 'shop:sales', 'shop:stock');`,
    'one type': {
      code: `await redis.hget('shop:user', 'a');`,
      files: {
        'writer.ts': `import type Redis from 'ioredis';\nexport const write = (redis: Redis, user: any) => redis.hset('shop:user', 'a', 1);`,
      },
    },
    'a command for any type': {
      code: `await redis.del('shop:user');`,
      files: {
        'writer.ts': `import type Redis from 'ioredis';\nexport const write = (redis: Redis, user: any) => redis.hset('shop:user', 'a', 1);`,
      },
    },
  },
});
