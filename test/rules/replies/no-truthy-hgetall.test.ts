import { IOREDIS, NODE_REDIS, UPSTASH } from '../../support/clients';
import { testRule } from '../../support/rule-harness';
import { RUNNERS } from './runners';

const throughRun = (runner: string, name = 'hgetall') =>
  runner + inAsync(`const user = await attempt(() => redis.${name}(key));\n  if (!user) return 0;`);
const inAsync = (body: string) => `export async function load(key: string) {\n  ${body}\n}`;
const hit = (rest: string, fixed?: string) => ({
  code: inAsync(`const user = await redis.«hgetall»(key);\n  ${rest}`),
  fixed,
});
const quiet = (rest: string) => inAsync(`const user = await redis.hgetall(key);\n  ${rest}`);
const behind = (wrapper: string, name = 'fields') =>
  `async function fields(key: string) { ${wrapper} }\n${inAsync(`return (await ${name}(key)) ? 1 : 0;`)}`;
const EMPTY = 'Object.keys(user).length === 0';
const FILLED = 'Object.keys(user).length > 0';

testRule('no-truthy-hgetall', {
  hits: {
    'an early return': {
      ...hit(`if (!user) return null;\n  return user;`, `if (${EMPTY})`),
      clients: IOREDIS,
      manual: true,
    },
    'node-redis': {
      clients: NODE_REDIS,
      code: inAsync(`const user = await redis.«hGetAll»(key);\n  if (user) return user.name;`),
      fixed: `if (${FILLED})`,
    },
    'a comparison with null': hit(`if (user === null) throw new Error();\n  return user;`, `if (${EMPTY})`),
    'a conditional': hit(`return user ? user.name : null;`, `return ${FILLED} ? user.name`),
    'a fallback': hit(`return user ?? null;`, `return ${FILLED} ? user : null;`),
    'a boolean': hit(`return !!user;`, `return ${FILLED};`),
    'one part of a condition': hit(`if (key && user) return user;`, `if (key && ${FILLED})`),
    'an optional field': hit(`if (!user) return null;\n  return { age: user.age ? +user.age : 0 };`, EMPTY),
    'a miss before a listing': hit(`if (!user) return null;\n  return Object.entries(user);`, EMPTY),
    'a test in place': {
      code: inAsync(`if (await redis.«hgetall»(key)) return 1;`),
      fixed: `if (Object.keys(await redis.hgetall(key)).length > 0)`,
    },
    'an element that may be missing': {
      code: inAsync(
        `const all = await Promise.all([key].map((id) => redis.«hgetall»(id)));\n  const user = all[1];\n  if (user) return user.a;`,
      ),
      fixed: `if (user && ${FILLED})`,
    },
    'an element that is tested in place': inAsync(
      `const all = await Promise.all([key].map((id) => redis.«hgetall»(id)));\n  return all[1] ? 1 : 0;`,
    ),
    'a field that is deleted first': { ...hit(`delete user.secret;\n  return user ? 1 : 0;`, FILLED), manual: true },
    'a nullable type': {
      code: inAsync(
        `const user = (await redis.«hgetall»(key)) as { a: string } | null;\n  if (!user) return;\n  return user.a;`,
      ),
      fixed: `if (!user || ${EMPTY})`,
    },
    then: { code: inAsync(`return redis.«hgetall»(key).then((user) => (user ? user.a : 0));`), fixed: FILLED },
    'a callback': {
      code: `redis.«hgetall»('a:b', (error, user) => console.log(user ? 1 : 0));`,
      fixed: `user && ${FILLED} ?`,
    },
    'Promise.all': {
      code: inAsync(
        `const [, user] = await Promise.all([redis.ttl(key), redis.«hgetall»(key)]);\n  return user ? 1 : 0;`,
      ),
      fixed: FILLED,
    },
    'a list of replies': {
      code: inAsync(
        `const users = await Promise.all([key].map((id) => redis.«hgetall»(id)));\n  for (const user of users) if (user) return user;`,
      ),
      fixed: FILLED,
    },
    'a batch': {
      clients: ['redis5'],
      code: inAsync(`const [, user] = await redis.multi().ttl(key).«hGetAll»(key).exec();\n  return user ? 1 : 0;`),
      fixed: FILLED,
    },
    'a fallback in place': inAsync(`return (await redis.«hgetall»(key)) || null;`),
    'both kinds of nothing': hit(
      `if (user === undefined || user === null) return null;\n  return user;`,
      `undefined || ${EMPTY})`,
    ),
    'a test of its type too': hit(`if (!user || typeof user !== 'object') return null;\n  return user;`, EMPTY),
    'the result of a wrapper': {
      code: behind('return redis.hgetall(key);', '«fields»'),
      fixed: 'Object.keys(await fields(key))',
    },
    'two callers of one wrapper, once': `const fields = (key: string) => redis.hgetall(key);
      export const user = async () => (await «fields»('a:b')) || null;
      export const shop = async () => (await fields('a:c')) || null;`,
    ...Object.fromEntries(
      Object.entries(RUNNERS).map(([name, runner]) => [
        `a reply through ${name}`,
        { code: throughRun(runner, '«hgetall»'), fixed: EMPTY },
      ]),
    ),
  },
  quiet: {
    'a runner that swallows an error': throughRun(
      'async function attempt(work: any) { try { return await work(); } catch {} }\n',
    ),
    'a runner with an answer of its own': throughRun(
      'async function attempt(work: any) { try { return await work(); } catch { return null; } }\n',
    ),
    'a runner that may give up silently': throughRun(
      'async function attempt(work: any) { for (const turn of [1, 2]) try { return await work(); } catch {} }\n',
    ),
    'a wrapper that answers null for no fields': behind(
      `const user = await redis.hgetall(key); return ${FILLED} ? user : null;`,
    ),
    'a wrapper that gives one field': behind('return (await redis.hgetall(key)).name;'),
    'clients that answer null': { code: quiet(`return user ? user.name : null;`), clients: [...UPSTASH, 'redis3'] },
    'no test': quiet(`return user.name;`),
    'a size in the condition': quiet(`if (!user || ${EMPTY}) return null;\n  return user;`),
    'a later size': quiet(
      `if (!user) return null;\n  const fields = Object.keys(user);\n  return fields.length ? user : null;`,
    ),
    'a helper': quiet(`if (!user) return null;\n  return isEmpty(user) ? null : user;`),
    'a field in the condition': quiet(`return user && user.id ? user : null;`),
    'a later field': quiet(`if (!user) return null;\n  if (!user.id) return null;\n  return user;`),
    'a destructured field': quiet(`if (!user) return null;\n  const { id } = user;\n  if (id !== key) return null;`),
    'an optional chain': quiet(`return user?.id ?? null;`),
    'an empty fallback': quiet(`return user ?? {};`),
    'an empty result': quiet(`if (!user) return [];\n  return Object.values(user);`),
    'a guarded loop': quiet(`if (user) for (const [field] of Object.entries(user)) console.log(field);`),
    'a catch': inAsync(`const user = await redis.hgetall(key).catch(() => null);\n  return user ? 1 : 0;`),
    'an optional client': inAsync(`const user = await redis?.hgetall(key);\n  return user ? 1 : 0;`),
    'a new value': inAsync(`let user = await redis.hgetall(key);\n  user = decode(user);\n  return user ? 1 : 0;`),
    'another reply': inAsync(
      `const [name] = await Promise.all([redis.get(key), redis.hgetall(key)]);\n  return name ? 1 : 0;`,
    ),
    'the pair of a pipeline': inAsync(
      `const [pair] = await redis.pipeline().hgetall(key).exec();\n  return pair ? 1 : 0;`,
    ),
  },
});
