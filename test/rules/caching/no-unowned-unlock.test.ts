import { IOREDIS, NODE_REDIS, UPSTASH } from '../../support/clients';
import { testRule } from '../../support/rule-harness';

const run = (body: string, key = 'shop:lock') => `
  export async function run(id: string, work: () => Promise<boolean>) {
    const key = \`${key}:\${id}\`;
    ${body}
  }`;
const take = (value = `'1'`, options = `'EX', 30, 'NX'`) =>
  `if (!(await redis.set(key, ${value}, ${options}))) return;`;
const FINALLY = 'try { await work(); } finally { await redis.«del»(key); }';
const PLAIN = FINALLY.replace(/[«»]/g, '');
const TOKEN = 'const token = Math.random().toString(36);';

testRule('no-unowned-unlock', {
  hits: {
    'one release that two calls reach, once': {
      code: `
const take = (key: string) => redis.set(key, '1', 'EX', 30, 'NX');
const free = (key: string) => redis.del(key);
export async function pay(id: string) {
  if (!(await take(\`shop:lock:\${id}\`))) return;
  if (id) await «free»(\`shop:lock:\${id}\`);
  else await free(\`shop:lock:\${id}\`);
}`,
      severity: 'warning',
    },
    'a lock that is taken on a cache miss': {
      code: `
export async function page() {
  const hit = await redis.get('shop:page');
  if (hit) return hit;
  if (!(await redis.set('shop:lock', '1', 'EX', 10, 'NX'))) return;
  await fetch('/page');
  return redis.«del»('shop:lock');
}`,
      severity: 'info',
      message: /second load/,
    },
    'a constant value': {
      clients: IOREDIS,
      code: run(take() + FINALLY),
      fixed: 'await redis.eval(RELEASE_LOCK, 1, key, lockToken);',
      manual: false,
      severity: 'warning',
    },
    'node-redis': {
      clients: NODE_REDIS,
      code: run(TOKEN + take('token', '{ NX: true, PX: 500 }') + FINALLY),
      fixed: 'redis.eval(RELEASE_LOCK, { keys: [key], arguments: [token] })',
      manual: false,
    },
    'a token of unknown type': {
      code: `declare const ids: any;${run(`const token = ids.uuid();${take('token')}${FINALLY}`)}`,
      fixed: 'key, token)',
      manual: false,
    },
    'a value that is appended to': {
      code: run(`${TOKEN}${take('token')} await redis.append(key, 'a'); ${FINALLY}`),
      fixed: 'eval',
      manual: true,
    },
    'a key that other code gets': {
      code: `declare function note(key: string): void;${run(`${TOKEN}${take('token')} note(key); ${FINALLY}`)}`,
      fixed: 'eval',
      manual: true,
    },
    'bytes as the token, with no fix': run(
      `const token = Buffer.from(String(Math.random()));${take('token')}${FINALLY}`,
    ),
    'an object as the token, with no fix': {
      clients: ['upstash'],
      code: run(take('{ at: Date.now() }', '{ nx: true, ex: 30 }') + FINALLY),
    },
    'a number as the token': {
      clients: ['redis5'],
      code: run(`const now = Date.now();${take('now', '{ NX: true, EX: 5 }')}${FINALLY}`),
      fixed: 'arguments: [String(now)]',
    },
    Upstash: {
      clients: UPSTASH,
      code: run(take('1', '{ nx: true, ex: 30 }') + FINALLY),
      fixed: 'redis.eval(RELEASE_LOCK, [key], [lockToken])',
    },
    'node-redis 3': {
      clients: ['redis3'],
      code: run(
        `redis.set(key, '1', 'EX', 30, 'NX', (error, ok) => { if (ok) work().then(() => redis.«del»(key)); });`,
      ),
    },
    'a token that is made in the call': {
      code: run(take('Date.now().toString()') + FINALLY),
      fixed: 'const lockToken = Date.now().toString();',
    },
    'a claim inside try': {
      code: run(`try { ${take()} await work(); } finally { await redis.«unlink»(key); }`),
      fixed: 'const lockToken = `${Date.now()}-${Math.random()}`;\n  try {',
    },
    'SETNX and EXPIRE': {
      code: run(`if (!(await redis.setnx(key, '1'))) return; await redis.expire(key, 30); ${FINALLY}`),
      fixed: 'redis.setnx(key, lockToken)',
    },
    'a key with no telling name': {
      code: run(`${take()} await work(); await redis.«del»(key);`, 'shop:job'),
      fixed: 'eval',
    },
    'a finally callback': { code: run(`${take()} return work().finally(() => redis.«del»(key));`), fixed: 'eval' },
    'an owner check in two steps': {
      code: run(`${TOKEN}${take('token')} if ((await redis.get(key)) === token) await redis.«del»(key);`),
      severity: 'warning',
      fixed: 'eval',
    },
    'a sibling function, with no fix': `
      const start = (id) => redis.set('shop:lock:' + id, '1', 'EX', 30, 'NX');
      const finish = (id) => redis.«del»('shop:lock:' + id);`,
    'a pair of methods on any key': `
      class Locks {
        acquire(key) { return redis.set(key, '1', 'PX', 500, 'NX'); }
        async release(key) { await redis.«del»(key); }
        async forget(key) { await redis.del(key); }
      }`,
    'a value that changes, with no fix': run(`${take()} await redis.setex(key, 30, 'half'); ${FINALLY}`),
    'a second attempt, with no fix': run(`if (!(await redis.set(key, '1', 'EX', 30, 'NX'))) { ${take()} } ${FINALLY}`),
    'a constant that is read, with no fix': run(
      `${take()} if ((await redis.get(key)) === '1') await redis.«del»(key);`,
    ),
    'a release that is handed back': {
      code: `
        export async function acquire(key: string) {
          ${take()}
          return async () => void (await redis.«del»(key));
        }`,
      fixed: 'redis.eval(RELEASE_LOCK, 1, key, lockToken)',
    },
    'a reply that is used, with no fix': run(`${take()} await work(); return redis.«del»(key);`),
  },
  quiet: {
    'compare and delete': run(`${TOKEN}${take('token')} await redis.eval(RELEASE, 1, key, token);`),
    'a lock that is left to expire': run(`${take()} await work();`),
    'a lock with no TTL': run(take(`'1'`, `'NX'`) + PLAIN),
    'a write with no NX': run(take(`'1'`, `'EX', 30`) + PLAIN),
    'another key': run(take() + PLAIN.replace('del(key)', `del('shop:cart:' + id)`)),
    'a marker that is undone on an error': run(
      `${take()} try { await work(); } catch { await redis.del(key); }`,
      'a:seen',
    ),
    'a marker that is undone on a refusal': run(`${take()} if (!(await work())) await redis.del(key);`, 'a:seen'),
    'breaking a lock that was refused': run(
      `const reply = await redis.set(key, '1', 'EX', 30, 'NX'); if (reply !== 'OK') await redis.del(key);`,
    ),
    'a release under WATCH': run(`${take()} await redis.watch(key); await redis.multi().del(key).exec();`),
    'a forced release': `${run(take())} const forceUnlock = (id) => redis.del('shop:lock:' + id);`,
    'a cooldown that another function lifts': `${run(take(), 'shop:cooldown')} const lift = (id) => redis.del('shop:cooldown:' + id);`,
    'a general wrapper': `
      class Cache {
        add(key, value) { return redis.set(key, value, 'EX', 60, 'NX'); }
        remove(key) { return redis.del(key); }
      }`,
    'a delete before the claim': run(`await redis.del(key); ${take()}`),
    'a blocked user': `${run(take(), 'shop:blocked')} const allow = (id) => redis.del('shop:blocked:' + id);`,
    'a fill with NX': run(`
      if (await redis.get(key)) return;
      await redis.set(key, String(await work()), 'EX', 30, 'NX'); ${PLAIN}`),
  },
});
