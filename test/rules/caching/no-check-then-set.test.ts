import { testRule } from '../../support/rule-harness';

const work = (body: string) =>
  `export async function work(id: string, most: number, pause: () => Promise<string>) {\n${body}\n}`;
const SET_LOCK = `await redis.«set»('a:lock', id, 'EX', 30);`;
const CACHE = `
class Cache {
  async has(key: string) {
    try {
      const count = await redis.exists(key);
      return count === 1;
    } catch {
      return false;
    }
  }
  isFree(key: string) { return redis.get(key).then((value) => value === null); }
  async usage(key: string, most: number) {
    const used = Number((await redis.get(key)) ?? 0);
    return { isAllowed: most - used > 0 };
  }
  async bump(key: string) { await redis.incr(key); }
  async put(key: string, value: unknown) { await redis.setex(key, 30, JSON.stringify(value)); }
}
const cache = new Cache();
`;
const COUNT = `const counting = redis.pipeline();
  counting.zremrangebyscore('a:window', 0, Date.now() - 1000);
  counting.zcard('a:window');
  const replies = await counting.exec();`;
const ADD = `await redis.pipeline().«zadd»('a:window', Date.now(), id).expire('a:window', 1).exec();`;
const plain = (code: string) => code.replace(/[«»]/g, '');

testRule('no-check-then-set', {
  hits: {
    'a lock': {
      code: `export async function lock() {\n  if (await redis.get('a:lock')) return false;\n  await redis.«set»('a:lock', '1', 'EX', 30);\n  return true;\n}`,
      severity: 'warning',
      fixed: `'EX', 30, 'NX')`,
    },
    'a lock whose write puts up with a failure': {
      code: work(
        `if (await redis.exists('a:lock')) return;\nawait redis.«set»('a:lock', '1', 'EX', 30).catch(console.error);`,
      ),
    },
    'a lock that is let go by an empty value': {
      code: work(
        `if (await redis.get('a:lock')) return;\nawait redis.«set»('a:lock', 'on', 'EX', 30);\nawait pause();\nawait redis.set('a:lock', '', 'EX', 30);`,
      ),
      fixed: `'NX')`,
      manual: true,
    },
    'a field that is refused to a second comer': {
      code: work(
        `if (await redis.hexists('a:rooms', id)) throw new Error('taken');\nawait redis.«hset»('a:rooms', id, most);`,
      ),
      severity: 'info',
    },
    'a limit': {
      code: `export async function allow() {\n  if (Number(await redis.get('a:hits')) >= 10) return false;\n  await redis.«incr»('a:hits');\n  return true;\n}`,
      severity: 'info',
    },
    ...Object.fromEntries(
      [
        `0 !== (await redis.exists('a:lock'))`,
        `(await redis.exists('a:lock')) >= 1`,
        `(await redis.ttl('a:lock')) > 0`,
        `(await redis.get('a:lock')) === 'running'`,
      ].map((test) => [`a lock behind ${test}`, work(`if (${test}) return;\n${SET_LOCK}`)]),
    ),
    'a lock that its holder may take again': work(
      `const owner = await redis.get('a:lock');\nif (owner && owner !== id) return;\n${SET_LOCK}`,
    ),
    'a test with a name, and no fix': work(
      `const isHeld = (await redis.exists('a:lock')) > 0;\nif (isHeld) return isHeld;\n${SET_LOCK}`,
    ),
    'a wait for a lock':
      CACHE + work(`while (await cache.has('a:lock')) await pause();\nawait cache.«put»('a:lock', 1);`),
    'a wait that breaks': work(
      `for (;;) {\nif (!(await redis.exists('a:lock'))) break;\nawait pause();\n}\n${SET_LOCK}`,
    ),
    'a wrapper that answers the opposite': {
      code: CACHE + work(`if (await cache.isFree('a:' + id)) await cache.«put»('a:' + id, true);`),
      severity: 'info',
    },
    'a limit that a wrapper compares':
      CACHE +
      work(`const { isAllowed } = await cache.usage('a:' + id, most);\nif (isAllowed) await cache.«bump»('a:' + id);`),
    'a count and an add in two pipelines': {
      code: work(`${COUNT}\nif ((replies?.[1]?.[1] as number) >= most) return;\n${ADD}`),
      severity: 'info',
      message: /Add and count in one MULTI/,
    },
    'a full set': work(`if ((await redis.scard('a:seats')) < most) await redis.«sadd»('a:seats', id);`),
    'a stock': work(
      `if (Number(await redis.hget('a:stock', id)) < most) return;\nawait redis.«hincrby»('a:stock', id, -most);`,
    ),
  },
  quiet: {
    'a mark that notes what a search found': work(
      `if ((await redis.get('a:none')) === '1') return;\nif (!(await pause())) await redis.setex('a:none', 60, '1');`,
    ),
    'a renewal': CACHE + work(`if (await cache.has('a:lock')) await cache.put('a:lock', 1);`),
    'a renewal by the holder': plain(work(`if ((await redis.get('a:lock')) === id) ${SET_LOCK}`)),
    'a renewal behind the opposite answer':
      CACHE + work(`if (!(await cache.isFree('a:lock'))) await cache.put('a:lock', 1);`),
    'a fill through wrappers':
      CACHE + work(`if (!(await cache.has('a:sent'))) await cache.put('a:sent', await pause());`),
    'a look ahead of NX': plain(
      work(`if (await redis.get('a:lock')) return;\nif (!(await redis.setnx('a:lock', id))) return;\n${SET_LOCK}`),
    ),
    'a look ahead of a count that decides': work(
      `if (Number(await redis.get('a:n')) >= most) return false;\nreturn (await redis.incr('a:n')) <= most;`,
    ),
    'the reply of another command': plain(work(`${COUNT}\nif ((replies?.[0]?.[1] as number) >= most) return;\n${ADD}`)),
    'a reply whose place a branch decides': plain(
      work(
        `${COUNT.replace('counting.zrem', 'if (id) counting.zrem')}\nif (Number(replies?.[1]?.[1]) >= most) return;\n${ADD}`,
      ),
    ),
    'a count and an add in one MULTI': work(`return redis.multi().zcard('a:window').zadd('a:window', 1, id).exec();`),
    'a count of what is over the limit': work(`if (Number(await redis.get('a:n')) > most) await redis.incr('a:n');`),
    'another field': work(`if (Number(await redis.hget('a:n', 'all')) < most) await redis.hincrby('a:n', id, 1);`),
    'a cache fill': `export async function read(load: () => Promise<string>) {\n  const hit = await redis.get('a:b');\n  if (hit) return hit;\n  await redis.set('a:b', await load(), 'EX', 30);\n}`,
    'a script': `await redis.eval("if not redis.call('GET', KEYS[1]) then redis.call('SET', KEYS[1], 1, 'EX', 30) end", 1, 'a:lock');`,
  },
});
