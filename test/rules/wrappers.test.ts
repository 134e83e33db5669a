import { describe, expect, it } from 'vitest';
import { type ClientName, sourceFor } from '../support/clients';
import { lintText } from '../support/lint';

/** Where a rule reports, for a `store` with these methods in one file and a caller in another. */
function placesOf(rule: string, methods: string, code: string, client: ClientName = 'ioredis5') {
  const files = {
    'store.ts': sourceFor(
      client,
      `export class Store { client = redis; ${methods} }\nexport const store = new Store();`,
    ),
    'caller.ts': `import { Store, store } from './store';\n${code}`,
  };
  return Object.entries(files).flatMap(([file, text]) =>
    lintText(text, { file, files }).findings.flatMap((each) => (each.rule === rule ? `${file} ${each.severity}` : [])),
  );
}

describe('a script that a wrapper is given', () => {
  const run = `run(lua: string, keys: string[], args: string[]) { return redis.eval(lua, keys.length, ...keys, ...args); }`;

  it('is judged at the caller', () => {
    const code = `await store.run('return tonumbr(ARGV[1])', [], ['1']);`;
    expect(placesOf('no-invalid-script', run, code)).toEqual(['caller.ts error']);
  });

  it('has the keys that the wrapper counts', () => {
    const code = (keys: string) => `await store.run("return redis.call('GET', KEYS[2])", [${keys}], ['1']);`;
    expect(placesOf('no-invalid-script', run, code(`'a:b'`))).toEqual(['caller.ts error']);
    expect(placesOf('no-invalid-script', run, code(`'a:b', 'a:c'`))).toEqual([]);
    expect(placesOf('no-special-key-chars', run, code(`'a:b', 'a:c d'`))).toEqual(['caller.ts warning']);
  });

  it('is read from the options of node-redis', () => {
    const methods = `run(lua: string, keys: string[]) { return redis.eval(lua, { keys }); }`;
    const code = `await store.run("return redis.call('GET', KEYS[1])", ['a:c d']);`;
    expect(placesOf('no-special-key-chars', methods, code, 'redis5')).toEqual(['caller.ts warning']);
  });

  it('is seen to be loaded before each run', () => {
    const methods = `load(lua: string) { return redis.script('LOAD', lua); } run(sha) { return redis.evalsha(sha, 0); }`;
    const code = `export async function run() { const sha = await store.load('return 1'); return store.run(sha); }`;
    expect(placesOf('require-noscript-fallback', methods, code)).toEqual([]);
  });

  it('needs no fallback for its hash when the wrapper has one', () => {
    const code = `declare const hash: string;\nexport const run = () => store.run(hash, 'a:b');`;
    const bare = `run(sha: string, key: string) { return redis.evalsha(sha, 1, key); }`;
    const caught = `run(sha: string, key: string) { return redis.evalsha(sha, 1, key).catch(() => redis.eval(all[sha], 1, key)); }`;
    expect(placesOf('require-noscript-fallback', bare, code)).toEqual(['caller.ts warning']);
    expect(placesOf('require-noscript-fallback', caught, code)).toEqual([]);
  });
});

describe('a pure pass-through', () => {
  const scan = `let at: any = '0';\ndo { [at] = await store.scan(at); } while (at !== 0);`;

  it.each([
    `scan(at) { return redis.scan(at); }`,
    `scan = (...all) => this.client.scan(...all);`,
    `async scan(at) { const client = this.open(); return await client.scan(at, 'COUNT', 100); } open() { return redis; }`,
    `scan(at) { return this.step(at); } step(at) { return redis.scan(at); }`,
  ])('is %s', (methods) => expect(placesOf('no-broken-scan', methods, scan)).toEqual(['caller.ts error']));

  it.each([
    `async scan(at) { const [next, keys] = await redis.scan(at); return [+next, keys]; }`,
    `scan(at) { return redis.scan(at).then(withNumber); }`,
    `@Numeric() scan(at) { return redis.scan(at); }`,
    `scan(at) { if (isOff) return [0, []]; return redis.scan(at); }`,
  ])('is not %s', (methods) => expect(placesOf('no-broken-scan', methods, scan)).toEqual([]));

  it('keeps a fault of its own, and leaves one of its options to the caller', () => {
    const rule = 'no-ignored-argument';
    const own = `put(key, ttl) { return redis.set(key, 'a', { ex: ttl }); }`;
    const open = `put(key, options) { return redis.set(key, 'a', options); }`;
    expect(placesOf(rule, own, `await store.put('a:b', 60);`, 'redis4')).toEqual(['store.ts error']);
    expect(placesOf(rule, open, `await store.put('a:b', { ex: 60 });`, 'redis4')).toEqual(['caller.ts error']);
    expect(placesOf(rule, open, `await store.put('a:b', { EX: 60 });`, 'redis4')).toEqual([]);
  });

  it("shares its own object's connection, and no other's", () => {
    const methods = `own = redis.duplicate(); get(key) { return this.own.get(key); }`;
    const code = (reader: string) =>
      `const other = new Store();\nawait store.own.subscribe('news');\nexport const read = () => ${reader}.get('a:b');`;
    expect(placesOf('require-dedicated-connection', methods, code('store'))).toEqual(['caller.ts warning']);
    expect(placesOf('require-dedicated-connection', methods, code('other'))).toEqual([]);
  });
});

describe('a check and a set in one general function', () => {
  const take = `async take(name: string, owner: string) {
    if (await redis.exists(name)) return false;
    await redis.set(name, owner, 'EX', 30);
    return true;
  }`;

  it('is one race, in the function, when its callers name a lock', () => {
    const code = 'await store.take(`shop:lock:${process.pid}`, me);\nawait store.take(`shop:mutex`, me);';
    expect(placesOf('no-check-then-set', take, code)).toEqual(['store.ts warning']);
  });

  it('is none when they name other data', () => {
    expect(placesOf('no-check-then-set', take, `await store.take('shop:theme', 'dark');`)).toEqual([]);
  });
});

describe('a key that ?: chooses', () => {
  const drop = `drop(key: string) { return redis.del(key); }`;
  const choice = `const key = isAll ? 'a:*' : 'a:b';\n`;

  it('is judged on each side', () => {
    expect(placesOf('no-wildcard-key', drop, `${choice}await store.drop(key);`)).toEqual(['caller.ts error']);
  });

  it('is not judged behind a later test', () => {
    expect(placesOf('no-wildcard-key', drop, `${choice}if (!isAll) await store.drop(key);`)).toEqual([]);
  });
});
