import { readdirSync, readFileSync } from 'node:fs';
import { runInNewContext } from 'node:vm';
import { expect, it } from 'vitest';
import { errorLogger } from '../../server/src/fixes/add-listener';
import { applyEdits } from '../../server/src/fixes/edits/edit';
import { SAFE_FIXES } from '../../server/src/fixes/fix';
import { passesGate } from '../../server/src/fixes/gate';
import { parseSource } from '../../server/src/syntax/parse';
import { type ClientName, sourceFor } from '../support/clients';
import { lintText, ROOT } from '../support/lint';

type Trust = 'safe' | 'unsafe' | 'editor-only' | 'absent';

/** How far the first fix of a rule's first finding is trusted. */
function trustIn(rule: string, code: string, client: ClientName = 'ioredis5', files = {}): Trust {
  const finding = lintText(sourceFor(client, code), { files }).findings.find((each) => each.rule === rule);
  expect(finding, code).toBeDefined();
  const [fix] = finding!.fixes();
  return !fix ? 'absent' : fix.isManual ? 'editor-only' : fix.safe ? 'safe' : 'unsafe';
}

const run = (body: string, top = '') => `${top}\nexport async function run(id: string, ms: number) {\n${body}\n}`;

it('has two safe fixes, and no other way to make one', () => {
  expect(SAFE_FIXES).toEqual(['set-with-expire', 'flush-async']);
  const folder = `${ROOT}/server/src`;
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((file) => file.endsWith('.ts'));
  const matching = (code: RegExp) =>
    files
      .filter((file) => code.test(readFileSync(`${folder}/${file}`, 'utf8')))
      .map((file) => file.split(/[\\/]/).at(-1));
  expect(matching(/\bsafeFix\(/).sort()).toEqual(['fix.ts', 'join-expire.ts', 'no-flush.ts']);
  expect(matching(/\bsafe: true/)).toEqual([]);
});

it.each<[string, Trust]>([
  [`await redis.get('a:b');`, 'unsafe'],
  [`await redis.get('a:b');\nawait redis.del('a:b');`, 'editor-only'],
  ['await drop();', 'editor-only'],
])('scans beside a function that runs %s: %s', (body, trust) => {
  const top = `const list = () => redis.keys('a:*');
    const drop = () => redis.del('a:b');
    async function other() {\n${body}\n}`;
  expect(trustIn('no-keys', run('return await Promise.all([list(), other()]);', top))).toBe(trust);
});

it.each([
  ['no-keys', `return await redis.keys('a:*');`, `import { Set } from 'immutable';`],
  ['no-truthy-hgetall', 'if (await redis.hgetall(id)) return 1;', 'class Object {}'],
  ['no-invalid-ttl', `const Math = 1;\nawait redis.set(id, 'a', 'EX', ms / 1000);`, ''],
])('withholds the fix of %s where a global that it uses is shadowed', (rule, body, top) => {
  const head = `import Redis from 'ioredis';\n${top}\nconst redis = new Redis();`;
  expect(trustIn(rule, run(body, head))).toBe('absent');
});

it.each<[string, Trust]>([
  ['if (!isTaken) return;', 'unsafe'],
  ['if (!isTaken && ms < 5000) return;', 'editor-only'],
  [`if (!isTaken) console.log('taking over');`, 'editor-only'],
])('releases a lock by its token after %s: %s', (test, trust) => {
  const body = `const token = crypto.randomUUID();
    const isTaken = await redis.set('shop:lock', token, 'EX', 60, 'NX');
    ${test}
    try { await work(); } finally { await redis.del('shop:lock'); }`;
  expect(trustIn('no-unowned-unlock', run(body))).toBe(trust);
});

it.each<[string, Trust]>([
  [`redis.get('shop:user:1')`, 'unsafe'],
  [`redis.get('shop:config:main')`, 'editor-only'],
  ['redis.get(`shop:${id}`)', 'editor-only'],
  [`redis.eval(SCRIPT, 1, 'shop:config:main')`, 'editor-only'],
])('drops indentation in a file that shows %s: %s', (read, trust) => {
  const body = `await redis.set(\`shop:config:\${id}\`, JSON.stringify({ ms }, null, 2));\nconsole.log(await ${read});`;
  expect(trustIn('no-pretty-json', run(body))).toBe(trust);
});

it.each<[string, string, Trust]>([
  ['mget', 'await load();', 'unsafe'],
  ['mget', 'await load().finally(() => {});', 'unsafe'],
  ['mget', 'try { await load(); } catch {}', 'editor-only'],
  ['mget', 'const outer = () => load();\nawait outer().catch(() => []);', 'editor-only'],
  ['mget', 'await Promise.allSettled([1].map(() => load()));', 'editor-only'],
  ['mget', 'const pending = load();', 'editor-only'],
  ['mget', 'export { load };', 'editor-only'],
  ['mget', 'module.exports = { load };', 'editor-only'],
  ['del', 'export const clear = () => load();', 'unsafe'],
  ['del', 'await load().then(() => 1, () => 0);', 'editor-only'],
])('guards %s, whose failure goes to %s: %s', (method, caller, trust) => {
  const code = `async function load() {
    const keys = await redis.lrange('shop:stale', 0, 9);
    return redis.${method}(keys);
  }\n${caller}`;
  expect(trustIn('no-empty-key-list', code)).toBe(trust);
});

it.each<[string, Trust]>([
  [`await redis.set('a:b', 'a', 'EX', ms / 1000);`, 'unsafe'],
  [`await redis.set('a:b', 'a', 'EX', ms / 1000).catch(() => {});`, 'editor-only'],
  [`await redis.expire('a:b', Math.max(1, ms / 1000));`, 'editor-only'],
])('rounds the TTL of %s: %s', (call, trust) => {
  expect(trustIn('no-invalid-ttl', `async function run(ms: number) {\n${call}\n}`)).toBe(trust);
});

it.each<[string, Trust]>([
  [`await redis.set(id, 'a');\nawait redis.expire(id, 60);`, 'safe'],
  ['await redis.set(`a:${id}`, await load());\nawait redis.expire(`a:${id}`, 60);', 'safe'],
  ['await redis.set(`a:${ids}`, JSON.stringify({ at: new Date() }));\nawait redis.expire(`a:${ids}`, 60);', 'safe'],
  ['await redis.set(`a:${ids}`, ids.pop());\nawait redis.expire(`a:${ids}`, 60);', 'editor-only'],
  [`await redis.set(id, 'a');\nconst next = ms + 1;\nawait redis.expire(id, 60);`, 'unsafe'],
  [`const isNew = await redis.setnx(id, 'a');\nif (isNew) await redis.expire(id, 60);`, 'unsafe'],
  [`await redis.setnx(id, 'a');\nawait redis.expire(id, 60);`, 'editor-only'],
  [`await redis.set(id, 'a');\nawait redis.expire(id, ms);`, 'editor-only'],
  [`await redis.set(id, 'a');\nif (ms) {\n// for a while\nawait redis.expire(id, 60);\n}`, 'editor-only'],
  ['await redis.incr(id);\nawait redis.expire(id, ms);', 'unsafe'],
  ['const hits = await redis.incr(id);\nif (hits === 1) await redis.expire(id, 60);', 'editor-only'],
])('joins %s: %s', (body, trust) => {
  expect(trustIn('require-atomic-expire', run(body).replace('ms: number', 'ms: number, ids'))).toBe(trust);
});

it.each<[string, Trust]>([
  ['list();\nredis.quit();', 'editor-only'],
  ['function stop() { redis.disconnect(); }\nlist();\nstop();', 'editor-only'],
  [`list();\nawait redis.del('a:b');`, 'editor-only'],
  ['await list();\nawait redis.quit();', 'unsafe'],
  [`async function main() { await list(); }\nmain();\nprocess.on('SIGTERM', () => redis.quit());`, 'unsafe'],
])('scans when another file runs %s: %s', (code, trust) => {
  const files = { 'main.ts': `import { list, redis } from './sample';\n${code}` };
  const own = `import Redis from 'ioredis';\nexport const redis = new Redis();\nexport const list = () => redis.keys('a:*');`;
  expect(trustIn('no-keys', own, 'ioredis5', files)).toBe(trust);
});

it.each<[string, Trust]>([
  [`redis.del('shop:tries:' + id)`, 'unsafe'],
  [`redis.expire('shop:other:' + id, 9)`, 'unsafe'],
  [`redis.expire('shop:tries:' + id, 9)`, 'editor-only'],
  [`redis.getex('shop:tries:' + id, 'EX', 9)`, 'editor-only'],
  ['redis.pexpire(id, 9)', 'editor-only'],
])('counts with INCRBY beside %s: %s', (other, trust) => {
  const body = `const n = await redis.get('shop:tries:' + id);\nawait redis.set('shop:tries:' + id, Number(n) + 1);`;
  expect(trustIn('no-racy-update', run(body, `export const other = (id: string) => ${other};`))).toBe(trust);
});

it.each<[string, Trust]>([
  [`redis.keys('shop:lock:*')`, 'unsafe'],
  [`redis.get('shop:banner')`, 'unsafe'],
  [`redis.mget(await redis.keys('shop:lock:*'))`, 'editor-only'],
  [`redis.mget('shop:lock:a', 'shop:lock:b')`, 'editor-only'],
])('gives a lock a token beside %s: %s', (other, trust) => {
  const body = `if (!(await redis.set('shop:lock:' + id, 'held', 'EX', 9, 'NX'))) return;
    try { await fetch(id); } finally { await redis.del('shop:lock:' + id); }`;
  expect(trustIn('no-unowned-unlock', run(body, `export const other = async () => ${other};`))).toBe(trust);
});

it.each<[string, string, Trust]>([
  [`lrange('shop:log', 0, -1)`, `rpush('shop:log', id)`, 'unsafe'],
  [`lrange('shop:log', 0, -1)`, `multi().rpush('shop:log', id).llen('shop:log').lpop('shop:jobs').exec()`, 'unsafe'],
  [`lrange('shop:log', 0, -1)`, `llen('shop:log')`, 'editor-only'],
  [`lrange('shop:log', 0, -1)`, `lpush('shop:log', id)`, 'editor-only'],
  [`lrange('shop:log', 0, -1)`, `multi().rpush('shop:log', id).lpop('shop:log').exec()`, 'editor-only'],
  [`lrange('shop:log', 0, -1)`, `multi().rpush('shop:log', id).lpop(id).exec()`, 'editor-only'],
  [`smembers('shop:tags')`, `sadd('shop:tags', id)`, 'unsafe'],
  [`smembers('shop:tags')`, `multi().sadd('shop:tags', id).expire('shop:tags', 9).exec()`, 'editor-only'],
  [`smembers('shop:tags')`, `multi().sadd('shop:tags', id).rename('shop:next', 'shop:tags').exec()`, 'editor-only'],
  [`smembers('shop:tags')`, `multi().sadd('shop:tags', id).eval(id, 1, 'shop:tags').exec()`, 'editor-only'],
  [`hvals('shop:cents')`, `hincrby('shop:cents', id, 1)`, 'editor-only'],
  [`zrange('shop:ranks', 0, -1)`, `zadd('shop:ranks', 1, id)`, 'editor-only'],
])('reads %s in steps when another file runs %s: %s', (read, other, trust) => {
  const files = {
    'main.ts': `import { redis } from './sample';\nexport const other = (id: string) => redis.${other};`,
  };
  const own = `import Redis from 'ioredis';\nexport const redis = new Redis();\nexport const all = () => redis.${read};`;
  expect(trustIn('no-unbounded-read', own, 'ioredis5', files)).toBe(trust);
});

it('batches a loop that goes on using its variable, and still refuses to capture a name in its header', () => {
  const text = sourceFor(
    'ioredis5',
    `export async function all(names: string[], found: Record<string, unknown>) {
    for (const name of names) { const value = await redis.get(name); found[name] = value; }
  }`,
  );
  const [fix] = lintText(text)
    .findings.find(({ rule }) => rule === 'no-command-in-loop')!
    .fixes();
  const fixed = applyEdits(text, fix.edits);
  expect(fixed).toContain('for (const [name, value] of await getEach(redis, names, (name) => name))');
  expect(passesGate('a.ts', text, fixed)).toBe(true);
  expect(passesGate('a.ts', 'let a; for (const b of f(a));', 'let a; for (const a of f(a));')).toBe(false);
});

it.each([
  ["ERR unknown command 'AUTH', with args beginning with: 'sesame'", 'ERR unknown command '],
  ['ERR unknown command `AUTH`, with args beginning with: `sesame`', 'ERR unknown command '],
  ['Cannot reach redis://ann:sesame@db', 'Cannot reach redis:'],
  ['connect ECONNREFUSED 127.0.0.1:6379', 'connect ECONNREFUSED 127.0.0.1:6379'],
])('logs no secret of: %s', (message, logged) => {
  const handler = runInNewContext(errorLogger(parseSource('a.js', '')!, 'Failed:'), { console: { error: Array.of } });
  expect(handler(new Error(message))).toEqual(['Failed:', logged]);
});
