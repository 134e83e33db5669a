import { testRule } from '../../support/rule-harness';

testRule('require-unsubscribe', {
  hits: { 'a channel for each request': 'export const GET = (req: any) => redis.«subscribe»(`a:${req.id}`);' },
  quiet: {
    'an unsubscribe in another file': {
      code: 'export const GET = (req: any) => redis.subscribe(`a:${req.id}`);',
      files: {
        'end.ts': `import type Redis from 'ioredis';\nexport const end = (redis: Redis, name: string) => redis.unsubscribe(name);`,
      },
    },
    'start-up': `await redis.subscribe('news');`,
  },
});
