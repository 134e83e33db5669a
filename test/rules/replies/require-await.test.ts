import { MODERN, NODE_REDIS } from '../../support/clients';
import { testRule } from '../../support/rule-harness';
import { RUNNERS } from './runners';

const inAsync = (body: string) => `export async function run(key: string, ids: string[]) {\n  ${body}\n}`;
const hit = (body: string, fixed?: string) => ({ code: inAsync(body), fixed });

testRule('require-await', {
  hits: {
    'a condition': {
      ...hit(`if (redis.«exists»(key)) return 1;`, `if (await redis.exists(key))`),
      clients: MODERN,
      severity: 'error',
      manual: true,
    },
    'a negation': hit(`return !redis.«sismember»(key, 'a');`, `!(await redis.sismember(key, 'a'))`),
    'a tested variable': hit(`const hit = redis.«get»(key);\n  if (hit) return JSON.parse(hit);`, `hit = await redis`),
    'a fallback': hit(`return await (redis.«get»(key) ?? 'none');`, `(await redis.get(key) ?? 'none')`),
    'a comparison': hit(`return redis.«incr»(key) > 5;`, `await redis.incr(key) > 5`),
    'a compared variable': hit(`const ok = redis.«get»(key);\n  return ok === 'OK';`, `ok = await redis`),
    'a comparison with null': hit(`return redis.«get»(key) !== null;`, `await redis.get(key) !== null`),
    arithmetic: hit(`return redis.«ttl»(key) * 1000;`, `await redis.ttl(key) * 1000`),
    'a template': hit('return `seen ${redis.«get»(key)}`;', '${await redis.get(key)}'),
    'a conversion': hit(`return Number(redis.«get»(key).catch(() => 0));`, `Number(await redis.get(key).catch`),
    'a member': hit(`return redis.«smembers»(key).length;`, `(await redis.smembers(key)).length`),
    'a misplaced await': hit(`return await redis.«smembers»(key).length;`, `return (await redis.smembers(key)).length`),
    'a pattern': hit(`const { name } = redis.«hgetall»(key);\n  return name;`, `= await redis`),
    'a loop': hit(`for (const id of redis.«smembers»(key)) ids.push(id);`, `of await redis`),
    'a response': hit(`const count = redis.«get»(key);\n  return Response.json({ count });`, `count = await redis`),
    'a stored value': hit(`await redis.setex(key, 9, redis.«incr»('a:b'));`, `9, await redis.incr`),
    'a later assignment': hit(`let count;\n  count = redis.«incr»(key);\n  return count > 1;`, `count = await redis`),
    'an optional client': hit(`if (redis?.«exists»(key)) return 1;`, `if (await redis?.exists(key))`),
    'a raw command': hit(`if (redis.«call»('EXISTS', key)) return 1;`, `if (await redis.call`),
    'a batch': {
      ...hit(`const [a] = redis.multi().get(key).«exec»();\n  return a;`, `= await redis.multi()`),
      clients: NODE_REDIS,
    },
    'a statement without semicolons': {
      code: `import Redis from 'ioredis'\nexport async function run(redis: Redis) {\n  console.log()\n  redis.«smembers»('a:b').forEach(console.log)\n}`,
      fixed: `;(await redis.smembers('a:b')).forEach`,
    },
    'a reply that is tested and returned': {
      ...hit(`const v = redis.«get»(key);\n  if (v) return v;`, 'v = await'),
      manual: true,
    },
    'a promise that is also raced': hit(`const p = redis.«get»(key);\n  if (p) return Promise.race([p, ids]);`),
    'a promise that is also passed on': {
      ...hit(`const p = redis.«get»(key);\n  if (p) console.log(p);`, 'p = await'),
      manual: true,
    },
    'a promise that is also awaited later': {
      ...hit(`const n = redis.«incr»(key);\n  console.log(n * 2);\n  try { await n; } catch {}`, 'n = await'),
      manual: true,
    },
    'a blocking command': {
      ...hit(
        `const job = redis.«blpop»(key, 0);\n  await redis.duplicate().rpush(key, 'a');\n  return job ? 1 : 0;`,
        'job = await',
      ),
      manual: true,
    },
    'a promise that is chained past a fallback': hit(
      `const p = redis.«get»(key) ?? Promise.resolve('');\n  return p.then(String);`,
    ),
    'a predicate': hit(`return ids.filter((id) => redis.«exists»(id));`),
    'a promise that is also chained': hit(`const n = redis.«incr»(key);\n  void n.then(console.log);\n  return n > 1;`),
    'a function that is not async': `export const isOpen = (key: string) => (redis.«exists»(key) ? 'open' : 'shut');`,
    'node-redis 3': { ...hit(`if (redis.«exists»(key)) return 1;`), clients: ['redis3'], message: /callback/ },
    'the promise of a wrapper': {
      code: `const has = async (key: string) => (await redis.exists(key)) > 0;\nexport async function run() {\n  if («has»('a:b')) return 1;\n}`,
      fixed: `if (await has('a:b'))`,
    },
    'a runner that is not awaited': {
      code:
        RUNNERS['a loop of attempts'] +
        inAsync(`const found = attempt(() => redis.«exists»(key));\n  if (found) return 1;`),
      fixed: 'await attempt(',
    },
    'an optional client that is used after the test': hit(
      `const old = redis?.«get»(key);\n  if (old) return old;\n  await redis?.set(key, '1');`,
      'await redis?.get(key)',
    ),
    "an optional client's reply for a module of Node's": {
      code: `import type Redis from 'ioredis';\nimport { gunzipSync } from 'node:zlib';\ndeclare const redis: Redis | undefined;\n${inAsync(`const zip = redis?.«getBuffer»(key);\n  if (zip) return gunzipSync(zip);`)}`,
      fixed: 'await redis?.getBuffer(key)',
    },
  },
  quiet: {
    'another source when there is no client': inAsync(
      `const found = redis?.get(key);\n  if (found) return found;\n  return ids[0];`,
    ),
    'a wrapper that answers at once': `function touch(key: string) {\n  redis.expire(key, 60).catch(console.error);\n  return key.length > 0;\n}\nif (touch('a:b')) console.log();`,
    'an awaited condition': { code: inAsync(`if (!(await redis.exists(key))) return 1;`), clients: MODERN },
    'a returned promise': inAsync(`return redis.get(key);`),
    'fire and forget': inAsync(`key && redis.del(key);\n  void redis.del(key);`),
    'a chain': inAsync(`return redis.get(key).then(Number).catch(() => 0);`),
    'a promise awaited later': inAsync(`const p = redis.get(key);\n  return (await p) === 'a';`),
    'Promise.all': inAsync(`const [a] = await Promise.all([redis.get(key), ...ids.map((id) => redis.get(id))]);`),
    'an optional promise': inAsync(`const p = redis?.get(key);\n  if (p) console.log('sent');`),
    'a fallback for an optional client': inAsync(`return await (redis?.get(key) ?? null);`),
    'a promise on one branch': inAsync(`let p;\n  if (key) p = redis.get(key);\n  if (p) await p;`),
    'a variable with another value': inAsync(
      `let v: any = key;\n  if (ids[0]) v = redis.get(key);\n  else return v.length;`,
    ),
    'a variable that is settled': inAsync(`let v: any = redis.get(key);\n  v = await v;\n  return v.length;`),
    'a shared load': `let load;\nexport function get() { load = redis.get('a:b'); return load; }\nexport const isBusy = () => !!load;`,
    'a promise compared with another': inAsync(`const p = redis.get(key);\n  return p === globalThis.latest;`),
    'a promise that is reset': `let ready = redis.ping();\nexport const isUp = () => !!ready;\nredis.on('end', () => (ready = null));`,
    'a promise in a map': inAsync(`new Map().set(key, redis.get(key));`),
    'a test for a thenable': inAsync(`const p = redis.get(key);\n  return typeof p.then === 'function';`),
    'a choice of promises': inAsync(`await (key ? redis.get(key) : redis.get('a:b'));`),
    'a pipeline': inAsync(`if (redis.pipeline().get(key).length) return 1;`),
    'a scan stream': inAsync(`redis.scanStream().on('data', console.log);`),
    'a stream filter': `export const live = (ids: NodeJS.ReadableStream) => ids.filter((id) => redis.exists(id));`,
    'a tagged template': inAsync('return html`${redis.get(key)}`;'),
    'an assertion': inAsync(`await expect(redis.get(key)).resolves.toBe('a');`),
    'a Map': { code: `export const has = (seen: Map<string, string>) => !seen.get('a');`, hasNoCall: true },
    'an Upstash subscriber': { code: `redis.subscribe('a').on('message', console.log);`, clients: ['upstash'] },
    'back pressure in node-redis 3': { code: `if (!redis.set('a:b', '1')) console.log('full');`, clients: ['redis3'] },
  },
});
