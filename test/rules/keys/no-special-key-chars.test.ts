import { MODERN } from '../../support/clients';
import { testRule } from '../../support/rule-harness';

testRule('no-special-key-chars', {
  hits: {
    'a space': {
      clients: MODERN,
      code: 'export const read = (id: string) => redis.get(«`shop:user profile:${id}`»);',
      fixed: '`shop:user-profile:${id}`',
      message: /contains a space/,
      safe: false,
      severity: 'warning',
    },
    'a space beside a colon, in every use': {
      code: "export const read = (id: string) => redis.get(«`user: ${id}`»);\nexport const drop = (id: string) => redis.del(«'user: ' + id»);",
      fixed: "redis.get(`user:${id}`);\nexport const drop = (id: string) => redis.del('user:' + id);",
    },
    'a line break at the end': { code: `await redis.get(«'shop:banner\\n'»);`, fixed: `'shop:banner')` },
    'a space before a variable': {
      code: 'redis.get(«`shop:day ${process.pid}`»);',
      fixed: '`shop:day-${process.pid}`',
    },
    quotes: {
      code: 'redis.get(«`shop:q:"${process.title}"`»);',
      fixed: '`shop:q:${process.title}`',
      message: /a quote/,
    },
    'a control character': { code: `redis.get(«'shop:a\\x01b'»);`, fixed: `'shop:a-b'`, message: /control/ },
    'a constant': { code: "const P = 'my shop';\nredis.get(«`${P}:banner`»);", fixed: `P = 'my-shop'` },
    'a builder': {
      code: 'const key = (id: number) => `shop:best sellers:${id}`;\nredis.get(«key(process.pid)»);',
      fixed: 'best-sellers',
    },
    'a mapped list': {
      code: 'export const read = (ids: string[]) => redis.mget(ids.map((id) => «`shop:a b:${id}`»));',
      fixed: 'a-b',
    },
    'a raw command in a pipeline': { code: `redis.pipeline().call('GET', «'shop:a b'»);`, fixed: 'a-b' },
    'text passed to a builder, with no fix': "const key = (name: string) => `shop:${name}`;\nredis.get(«key('a b')»);",
    'a key from another file, with no fix': {
      files: { 'keys.ts': `export const BANNER = 'shop:top banner';` },
      code: `import Redis from 'ioredis';\nimport { BANNER } from './keys';\nawait new Redis().get(«BANNER»);`,
    },
  },
  quiet: {
    'a plain key': 'redis.get(`shop:{user}:a-b_c.d/e@f:${process.pid}`);',
    'another script': `redis.get('商店:横幅');`,
    'a value': `redis.set('shop:motto', 'two words');`,
    'a hash field': `redis.hget('shop:names', 'first name');`,
    'a channel': `redis.publish('the news', 'x');`,
    'a script': `redis.eval('return 1', 1, 'shop:a', 'two words');`,
    'white space in the code of a part': "redis.get(`shop:${process.title.replace(' ', '-')}`);",
    'a value of MSET': `redis.mset(process.argv.flatMap((id) => ['shop:' + id, 'two words']));`,
    'a consumer group': {
      clients: ['redis4', 'redis5'],
      code: `redis.xGroupCreate('shop:events', 'night shift', '$');`,
    },
    'an unknown key': `export const read = (key: string) => redis.get(key);`,
    'a Map': { code: `new Map().get('two words');`, hasNoCall: true },
    'a pattern': `redis.scan(0, 'MATCH', 'a b*');`,
  },
});
