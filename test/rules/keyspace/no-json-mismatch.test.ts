import { testRule } from '../../support/rule-harness';

const layers = (stored: string, take: string) => `
const put = (key: string, value: unknown) => redis.set(key, JSON.stringify(value));
const take = async (key: string) => JSON.parse((await redis.get(key))!);
export const save = (key: string, value: object) => put(key, ${stored});
export const load = async (key: string) => JSON.parse(await ${take}(key));`;

testRule('no-json-mismatch', {
  hits: {
    'two parses of what is serialised once': layers('value', '«take»'),
    'plain text': {
      code: `JSON.parse((await redis.«get»('shop:state'))!);`,
      files: {
        'writer.ts': `import type Redis from 'ioredis';\nexport const write = (redis: Redis, user: any) => redis.set('shop:state', 'none');`,
      },
    },
  },
  quiet: {
    'two parses of what is serialised twice': layers('JSON.stringify(value)', 'take'),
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
