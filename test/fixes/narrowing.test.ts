import { describe, expect, it } from 'vitest';
import { type ClientName, sourceFor } from '../support/clients';
import { lintText } from '../support/lint';

type Trust = 'safe' | 'unsafe' | 'editor-only' | 'absent';

/** How far the first fix of a rule's first finding is trusted. */
function trustIn(rule: string, code: string, client: ClientName = 'ioredis5'): Trust {
  const finding = lintText(sourceFor(client, code)).findings.find((each) => each.rule === rule);
  expect(finding, code).toBeDefined();
  const [fix] = finding!.fixes();
  return !fix ? 'absent' : fix.isManual ? 'editor-only' : fix.safe ? 'safe' : 'unsafe';
}

const run = (body: string, top = '') => `${top}\nexport async function run(id: string, ms: number) {\n${body}\n}`;

it.each<[string, Trust]>([
  ['console.log(text);', 'safe'],
  ['await send(text);', 'unsafe'],
  ['await send(text);\nawait redis.del(key);', 'editor-only'],
  ['await send(text);\nawait ack(key);', 'editor-only'],
])('strips a prefix for a read that is followed by %s: %s', (rest, trust) => {
  const top = `import Redis from 'ioredis';
    const redis = new Redis({ keyPrefix: 'shop:' });
    ${rest.includes('ack') ? 'const ack = (name: string) => redis.del(name);' : ''}`;
  const loop = `for (const key of await redis.keys('shop:outbox:*')) {\nconst text = await redis.get(key);\n${rest}\n}`;
  expect(trustIn('no-double-key-prefix', run(loop, top))).toBe(trust);
});

it.each<[string, string, Trust]>([
  ['', 'seen.add(id);', 'safe'],
  ['if (seen.has(id)) return;', 'seen.add(id);', 'unsafe'],
  ['if (isBusy) return;', 'isBusy = true;', 'unsafe'],
  ['if (state.isBusy) return;', 'state.isBusy = true;', 'unsafe'],
  ['if (isSeen(id)) return;', 'markSeen(id);', 'unsafe'],
])('awaits between "%s" and "%s": %s', (check, act, trust) => {
  const top = 'const seen = new Set<string>();\nconst state = { isBusy: false };\nlet isBusy = false;';
  expect(trustIn('require-await', run(`${check}\nif (redis.exists(id)) return;\n${act}`, top))).toBe(trust);
});

it.each<[string, Trust]>([
  [`await redis.get('a:b');`, 'safe'],
  [`await redis.get('a:b');\nawait redis.del('a:b');`, 'editor-only'],
  ['await drop();', 'editor-only'],
])('scans beside a function that runs %s: %s', (body, trust) => {
  const top = `const list = () => redis.keys('a:*');
    const drop = () => redis.del('a:b');
    async function other() {\n${body}\n}`;
  expect(trustIn('no-keys', run('return await Promise.all([list(), other()]);', top))).toBe(trust);
});

it.each<[string, Trust]>([
  [`set(id, 'a', 'EX', ms / 1000)`, 'safe'],
  ['expire(id, 60 + Math.random() * 10)', 'safe'],
  ['expire(id, Math.max(1, ms / 1000))', 'safe'],
  ['expire(id, ms / 1000)', 'unsafe'],
])('rounds the TTL of %s: %s', (call, trust) => {
  expect(trustIn('no-invalid-ttl', run(`await redis.${call};`))).toBe(trust);
});

it.each<[string, Trust]>([
  ['private ', 'safe'],
  ['protected ', 'unsafe'],
  ['', 'unsafe'],
])('reuses a "%s" method as a key builder: %s', (modifier, trust) => {
  const code = `export class Store {
    ${modifier}keyOf(id: string) { return \`shop:user:\${id}\`; }
    read(id: string) { return redis.get(this.keyOf(id)); }
    drop(id: string) { return redis.del(\`shop:user:\${id}\`); }
  }`;
  expect(trustIn('prefer-key-builder', code)).toBe(trust);
});

it.each<[string, Trust]>([
  [`await redis.expire('shop:other', 3600, 'NX');`, 'safe'],
  [`await redis.expire('shop:banner', 3600, 'NX');`, 'unsafe'],
  ['await redis.persist(id);', 'unsafe'],
])('revives a TTL before %s: %s', (next, trust) => {
  const code = run(`await redis.set('shop:banner', 'on', 'EX', 60);\n${next}`);
  expect(trustIn('no-ignored-argument', code, 'redis4')).toBe(trust);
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
  ['if (!user) return null;\nreturn show(user.name);', 'safe'],
  [`if (!user) throw new Error('none');\nreturn user.name;`, 'unsafe'],
  [`if (user) return user.name;\nthrow new Error('none');`, 'unsafe'],
  ['if (!user || ms) fail();\nreturn user.name;', 'unsafe'],
])('tests the size of a hash in %s: %s', (rest, trust) => {
  expect(trustIn('no-truthy-hgetall', run(`const user = await redis.hgetall(id);\n${rest}`))).toBe(trust);
});

it.each<[string, Trust]>([
  ['if (!isTaken) return;', 'safe'],
  ['if (!isTaken && ms < 5000) return;', 'unsafe'],
  [`if (!isTaken) console.log('taking over');`, 'unsafe'],
])('releases a lock by its token after %s: %s', (test, trust) => {
  const body = `const token = crypto.randomUUID();
    const isTaken = await redis.set('shop:lock', token, 'EX', 60, 'NX');
    ${test}
    try { await work(); } finally { await redis.del('shop:lock'); }`;
  expect(trustIn('no-unowned-unlock', run(body))).toBe(trust);
});

it.each<[string, Trust]>([
  [`redis.get('shop:user:1')`, 'safe'],
  [`redis.get('shop:config:main')`, 'unsafe'],
  ['redis.get(`shop:${id}`)', 'unsafe'],
  [`redis.eval(SCRIPT, 1, 'shop:config:main')`, 'unsafe'],
])('drops indentation in a file that shows %s: %s', (read, trust) => {
  const body = `await redis.set(\`shop:config:\${id}\`, JSON.stringify({ ms }, null, 2));\nconsole.log(await ${read});`;
  expect(trustIn('no-pretty-json', run(body))).toBe(trust);
});

describe('joining an EXPIRE', () => {
  it.each<[string, Trust]>([
    ['await redis.expire(id, 60);', 'safe'],
    ['// for a minute\nawait redis.expire(id, 60);', 'editor-only'],
    ['await redis.expire(id, 60); // a minute', 'editor-only'],
    ['if (ms) {\n// for a while\nawait redis.expire(id, ms);\n}', 'editor-only'],
  ])('%s: %s', (expire, trust) => {
    expect(trustIn('require-atomic-expire', run(`await redis.set(id, 'a');\n${expire}`))).toBe(trust);
  });
});
