import { UPSTASH } from '../../support/clients';
import { testRule } from '../../support/rule-harness';

testRule('no-string-arithmetic', {
  hits: {
    'the reply of INCRBYFLOAT': {
      code: `const spent = await redis.incrbyfloat('shop:spent', 1.5);\nexport const next = «spent» + 1;`,
      fixed: 'Number(spent) + 1',
    },
    'a reply with a fallback': {
      code: `export const next = async () => «((await redis.get('a:b')) ?? 0)» + 1;`,
      fixed: `Number((await redis.get('a:b')) ?? 0) + 1`,
    },
  },
  quiet: {
    'a score that Bun pops': `import { redis } from 'bun';\nconst [, score] = await redis.zpopmin('shop:queue');\nexport const next = score + 1;`,
    'INCRBYFLOAT on GLIDE': `import type { GlideClient } from '@valkey/valkey-glide';\nexport const add = async (redis: GlideClient) => (await redis.incrByFloat('shop:spent', 1.5)) + 1;`,
    'a converted reply': `export const next = async () => Number(await redis.get('a:b')) + 1;`,
    text: `export const next = async () => (await redis.get('a:b')) + '!';`,
    'a client that parses': {
      clients: UPSTASH,
      code: `export const next = async () => ((await redis.get<number>('a:b')) ?? 0) + 1;`,
    },
  },
});
