import { MODERN } from '../../support/clients';
import { testRule } from '../../support/rule-harness';

testRule('key-format', {
  hits: {
    'a key with no colon': {
      clients: MODERN,
      code: 'export const read = (id: string) => redis.get(«`user_${id}`»);',
      fixed: 'return `shop:user:${id}`;',
      title: /^Insert key builder.*stored keys change; other files and patterns are not updated/,
      safe: false,
      severity: 'info',
    },
    'every use': {
      code: "export const read = (id: string) => redis.get(«`user-${id}`»);\nexport const drop = (id: string) => redis.del(«'user-' + id»);",
      fixed: 'redis.get(userKey(id));\nexport const drop = (id: string) => redis.del(userKey(id));',
    },
    'a fixed key': { config: { app: 'till' }, code: `await redis.get(«'banner'»);`, fixed: `return 'till:banner';` },
    'two segments under strict': {
      config: { preset: 'strict' },
      file: 'promotions.ts',
      code: `await redis.get(«'shop:banner'»);`,
      fixed: `return 'shop:promotions:banner';`,
      severity: 'warning',
    },
    'a hash tag': {
      code: 'export const read = (id: string) => redis.get(«`cart{${id}}lines`»);',
      fixed: 'return `shop:cart:{${id}}:lines`;',
    },
    'another script': {
      code: 'export const read = (id: string) => redis.get(«`用户_${id}`»);',
      fixed: 'function 用户Key(id: string): string {\n  return `shop:用户:${id}`;',
    },
    'a key from another file, with no fix': {
      files: { 'keys.ts': `export const BANNER = 'banner';` },
      code: `import Redis from 'ioredis';\nimport { BANNER } from './keys';\nawait new Redis().get(«BANNER»);`,
    },
    'a shape that a helper makes too, with no fix':
      'const userKey = (id: string) => `user-${id}`;\nredis.get(«`user-${process.pid}`»);\nredis.del(«userKey(process.title)»);',
    'an enum member, with no fix': `enum Keys { Banner = «'banner'» }\nawait redis.get(Keys.Banner);`,
    'keys made by map': {
      code: 'export const read = (ids: string[]) => redis.mget(ids.map((id) => «`user_${id}`»));',
      fixed: 'ids.map((id) => userKey(id))',
    },
    'no rename while a list gets the shape from a builder':
      'const key = (id: string) => `user_${id}`;\nexport const read = (id: string) => redis.get(«`user_${id}`»);\nexport const drop = (ids: string[]) => redis.del(«ids.map(key)»);',
  },
  quiet: {
    'two segments': `await redis.get('shop:banner');`,
    'a variable part as a segment': 'export const read = (id: string) => redis.get(`user:${id}`);',
    'another script': `await redis.get('商店:横幅');`,
    'an unknown start': 'export const read = (prefix: string) => redis.get(`${prefix}banner`);',
    'an unknown key': `export const read = (key: string) => redis.get(key);`,
    'a client prefix': `import Redis from 'ioredis';\nawait new Redis({ keyPrefix: 'shop:' }).get('banner');`,
    'an unknown client prefix': `import Redis from 'ioredis';\nawait new Redis({ keyPrefix: process.env.P }).get('banner');`,
    'a channel': `await redis.publish('news', 'x');`,
    'a lower limit': { config: { limits: { minKeySegments: 1 } }, code: `await redis.get('banner');` },
  },
});
