import { testRule } from '../../support/rule-harness';

testRule('no-unwritten-key', {
  hits: {
    'a slip': {
      code: `await redis.get(«'shop:apikey'»);`,
      files: {
        'writer.ts': `import type Redis from 'ioredis';\nexport const write = (redis: Redis, user: any) => redis.set('shop:api_key', 1);`,
      },
      severity: 'warning',
      message: /Did you mean "shop:api_key"/,
    },
    'another key': {
      code: `await redis.get(«'shop:limit'»);`,
      files: {
        'writer.ts': `import type Redis from 'ioredis';\nexport const write = (redis: Redis, user: any) => redis.set('shop:api_key', 1);`,
      },
      severity: 'info',
    },
  },
  quiet: {
    'what SORT stores': `await redis.sadd('shop:ids', 1);\nawait redis.sort('shop:ids', 'STORE', 'shop:top');\nawait redis.lrange('shop:top', 0, 9);`,
    'what sortStore and zAddIncr write': {
      clients: ['redis5'],
      code: `await redis.zAddIncr('shop:ids', { score: 1, value: 'a' });\nawait redis.sortStore('shop:ids', 'shop:top');\nawait redis.lRange('shop:top', 0, 9);`,
    },
    'a written key': {
      code: `await redis.get('shop:api_key');`,
      files: {
        'writer.ts': `import type Redis from 'ioredis';\nexport const write = (redis: Redis, user: any) => redis.set('shop:api_key', 1);`,
      },
    },
    'a workspace that writes nothing': `await redis.get('shop:limit');`,
    'a declared key': {
      code: `await redis.get('shop:limit');`,
      files: {
        'writer.ts': `import type Redis from 'ioredis';\nexport const write = (redis: Redis, user: any) => redis.set('shop:api_key', 1);`,
      },
      config: { externalKeys: ['shop:li*'] },
    },
    'a write of any key': {
      code: `await redis.get('shop:limit');`,
      files: {
        'writer.ts': `import type Redis from 'ioredis';\nexport const write = (redis: Redis, user: any) => redis.set(user.key, 1);`,
      },
    },
  },
});
