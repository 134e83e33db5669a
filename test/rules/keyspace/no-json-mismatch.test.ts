import { testRule } from '../../support/rule-harness';

testRule('no-json-mismatch', {
  hits: {
    'plain text': {
      code: `JSON.parse((await redis.«get»('shop:state'))!);`,
      files: {
        'writer.ts': `import type Redis from 'ioredis';\nexport const write = (redis: Redis, user: any) => redis.set('shop:state', 'none');`,
      },
    },
  },
  quiet: {
    'a marker that is looked for first': {
      code: `const hit = await redis.get('shop:state');\nif (hit && hit !== 'none') JSON.parse(hit);`,
      files: {
        'writer.ts': `import type Redis from 'ioredis';\nexport const write = (redis: Redis, user: any) => redis.set('shop:state', 'none');`,
      },
    },
    JSON: {
      code: `JSON.parse((await redis.get('shop:state'))!);`,
      files: {
        'writer.ts': `import type Redis from 'ioredis';\nexport const write = (redis: Redis, user: any) => redis.set('shop:state', JSON.stringify(user));`,
      },
    },
  },
});
