import { testRule } from '../../support/rule-harness';

testRule('no-key-type-conflict', {
  hits: {
    'a hash that is read as a string': {
      code: `await redis.«get»('shop:user');`,
      files: {
        'writer.ts': `import type Redis from 'ioredis';\nexport const write = (redis: Redis, user: any) => redis.hset('shop:user', 'a', 1);`,
      },
    },
  },
  quiet: {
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
