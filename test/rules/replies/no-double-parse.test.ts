import { IOREDIS, NODE_REDIS, UPSTASH } from '../../support/clients';
import { testRule } from '../../support/rule-harness';
import { RUNNERS } from './runners';

const sample = (body: string, fixed?: string) => ({
  clients: UPSTASH,
  code: `export async function load(key = 'a:b') {\n  ${body}\n}`,
  fixed,
});
const GET = `const raw = await redis.get<string>(key);\n  `;
const MARKED = GET.replace('get', '«get»');
const madeWith = (options: string) => ({
  code: `import { Redis } from '@upstash/redis';\nconst redis = ${options};\nJSON.parse(await redis.get('a:b'));`,
});

const onUnstorage = (get: string) =>
  `import { createStorage } from 'unstorage';\nimport driver from 'unstorage/drivers/redis';\nconst storage = createStorage({ driver: driver({ base: 'shop' }) });\nexport const load = async () => JSON.parse((await storage.${get}<string>('cart'))!);`;

testRule('no-double-parse', {
  hits: {
    'what unstorage has parsed': onUnstorage('«getItem»'),
    'a variable': {
      clients: UPSTASH,
      fixed: 'raw ? raw : null',
      code: `export async function load(key) {\n  const raw = await redis.«get»(key);\n  return raw ? JSON.parse(raw) : null;\n}`,
      file: 'a.js',
      manual: true,
    },
    'no type to give the reply': sample(`${MARKED}return raw ? JSON.parse(raw) : null;`),
    'a type that the command cannot see': sample(
      `${MARKED}if (raw) {\n    type Ids = number[];\n    return JSON.parse(raw) as Ids;\n  }`,
      'return raw as unknown as Ids;',
    ),
    'a cast result': sample(
      `${MARKED}return JSON.parse(raw!) as number[];`,
      `get<number[]>(key);\n  return raw as number[];`,
    ),
    'a tested reply with a cast': sample(
      `${MARKED}return raw ? (JSON.parse(raw) as (number | null)[]) : null;`,
      `get<(number | null)[]>(key);\n  return raw ? raw : null;`,
    ),
    'a typed variable': sample(
      `const raw = await redis.«hget»(key, 'ids');\n  const ids: number[] = JSON.parse(raw as string);\n  return ids;`,
      `hget<number[]>(key, 'ids');\n  const ids: number[] = raw!;`,
    ),
    'a typed result': {
      clients: UPSTASH,
      code: `export async function load<T>(key: string): Promise<T | null> {\n  ${MARKED}return raw ? JSON.parse(raw) : null;\n}`,
      fixed: `get<T>(key);\n  return raw ? raw : null;`,
    },
    'a reply that is also used as text': sample(
      `${MARKED}console.log(raw?.trim());\n  return JSON.parse(raw!) as number[];`,
      `return raw as unknown as number[];`,
    ),
    'a fallback': sample(
      `return JSON.parse((await redis.«get»(key)) ?? '[]') as number[];`,
      `((await redis.get(key)) ?? []) as unknown as number[]`,
    ),
    'a conversion': sample(`${MARKED}return JSON.parse(String(raw)).id;`),
    JavaScript: {
      ...sample(`return JSON.parse(await redis.«get»(key)).id;`, `(await redis.get(key)).id`),
      file: 'a.js',
    },
    'a list': sample(
      `return (await redis.«lrange»(key, 0, 9)).map((item) => JSON.parse(item) as Date);`,
      `=> item as unknown as Date)`,
    ),
    'a filtered list': sample(
      `const all = await redis.«mget»(key);\n  return all.filter(Boolean).map((item) => JSON.parse(item as string) as Date);`,
      `=> item as unknown as Date)`,
    ),
    'a field': sample(
      `const user = await redis.«hgetall»(key);\n  const tags: string[] = JSON.parse(user?.tags as string);\n  return tags;`,
      `user?.tags as unknown as string[]`,
    ),
    'a pipeline': sample(
      `const [raw] = await redis.pipeline().get(key).«exec»();\n  return JSON.parse(raw as string) as Date;`,
      `raw as unknown as Date`,
    ),
    'a swallowed error': sample(`${MARKED}try { return JSON.parse(raw!); } catch { console.log(raw); }`),
    'JSON.parse as a callback': sample(`return (await redis.«smembers»(key)).map(JSON.parse);`),
    'a reviver': sample(`${MARKED}return JSON.parse(raw!, (_name, value) => value);`),
    'a reply through a runner': {
      clients: UPSTASH,
      code:
        RUNNERS['a loop of attempts'] +
        sample(`const raw = await attempt(() => redis.«get»<string>(key));\n  return raw ? JSON.parse(raw) : null;`)
          .code,
    },
  },
  quiet: {
    'a raw item of unstorage': { code: onUnstorage('getItemRaw'), hasNoCall: true },
    'clients that give text': {
      ...sample(`return JSON.parse(await redis.get(key));`),
      clients: [...IOREDIS, ...NODE_REDIS],
    },
    'parsing turned off': madeWith(`new Redis({ url: '', token: '', automaticDeserialization: false })`),
    'parsing turned off for fromEnv': madeWith(`Redis.fromEnv({ automaticDeserialization: false })`),
    'unseen options': madeWith(`new Redis(loadOptions())`),
    'no parse': sample(`return redis.get(key);`),
    'a test for a string': sample(`${GET}return typeof raw === 'string' ? JSON.parse(raw) : raw;`),
    'a test for an object': sample(`${GET}if (typeof raw === 'object') return raw;\n  return JSON.parse(raw);`),
    'a fallback on failure': sample(`${GET}try { return JSON.parse(raw); } catch { return raw; }`),
    'a copy': sample(`${GET}return JSON.parse(JSON.stringify(raw));`),
    'decoded text': sample(`${GET}return JSON.parse(decrypt(raw));`),
    'text inside a stored object': sample(`const job = await redis.get(key);\n  return JSON.parse(job.body);`),
    'another value': sample(`${GET}return raw ?? JSON.parse(key);`),
  },
});
