import { MODERN } from '../../support/clients';
import { testRule } from '../../support/rule-harness';

testRule('prefer-key-builder', {
  hits: {
    'many parts, with a parameter to a line': {
      code: 'export const read = (organisationId: string, environmentId: string, deploymentId: string, originalFileName: string) => redis.get(«`shop:file:${organisationId}:${environmentId}:${deploymentId}:${originalFileName}`»);',
      fixed: 'function fileKey(\n  organisationId: string,\n  environmentId: string,',
    },
    'a template': {
      clients: MODERN,
      code: 'export const read = (id: string) => redis.get(«`shop:user:${id}`»);',
      fixed: 'function userKey(id: string): string {\n  return `shop:user:${id}`;\n}',
      title: /^Insert key builder/,
      manual: false,
    },
    'every use of the shape': {
      code: `
        export const read = (id: string) => redis.get(«'shop:user:' + id»);
        export const drop = (ids: number[]) => redis.del(ids.map((id) => «\`shop:user:\${id}\`»));
        export const label = (id: string) => \`shop:user:\${id}!\`;`,
      fixed: `
        export const read = (id: string) => redis.get(userKey(id));
        export const drop = (ids: number[]) => redis.del(ids.map((id) => userKey(id)));
        export const label = (id: string) => \`shop:user:\${id}!\`;`,
    },
    'a key in a variable': {
      code: 'export function read(id: number) {\n  const key = «`shop:user:${id}`»;\n  return [redis.get(key), redis.ttl(key)];\n}',
      fixed: 'const key = userKey(id);',
    },
    'a part with a type of its own': {
      code: 'export const read = (day: Date, n?: number) => redis.get(«`shop:sales:${day}:${n ?? 0}`»);',
      fixed: 'salesKey(day: Date, n: number)',
    },
    'a sum before the text': {
      code: `export const read = (a: number, b: number) => redis.get(«a + b + ':shop:total'»);`,
      fixed: 'shopTotalKey(a: number)',
    },
    'a constant prefix': {
      code: "const APP = 'shop';\nexport const read = (user: { class: string }) => redis.get(«`${APP}:rank:${user.class}`»);",
      fixed: "'shop';\n\nfunction rankKey(rank: string): string {\n  return `${APP}:rank:${rank}`;",
    },
    'a prefix from the environment': {
      code: 'const PREFIX = process.env.PREFIX;\nexport const read = (id: string) => redis.get(«`${PREFIX}:user:${id}`»);',
      fixed: 'PREFIX;\n\nfunction userKey(id: string): string {\n  return `${PREFIX}:user:${id}`;',
      manual: false,
    },
    'text that needs escaping': {
      code: "export const read = (id: string) => redis.get(«'shop:a`${b}\\\\:' + id»);",
      fixed: 'return `shop:a\\`\\${b}\\\\:${id}`;',
    },
    'a comment in the key': {
      code: `export const read = (id: string) => redis.get(«'shop:user:' + /* trusted */ id»);`,
      fixed: 'userKey(/* trusted */ id)',
    },
    'a builder in the file': {
      code: 'const line = (item: string, cart: string) => `shop:cart:${cart}:${item}`;\nexport const read = (c: string, i: string) => redis.get(«`shop:cart:${c}:${i}`»);',
      fixed: 'redis.get(line(i, c))',
    },
    'an imported builder': {
      files: { 'keys.ts': 'export const userKey = (id: string) => `shop:user:${id}`;' },
      code: "import type Redis from 'ioredis';\nimport { userKey } from './keys';\nexport const read = (redis: Redis, id: string) => redis.get(«`shop:user:${id}`»);",
      fixed: 'redis.get(userKey(id))',
    },
    'a method that builds it': {
      code: `
        export class Users {
          key(id: string) { return \`shop:user:\${id}\`; }
          read(id: string) { return redis.get(this.key(id)); }
          drop(id: string) { return redis.del(«\`shop:user:\${id}\`»); }
        }`,
      fixed: 'redis.del(this.key(id))',
    },
    'a builder that is hidden': {
      code: 'export const userKey = (id: string) => `shop:user:${id}`;\nexport const read = (userKey: string) => redis.get(«`shop:user:${userKey}`»);',
      fixed: 'redis.get(buildUserKey(userKey))',
    },
    CommonJS: {
      file: 'sample.cjs',
      code: "#!/usr/bin/env node\n'use strict'\nconst Redis = require('ioredis')\nexports.read = (id) => new Redis().get(«'shop:user:' + id»)",
      fixed: "require('ioredis')\n\nfunction userKey(id) {\n  return 'shop:user:' + id\n}\n",
      manual: false,
    },
    'one use of unknown type among typed ones': {
      code: 'export const read = (id: string) => redis.get(«`shop:user:${id}`»);\nexport const drop = (url: URL) => redis.del(«`shop:user:${url.host}`»);',
      fixed: 'redis.del(userKey(url.host))',
    },
    'the ids of two records': {
      code: 'export const read = (user: { id: string }, order: { id: number }) => redis.get(«`shop:order:${user.id}:${order.id}`»);',
      fixed: 'orderKey(userId: string, orderId: number)',
    },
    'parts that are computed': {
      code: `
        enum Plan { Free = 'free' }
        export async function read(plan: Plan, name: string, all: boolean) {
          for (let page = 0; page < 3; page++)
            await redis.get(«\`shop:list:\${plan}:\${name.slice(1)}:\${all ? 'a' : 'b'}:\${page}:\${new Date().getFullYear()}\`»);
        }`,
      fixed: '(plan: Plan, name: string, value: string, page: number, fullYear: number)',
    },
    'an optional part after its guard': {
      code: 'export function read(id?: string) {\n  if (!id) return;\n  return redis.get(«`shop:user:${id}`»);\n}',
      fixed: 'userKey(id: string)',
    },
    'the members of a Partial': {
      code: `
        interface User { name: string; age: number; city: string }
        type Patch = Partial<User>;
        interface Change extends Patch { at: Date }
        export function read(patch: Patch, { age }: Partial<User>, changes: Change[]) {
          const { name } = patch;
          return changes.map((change) => redis.get(«\`shop:user:\${name}:\${age}:\${change.city}\`»));
        }`,
      fixed: '(name: string | undefined, age: number | undefined, city: string | undefined)',
    },
    'a joined list, with no fix': `export const read = (id: string) => redis.get(«['shop', 'user', id].join(':')»);`,
    'a member of one of two objects': {
      code: 'export function read(user?: { id: string }) {\n  const { id } = user ?? {};\n  return redis.get(«`shop:user:${id}`»);\n}',
      fixed: 'userKey(id: unknown)',
    },
    'a part that may be anything': {
      code: 'export const read = (row: Record<string, unknown>) => redis.get(«`shop:user:${row.id}`»);',
      fixed: 'redis.get(userKey(row.id))',
      manual: false,
    },
    'a part that is any': {
      code: 'export const read = (req: any) => redis.get(«`shop:user:${req.params.id}`»);',
      fixed: 'redis.get(userKey(req.params.id))',
    },
    'a BigInt': {
      code: 'export const read = (id: bigint) => redis.get(«`shop:user:${id}`»);',
      fixed: 'userKey(id: bigint)',
    },
    'a type that only the function knows': {
      code: 'export const read = <Id>(id: Id) => redis.get(«`shop:user:${id}`»);',
      fixed: 'userKey(id: unknown)',
    },
    'an object that is added': {
      code: `export const read = (day: object) => redis.get(«'shop:sales:' + day»);`,
      fixed: 'salesKey(day)',
      manual: true,
    },
    'parts of one name': {
      code: 'export const read = (from: URL, to: URL, n: number) => redis.get(«`shop:hop:${from.host}:${to.host}:${n}:${n}`»);',
      fixed: 'return `shop:hop:${fromHost}:${toHost}:${n}:${secondN}`;',
    },
    'a copy that goes to a wrapper': {
      code: 'declare function forget(key: string): void;\nexport const read = (id: string) => [redis.get(«`shop:user:${id}`»), forget(`shop:user:${id}`)];',
      fixed: 'forget(userKey(id))',
    },
    'copies that need the literal': {
      code: 'function forget(key: `shop:user:${string}`) { return key; }\nexport const read = (id: string) => [redis.get(«`shop:user:${id}`»), forget(`shop:user:${id}`), String.raw`shop:user:${id}`];',
      fixed: 'forget(`shop:user:${id}`), String.raw`shop:user:${id}`]',
    },
    'a builder that is not yet initialised': {
      code: "await read('7');\nexport const userKey = (id: string) => `shop:user:${id}`;\nfunction read(id: string) { return redis.get(«`shop:user:${id}`»); }",
      fixed: 'redis.get(buildUserKey(id))',
    },
    'a builder that spells out the constant': {
      code: "const APP = 'shop';\nexport const key = (id: string) => `shop:user:${id}`;\nexport const read = (id: string) => redis.get(«`${APP}:user:${id}`»);",
      fixed: 'redis.get(userKey(id))',
    },
    'a builder with a default': {
      code: "export const key = (id: string | undefined = 'guest') => `shop:user:${id}`;\nexport const read = (id: string) => redis.get(«`shop:user:${id}`»);",
      fixed: 'redis.get(userKey(id))',
    },
    'a builder that would swap two effects': {
      code: 'export const key = (b: unknown, a: unknown) => `shop:pair:${a}:${b}`;\nexport const read = (ids: string[]) => redis.get(«`shop:pair:${ids.pop()}:${ids.pop()}`»);',
      fixed: 'redis.get(pairKey(',
    },
    'a constant that a copy runs before, with no fix':
      "await redis.get(«`shop:user:${process.pid}`»);\nconst APP = 'shop';\nawait redis.del(«`${APP}:user:${process.pid}`»);",
    'a variable of a narrow type, with no fix':
      'export function read(id: string) {\n  const key: `shop:${string}` = «`shop:user:${id}`»;\n  return redis.get(key);\n}',
  },
  quiet: {
    'a builder that joins': `const key = (id: string) => ['shop', 'user', id].join(':');\nexport const read = (id: string) => redis.get(key(id));`,
    'a builder given to map':
      'const key = (id: string) => `shop:user:${id}`;\nexport const read = (ids: string[]) => redis.mget(ids.map(key));',
    'a fixed key': `await redis.get('shop:banner');`,
    'constants only': "const APP = 'shop';\nawait redis.get(`${APP}:banner`);",
    'a builder':
      'const userKey = (id: string) => `shop:user:${id}`;\nexport const read = (id: string) => redis.get(userKey(id));',
    'a getter':
      'export class User {\n  id = "";\n  get key() { return `shop:user:${this.id}`; }\n  read() { return redis.get(this.key); }\n}',
    'a parameter': `export const read = (key: string) => redis.get(key);`,
    'variable parts only': 'export const read = (a: string, b: string) => redis.get(`${a}:${b}`);',
    'a value': "export const put = (id: string) => redis.setex('shop:last', 9, `user:${id}`);",
    'a hash field': "export const read = (id: string) => redis.hget('shop:users', `user:${id}`);",
    'a channel': "export const tell = (id: string) => redis.publish(`shop:user:${id}`, 'x');",
    'a pattern': "export const find = (id: string) => redis.scan(0, 'MATCH', `shop:${id}:*`);",
    'a key that key-format reports': 'export const read = (id: string) => redis.get(`user-${id}`);',
    'a Map': {
      code: 'export const read = (map: Map<string, string>, id: string) => map.get(`shop:user:${id}`);',
      hasNoCall: true,
    },
  },
});
