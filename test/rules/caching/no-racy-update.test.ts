import { IOREDIS, MODERN, NODE_REDIS, UPSTASH } from '../../support/clients';
import { testRule } from '../../support/rule-harness';

const within = (key: string, body: string, name = 'handle') => `
  export async function ${name}(id: string, amount: number, guess: string) {
    const key = \`shop:${key}:\${id}\`;
    ${body}
  }`;
const count = (body: string) => within('views', body);
const COUNT = 'const next = Number(await redis.get(key)) + 1;';
const READ = 'const value = await redis.get(key);';
const TAKE = `${READ}\nif (!value) return null;\nawait redis.«del»(key);\nreturn value;`;
const PLAIN_TAKE = TAKE.replace(/[«»]/g, '');

const ITEMS = 'const items = await redis.lrange(key, 0, -1);';
const DRAIN = `${ITEMS} if (items.length === 0) return []; await redis.«del»(key); return items;`;
const PLAIN_DRAIN = DRAIN.replace(/[«»]/g, '');
const digest = (body: string, name = 'send') => within('digest', body, name);
const JSON_STORE = `
  const load = async (key: string) => JSON.parse((await redis.get(key)) ?? 'null');
  async function save(key: string, value: unknown) {
    const text = JSON.stringify(value);
    await redis.set(key, text, 'EX', 60);
  }`;

testRule('no-racy-update', {
  hits: {
    'a count that only the top level runs': {
      code: `async function count() {\n  const runs = Number(await redis.get('shop:runs'));\n  await redis.«set»('shop:runs', runs + 1);\n}\nawait count();`,
      severity: 'info',
      message: /second process/,
      fixed: 'incr',
    },
    'a token whose delete puts up with a failure': {
      code: within(
        'otp',
        `${READ}\nif (!value) return null;\nawait redis.«del»(key).catch(console.error);\nreturn value;`,
      ),
    },
    'a token whose read puts up with a failure': {
      code: within(
        'otp',
        `const value = await redis.get(key).catch(() => null);\nif (!value) return null;\nawait redis.«del»(key);\nreturn value;`,
      ),
    },
    'a token that may be a parsed 0': { clients: UPSTASH, code: within('otp', TAKE), fixed: 'getdel', manual: true },
    'a list inside a record': {
      code: count(
        `const cart = JSON.parse((await redis.get(key)) || '{}');\ncart.items.push(id);\nawait redis.«set»(key, JSON.stringify(cart));`,
      ),
    },
    'a field of a hash that is read whole': {
      code: count(
        `const bucket = await redis.hgetall(key);\nawait redis.«hset»(key, { left: Number(bucket.left) - 1 });`,
      ),
    },
    'a counter': {
      clients: [...IOREDIS, ...UPSTASH],
      code: count(`${COUNT}\nawait redis.«set»(key, next);\nreturn next;`),
      fixed: 'const next = await redis.incrby(key, 1);',
      safe: false,
      severity: 'warning',
    },
    'a counter with a TTL': {
      clients: NODE_REDIS,
      code: count(`${COUNT}\nawait redis.«setEx»(key, 60, \`\${next}\`);\nreturn next;`),
      fixed: `{ keys: [key], arguments: ['1', '60'] }));`,
      manual: false,
    },
    'a counter whose TTL may be zero': {
      code: count(`${COUNT}\nawait redis.«setex»(key, amount, next);`),
      fixed: `'1', amount)`,
      manual: true,
    },
    'a step that may be a fraction': {
      clients: MODERN,
      code: count(
        `${READ}\nconst old = value ? Number(value) : 0;\nawait redis.«set»(key, (old - amount).toString());`,
      ),
      fixed: '(key, -amount);',
      title: /INCRBYFLOAT/,
    },
    'one statement': {
      code: count(`await redis.«set»(key, parseInt((await redis.get(key)) || '0', 10) + 1);`),
      fixed: 'await redis.incrby(key, 1);',
    },
    'another start than 0, with no fix': count(`${READ} await redis.«set»(key, Number(value ?? 100) - 1);`),
    'a check in between, with no fix': count(`${COUNT} if (next > 5) return; await redis.«set»(key, next);`),
    'an old value that is used, with no fix': count(`${READ} await redis.«set»(key, Number(value) + 1); return value;`),
    'a first value set with NX': {
      code: count(`await redis.setnx(key, 0); ${COUNT} await redis.«set»(key, next);`),
      fixed: 'incrby',
    },
    '++': count(`let views = Number(await redis.get(key)); views++; await redis.«set»(key, views);`),
    'a field that is changed': count(
      `${READ} const stats = JSON.parse(value); stats.views += 1; await redis.«set»(key, JSON.stringify(stats));`,
    ),
    'a field that is copied': count(
      `const old = JSON.parse(await redis.get(key)); await redis.«set»(key, JSON.stringify({ ...old, n: old.n + 1 }));`,
    ),
    callbacks: {
      clients: ['redis3'],
      code: count(`redis.get(key, (error, views) => redis.«set»(key, Number(views) + 1));`),
    },
    'a single-use token': {
      clients: IOREDIS,
      code: within('reset', TAKE),
      fixed: 'await redis.getdel(key);\nif (!value) return null;\nreturn value;',
      title: /Redis 6\.2\+/,
      manual: false,
      severity: 'warning',
    },
    'a delete that has an if of its own': {
      clients: NODE_REDIS,
      code: within('item', `${READ}\nif (value) {\nawait redis.«del»(key);\n}\nreturn value;`, 'consume'),
      fixed: 'await redis.getDel(key);\nreturn value;',
    },
    'a value with no telling name': { code: within('flash', TAKE), severity: 'warning', fixed: 'getdel' },
    'a telling name in a part of the key alone, mildly': {
      code: `export async function finish(state: string) {
        await report(await redis.get('shop:hook:' + state));
        await redis.«del»('shop:hook:' + state);
      }`,
      severity: 'info',
    },
    'a value that is only used afterwards, mildly': {
      code: within('slug', `${READ}\nawait redis.«del»(key);\nconsole.log(value);`),
      fixed: 'getdel',
      severity: 'info',
    },
    'a value that is parsed and then returned': {
      code: within('flash', `${READ}\nconst note = JSON.parse(value ?? '1');\nawait redis.«del»(key);\nreturn note;`),
      manual: true,
      fixed: 'getdel',
      severity: 'warning',
    },
    'a function that verifies': within(
      'auth',
      `${READ} if (value !== guess) return; await redis.«del»(key);`,
      'verifyPhone',
    ),
    'both in Promise.all': within(
      'flash',
      `const [value] = await Promise.all([redis.get(key), redis.«del»(key)]); return value;`,
    ),
    'a delete under an unrelated condition': within(
      'reset',
      `${READ} if (amount > 0) await redis.«del»(key); return value;`,
    ),
    'a code that is compared, with no fix': within('otp', `${READ} if (value === guess) await redis.«del»(key);`),
    'a code with an early exit, with no fix': within(
      'otp',
      `${READ} if (value !== guess) return; await redis.«del»(key);`,
    ),
    'an old server, with no fix': { code: within('reset', TAKE), config: { redis: { version: '6.0' } } },
    'a count through wrappers that serialise':
      JSON_STORE + count(`const stats = await load(key); stats.views += 1; await «save»(key, stats);`),
    'a count in a hash': {
      code: digest(`await redis.«hset»(key, 'n', Number(await redis.hget(key, 'n')) + 1);`),
      severity: 'info',
      message: /HINCRBY/,
    },
    'a list that is written back longer':
      JSON_STORE + digest(`const all = (await load(key)) ?? []; all.push(guess); await «save»(key, all);`),
    'a list that is spread, in a handler': {
      code: `${JSON_STORE}\nexport const post = async (req) => «save»('a:b', [...(await load('a:b')), req.body]);`,
      severity: 'warning',
    },
    'a drain': { code: digest(DRAIN), severity: 'info', message: /between LRANGE and this DEL/ },
    'a drain of a list that requests add to': {
      code: `${digest(DRAIN)}\nexport const post = (req) => redis.rpush(\`shop:digest:\${req.id}\`, req.body);`,
      severity: 'warning',
    },
    'a drain of counts': digest(
      `const all = await redis.hgetall(key); for (const each of Object.entries(all)) await report(each); await redis.«del»(key);`,
    ),
  },
  quiet: {
    'an old code that is replaced': within(
      'otp',
      `${READ}\nif (value) await redis.del(key);\nawait redis.set(key, guess, 'EX', 60);`,
    ),
    'a code that a CommonJS export cancels': `exports.cancelCode = async (id) => {\n  if (!(await redis.get('shop:otp:' + id))) return false;\n  await redis.del('shop:otp:' + id);\n  return true;\n};`,
    'a field that is worked out from others': count(
      `const line = await redis.hgetall(key);\nawait redis.hset(key, { total: Number(line.price) * amount });`,
    ),
    'a count whose only caller, in another file, holds a lock': {
      code: count(`${COUNT}\nawait redis.set(key, next);`),
      files: {
        'use.ts': `import { handle } from './sample';\nexport const run = (lock: any) => lock.using(['a'], () => handle('1', 1, ''));`,
      },
    },
    'a revoked pointer and its token': `export async function issue(id) {
      const old = await redis.get('shop:reset:user:' + id);
      if (old) { await redis.del('shop:reset:token:' + old); await redis.del('shop:reset:user:' + id); }
    }`,
    'a drain in one MULTI': digest(
      `const [[, items]] = await redis.multi().lrange(key, 0, -1).del(key).exec(); return items;`,
    ),
    'a drain of a renamed list': digest(`await redis.rename('shop:digest', key); ${PLAIN_DRAIN}`),
    'a drain under a lock': digest(`return mutex.runExclusive(async () => { ${PLAIN_DRAIN} });`),
    'a removal': digest(PLAIN_DRAIN, 'deleteDigest'),
    'an index that goes with its entries': digest(`${ITEMS} await redis.del(...items); await redis.del(key);`),
    'a list that is rebuilt on a miss': digest(`${ITEMS} if (items.length) return items; await redis.del(key);`),
    'a list that is only counted': digest(`${ITEMS} await redis.del(key); return items.length;`),
    'a record that is read and deleted': digest(
      `const all = await redis.hgetall(key); await redis.del(key); return all.name;`,
    ),
    'a count of another field': digest(`await redis.hset(key, 'next', Number(await redis.hget(key, 'n')) + 1);`),
    'a list that is loaded on a miss':
      JSON_STORE +
      digest(`let all = await load(key); if (!all) { all = await rows(); all.push(guess); await save(key, all); }`),
    INCR: count(`await redis.incr(key);`),
    'another key': count(`${COUNT} await redis.set('shop:total', next);`),
    'a value that is only copied': count(`${READ} await redis.set(key, value, 'EX', 60);`),
    'arithmetic in the TTL': count(`${READ} await redis.set(key, guess, 'EX', Number(value) * 2);`),
    'arithmetic in a condition': count(`${READ} await redis.set(key, Date.now() - Number(value) > 5 ? 'a' : 'b');`),
    'a field that is made from another': count(
      `const old = JSON.parse(await redis.get(key)); await redis.set(key, JSON.stringify({ ends: Date.now() + old.ttl }));`,
    ),
    'a timestamp': count(`${READ} if (Date.now() - Number(value) > 500) await redis.set(key, Date.now() + 500);`),
    WATCH: count(`await redis.watch(key); ${COUNT} await redis.multi().set(key, next).exec();`),
    'a lock': count(`await mutex.runExclusive(async () => { ${COUNT} await redis.set(key, next); });`),
    'a write after the value was loaded anew': count(`
      let total = Number(await redis.get(key));
      if (!total) { total = await countRows(); total += 1; await redis.set(key, total); }`),
    GETDEL: within('reset', `return redis.getdel(key);`),
    'a delete whose reply decides': within('otp', `${READ} return value === guess && (await redis.del(key)) === 1;`),
    'a delete in Promise.all whose reply decides': within(
      'otp',
      `const [value, won] = await Promise.all([redis.get(key), redis.del(key)]); return won ? value : null;`,
    ),
    'too many guesses': within('otp', `${READ} if (amount > 5) { await redis.del(key); return null; } return value;`),
    'a key that changes in between': `export async function redeem(key: string) {
      ${READ} key += ':hint'; await redis.del(key); return value;
    }`,
    'a probe': within('token', `await redis.setex(key, 5, 'ok'); ${PLAIN_TAKE}`),
    MULTI: within('reset', `return redis.multi().get(key).del(key).exec();`),
    'a corrupt entry': within('token', `${READ} try { return JSON.parse(value); } catch { await redis.del(key); }`),
    'an expired entry': within('token', `${READ} if (JSON.parse(value).ends < Date.now()) await redis.del(key);`),
    'a wrong guess': within('otp', `${READ} if (value !== guess) await redis.del(key);`),
    'a revocation': within('token', PLAIN_TAKE, 'revokeToken'),
    'a session': within('session', PLAIN_TAKE),
    'a clean-up after work': within('import', `${READ} await report(value); await redis.del(key);`),
  },
});
