import { testRule } from '../../support/rule-harness';

testRule('require-unsubscribe', {
  hits: {
    'a channel for each request': 'export const GET = (req: any) => redis.«subscribe»(`a:${req.id}`);',
    'an ending of another channel': `export const watch = (orderId: string) => redis.«subscribe»(\`order:\${orderId}\`);\nexport const stop = () => redis.unsubscribe('news');`,
  },
  quiet: {
    'an ending of a channel that may be this one': `export const watch = (orderId: string) => redis.subscribe(\`order:\${orderId}\`);\nexport const stop = (name: string) => [redis.unsubscribe('news'), redis.unsubscribe(name)];`,
    unsubscribeLazy: `import type { GlideClient } from '@valkey/valkey-glide';\ndeclare const redis: GlideClient;\napp.get('/', async (req, res) => {\n  await redis.subscribe([req.params.id], 1000);\n  res.on('close', () => redis.unsubscribeLazy([req.params.id]));\n});`,
    'an unsubscribe in another file': {
      code: 'export const GET = (req: any) => redis.subscribe(`a:${req.id}`);',
      files: {
        'end.ts': `import type Redis from 'ioredis';\nexport const end = (redis: Redis, name: string) => redis.unsubscribe(name);`,
      },
    },
    'start-up': `await redis.subscribe('news');`,
  },
});
