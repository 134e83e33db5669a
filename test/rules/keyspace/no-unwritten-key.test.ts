import { testRule } from '../../support/rule-harness';

const writing = (key: string) => ({
  'writer.ts': `import type Redis from 'ioredis';\nexport const write = (redis: Redis, id: string) => redis.set(${key}, 1);`,
});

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
    'a letter that a short word lacks': {
      code: `export const read = (id: string) => redis.get(«\`logn:\${id}\`»);`,
      files: writing('`login:${id}`'),
      severity: 'warning',
    },
    'a slip before a segment that the writer leaves open': {
      code: `await redis.get(«'registy:proxy'»);`,
      files: writing('`registry:${id}`'),
      severity: 'warning',
    },
    'a slip in a function, and not at its callers': {
      code: `const read = ({ id }: { id: string }) => redis.get(«\`shop:clik:\${id}\`»);\nexport const one = (id: string) => read({ id });`,
      files: writing('`shop:click:${id}`'),
      severity: 'warning',
    },
  },
  quiet: {
    'a segment that the writer leaves open': {
      code: `await redis.get('registry:proxy');`,
      files: writing('`registry:${id}`'),
    },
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
