import { IOREDIS, MODERN, NODE_REDIS, UPSTASH } from '../../support/clients';
import { testRule } from '../../support/rule-harness';

const run = (body: string) => `interface Size { width: number }
interface Parcel { carrier: string; size: Size }
export async function run(parcel: Parcel, size: Size, sizes: Size[], text: string | Size) {
${body}
}`;
const script = (code: string, fixed?: string) => ({ file: 'sample.js', code, fixed });

const wrapped = (code: string) => ({ code: run(code), fixed: 'JSON.stringify(', safe: false });

testRule('no-unserialized-value', {
  hits: {
    'a cast': {
      clients: IOREDIS,
      code: run(`redis.set('shop:a', «size as any»);`),
      fixed: `'shop:a', JSON.stringify(size));`,
      message: /\[object Object\]/,
      severity: 'error',
      manual: true,
    },
    'a client that throws': {
      clients: NODE_REDIS,
      code: run(`redis.setEx('shop:a', 60, «size as unknown as string»);`),
      fixed: '60, JSON.stringify(size));',
      message: /refuses/,
    },
    'a literal': script(`const user = { id: 1 };\nredis.multi().lpush('shop:a', «user»);`, 'JSON.stringify(user)'),
    'a raw command': script(`redis.call('SET', 'shop:a', «{ id: 1 }»);`, 'JSON.stringify({ id: 1 })'),
    'a plain literal': wrapped(`redis.set('shop:a', «{ size, n: 1 } as any»);`),
    'a required member': wrapped(`redis.set('shop:a', «parcel.size as any»);`),
    'a required field': wrapped(`redis.hset('shop:a', «parcel»);`),
    'plain elements': wrapped(`redis.rpush('shop:a', ...«(sizes as any[])»);`),
    'a value that may be null': wrapped(`const put = (it: Size | null) => redis.set('shop:a', «it as any»);`),
    'an optional value': wrapped(`const put = (it?: Size) => redis.set('shop:a', «it as any»);`),
    'a field that may be null': wrapped(`const put = (it: { size: Size | null }) => redis.hset('shop:a', «it»);`),
    'an object that may be a Buffer': wrapped(`const put = (it: object) => redis.set('shop:a', «it as any»);`),
    'a cast of unknown JSON': wrapped(`const it = JSON.parse('1') as Size;\nredis.set('shop:a', «it as any»);`),
    'an untyped part': wrapped(`const put = (row: any) => redis.set('shop:a', «{ n: row.n } as any»);`),
    'typed parts': wrapped(
      `const put = (id: string, at: Date) => redis.set('shop:a', «{ id, at, on: true, n: Date.now() } as any»);`,
    ),
    'a BigInt inside': wrapped(`const put = (id: bigint) => redis.set('shop:a', «{ id } as any»);`),
    'a possible cycle': wrapped(
      `interface Link { next: Link }\nconst put = (link: Link) => redis.set('shop:a', «link as any»);`,
    ),
    'an object that is used again': wrapped(
      `const row = { n: 1, size: «{ width: 1 }» };\nredis.hset('shop:a', row);\nreturn row;`,
    ),
    'an instance': script(
      `class Cart { lines = []; }\nredis.publish('news', «new Cart()»);`,
      'JSON.stringify(new Cart())',
    ),
    'parsed JSON that was changed': script(
      `const cart = JSON.parse(process.title);\ncart.total = 1;\nredis.set('shop:a', «cart»);`,
      'JSON.stringify(cart)',
    ),
    'a response': {
      ...script(
        `const data = await (await fetch(process.title)).json();\nredis.set('shop:a', «data»);`,
        'stringify(data)',
      ),
      severity: 'warning',
      manual: true,
    },
    'an awaited function': {
      code: run(`const load = async (): Promise<Size | null> => size;\nredis.set('shop:a', «(await load()) as any»);`),
      fixed: 'JSON.stringify(await load())',
    },
    'a nested field': {
      code: run(`redis.hset('shop:a', «parcel»);`),
      fixed: '{ ...parcel, size: JSON.stringify(parcel.size) }',
      message: /"size"/,
    },
    'a shorthand field': {
      code: run(`redis.hset('shop:a', { n: 1, «size» });`),
      fixed: 'size: JSON.stringify(size) }',
    },
    'a field by position': {
      code: run(`redis.hset('shop:a', 'size', «parcel.size as any»);`),
      fixed: 'stringify(parcel.size)',
    },
    MSET: { code: run(`redis.mset({ 'shop:a': «sizes» });`), fixed: 'JSON.stringify(sizes)' },
    'a list of objects': { code: run(`redis.rpush('shop:a', ...«(sizes as any[])»);`), fixed: '.map((item) => JSON' },
    'an item of a loop': {
      code: run(`for (const each of sizes) redis.sadd('shop:a', «each as any»);`),
      fixed: 'stringify(each)',
    },
    'String()': { clients: MODERN, code: run(`redis.set('shop:a', «String(size)»);`), fixed: 'JSON.stringify(size)' },
    'an element': { code: run(`redis.set('shop:a', «sizes[0] as any»);`), fixed: 'JSON.stringify(sizes[0])' },
    'a mapped list': script(`redis.set('shop:a', «process.argv.map((id) => ({ id }))»);`, 'stringify(process.argv.map'),
    'a concatenation': { code: run(`redis.set('shop:a', «'' + size»);`), fixed: `'shop:a', JSON.stringify(size))` },
    'a template': { code: run("redis.set('shop:a', «`${size}`»);"), fixed: `'shop:a', JSON.stringify(size))` },
    'a spread object, with no fix': run(`redis.hset('shop:a', «{ ...parcel, n: 1 }»);`),
    'optional fields, with no fix': run(`const patch: Partial<Parcel> = parcel;\nredis.hset('shop:a', «patch»);`),
    'a Map, with no fix': script(`redis.set('shop:a', «new Map()»);`),
    'node-redis 3, with no fix': { ...script(`redis.set('shop:a', «{ id: 1 }»);`), clients: ['redis3'] },
    'the body of a request': {
      ...script(`export const put = (req) => redis.set('shop:a', «req.body»);`, 'JSON.stringify(req.body)'),
      severity: 'warning',
      manual: true,
    },
    'an untyped record': {
      ...script('export const put = (user) => redis.set(`shop:user:${user.id}`, «user»);', 'JSON.stringify(user)'),
      severity: 'warning',
    },
  },
  quiet: {
    'a Set that is spread': `export const put = (tags: Set<string>) => redis.sadd('shop:a', ...tags);`,
    'untyped text': script(`export const put = (text) => text.length > 0 && redis.set('shop:a', text);`),
    'a field of the body': script(`export const put = (req) => redis.set('shop:a', req.body.name);`),
    JSON: run(`redis.set('shop:a', JSON.stringify(size));`),
    'a client that serialises': {
      clients: UPSTASH,
      code: run(`redis.set('shop:a', size);\nredis.hset('shop:b', { size });`),
    },
    'a flat hash': run(`redis.hset('shop:a', size);`),
    'a Map of fields': `redis.hset('shop:a', new Map([['a', 1]]));`,
    'a field that is overridden': run(`redis.hset('shop:a', { ...parcel, size: JSON.stringify(parcel.size) });`),
    'a field that is left out': run(`const { size: _, ...rest } = parcel;\nredis.hset('shop:a', rest);`),
    'a field that is omitted': run(`const flat: Omit<Parcel, 'size'> = { carrier: '' };\nredis.hset('shop:a', flat);`),
    'a field that is replaced': script(`const row = { size: {} };\nrow.size = '1';\nredis.hset('shop:a', row);`),
    'fields replaced in a loop': script(
      `const row = { a: {} };\nfor (const k in row) row[k] = '1';\nredis.hset('shop:a', row);`,
    ),
    'a variable that is replaced': script(
      `let value = {};\nvalue = JSON.stringify(value);\nredis.set('shop:a', value);`,
    ),
    'a union with text': run(`redis.set('shop:a', text as string);`),
    'a branded string': `type Id = string & { brand: 1 };\nexport const put = (id: Id) => redis.set('shop:a', id);`,
    'a Buffer and a Date': `redis.hset('shop:a', { body: Buffer.from('x'), at: new Date() });`,
    'a class with a text form': script(`class Id { toString() { return '1'; } }\nredis.set('shop:a', new Id());`),
    'a subclass of an unknown class': script(`class Link extends URL { n = 1; }\nredis.set('shop:a', new Link(''));`),
    'a tested type': `export const put = (value: object) => Buffer.isBuffer(value) && redis.set('shop:a', value);`,
    'a list mapped to text': run(`redis.sadd('shop:a', sizes.map((each) => JSON.stringify(each)));`),
    'a list of strings': `export const put = (ids: string[]) => redis.sadd('shop:a', ids);`,
    'an unknown value': `export const put = <T>(value: T, other: any) => redis.mset('shop:a', value as any, 'shop:b', other);`,
    options: {
      clients: NODE_REDIS,
      code: `redis.set('shop:a', '1', { EX: 60 });\nredis.zAdd('shop:b', [{ score: 1, value: 'a' }]);`,
    },
    'the fields of a stream entry': {
      clients: NODE_REDIS,
      code: `redis.xAdd('shop:a', '*', { a: 'b' }, { TRIM: { threshold: 9 } });`,
    },
    'a JSON document': { clients: NODE_REDIS, code: `redis.json.set('shop:a', '$', { a: { b: 1 } });` },
    'a type that holds itself': `type Tree = Tree[];\nexport const put = (tree: Tree) => redis.set('shop:a', tree as any);`,
  },
});
