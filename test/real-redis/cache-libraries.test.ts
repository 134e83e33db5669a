import { describe, expect, it } from 'vitest';
import { keyspaceOf } from '../support/keyspace';
import { lintText } from '../support/lint';
import { useRedis } from '../support/live';

const live = useRedis();
const URL = 'process.env.REDIS_URL';
const PLACE = `host: '127.0.0.1', port: Number(process.env.REDIS_PORT)`;
const keyv = (imports, made) => `import { ${imports} } from 'keyv-redis5';\n${made}`;

/** Each makes `cache` with a default TTL, or with none, and says how to close it. */
const CACHES = {
  'cache-manager 4, redis-store 2': [
    (ttl) =>
      `import manager from 'cache-manager4';\nimport store from 'cache-manager-redis-store2';\nconst cache = manager.caching({ store, ${PLACE}, ${ttl} });`,
    'cache.store.getClient().quit()',
  ],
  'cache-manager 4, ioredis': [
    (ttl) =>
      `import manager from 'cache-manager4';\nimport store from 'cache-manager-ioredis';\nconst cache = manager.caching({ store, ${PLACE}, ${ttl} });`,
    'cache.store.getClient().quit()',
  ],
  'cache-manager 5, redis-store 3': [
    (ttl) =>
      `import { caching } from 'cache-manager5';\nimport { redisStore } from 'cache-manager-redis-store';\nconst cache = await caching(redisStore, { url: ${URL}, ${ttl} });`,
    'cache.store.getClient().quit()',
  ],
  'cache-manager 5, redis-yet': [
    (ttl) =>
      `import { caching } from 'cache-manager5';\nimport { redisStore } from 'cache-manager-redis-yet';\nconst cache = await caching(redisStore, { url: ${URL}, ${ttl} });`,
    'cache.store.client.quit()',
  ],
  'cache-manager 5, ioredis-yet': [
    (ttl) =>
      `import { caching } from 'cache-manager5';\nimport { redisStore } from 'cache-manager-ioredis-yet';\nconst cache = await caching(redisStore, { ${PLACE}, ${ttl} });`,
    'cache.store.client.quit()',
  ],
  ...Object.fromEntries(
    [6, 7].map((major) => [
      `cache-manager ${major}`,
      [
        (ttl) =>
          keyv(
            'createKeyv',
            `import { createCache } from 'cache-manager${major}';\nconst cache = createCache({ stores: [createKeyv(${URL})], ${ttl} });`,
          ),
        'cache.disconnect()',
      ],
    ]),
  ),
  'Keyv 4': [
    (ttl) =>
      `import Store from 'keyv-redis2';\nimport Keyv from 'keyv4';\nconst cache = new Keyv({ store: new Store(${URL}, { useRedisSets: false }), ${ttl} });`,
    'cache.disconnect()',
  ],
  'Keyv 5': [
    (ttl) =>
      keyv(
        'default as Store',
        `import Keyv from 'keyv5';\nconst cache = new Keyv({ store: new Store(${URL}), ${ttl} });`,
      ),
    'cache.disconnect()',
  ],
  unstorage: [
    (ttl) =>
      `import { createStorage } from 'unstorage';\nimport driver from 'unstorage/drivers/redis';\nconst cache = createStorage({ driver: driver({ url: ${URL}, ${ttl} }) });`,
    'cache.dispose()',
  ],
};

describe.each(Object.entries(CACHES))('%s', (name, [make, close]) => {
  async function run(call, defaultTtl = '') {
    const code = `${make(defaultTtl)}\ntry { await ${call}; } catch {}\nawait ${close};`;
    await live.load(code);
    const [key] = await live.admin.keys('*shop:a');
    const { findings, operations } = lintText(code);
    return {
      ttl: key && (await live.admin.ttl(key)),
      rules: findings.map(({ rule }) => rule),
      sent: operations.at(-1),
    };
  }

  it.each([
    ['', '600000'],
    ['', '{ ttl: 600 }'],
    ['ttl: 90000', 'undefined'],
    ['', 'undefined'],
  ])('with the default "%s", keeps a value set with %s as the model says', async (defaultTtl, passed) => {
    const { ttl, rules, sent } = await run(`cache.set('shop:a', 'b', ${passed})`, defaultTtl);
    expect(sent.command).toBe('SET');
    const isLost = ttl === undefined || ttl === -1;
    expect(rules.includes(passed === 'undefined' ? 'require-ttl' : 'no-ignored-argument')).toBe(isLost);
    if (!isLost) expect(Math.abs(ttl - sent.expiry.seconds)).toBeLessThan(30);
  });

  it("is reported exactly when emptying it deletes another program's keys", async () => {
    await live.admin.set('other', 'b');
    const { rules } = await run(`cache.${/manager [45]/.test(name) ? 'reset' : 'clear'}()`);
    expect(rules.includes('no-flush')).toBe((await live.admin.exists('other')) === 0);
  });
});

it.each([
  ['an address on Keyv 5', `import Keyv from 'keyv5';\nconst cache = new Keyv(${URL});`],
  [
    '"store" on cache-manager 7',
    keyv(
      'createKeyv',
      `import { createCache } from 'cache-manager7';\nconst cache = createCache({ store: createKeyv(${URL}) });`,
    ),
  ],
])('reports %s, which leaves the cache in memory', async (_, made) => {
  const code = `${made}\nawait cache.set('shop:a', 'b');`;
  await live.load(code);
  expect(await live.admin.dbsize()).toBe(0);
  expect(lintText(code).findings.map(({ rule }) => rule)).toEqual(['no-ignored-argument']);
});

const edited = (name, from = '', to = '', option = '') => [
  name,
  to || option,
  CACHES[name][0](option).replace(from, to),
];

it.each([
  ...Object.keys(CACHES)
    .filter((name) => name !== 'Keyv 4')
    .map((name) => edited(name)),
  ...['4, ioredis', '5, ioredis-yet', '5, redis-yet', '5, redis-store 3'].map((name) =>
    edited(`cache-manager ${name}`, '', '', `keyPrefix: 'app:'`),
  ),
  edited('cache-manager 4, redis-store 2', '', '', `prefix: 'app:'`),
  edited('cache-manager 7', `(${URL})`, `(${URL}, { namespace: 'app' })`),
  edited('cache-manager 7', `(${URL})`, `(${URL}, { namespace: 'app', keyPrefixSeparator: '/' })`),
  edited('Keyv 4', ', { useRedisSets: false }', ' '),
  edited('Keyv 4', 'useRedisSets: false', `keyPrefix: 'top:'`, `namespace: 'app'`),
  ...[`namespace: 'app'`, `namespace: 'shop'`, `namespace: 'app', useKeyPrefix: false`].map((option) =>
    edited('Keyv 5', '', '', option),
  ),
  edited('Keyv 5', `{ store: new Store(${URL}),`, `new Store(${URL}), {`, `namespace: 'app'`),
  ...[`base: 'app'`, `base: 'app/one:', keyPrefix: 'top:'`].map((option) => edited('unstorage', '', '', option)),
])('lists the prefix that %s stores, with "%s"', async (name, _, made) => {
  const code = `${made}\nawait cache.set('shop:a', 'b');\nawait ${CACHES[name][1]};`;
  await live.load(code);
  const listed = keyspaceOf({ 'a.ts': code }).entries.map(({ prefix, shape }) => `${prefix}${shape}`);
  expect(listed).toEqual(await live.admin.keys('*shop:a'));
});

it.each([
  edited('Keyv 4'),
  edited('Keyv 5', '', '', '...settings'),
  edited('Keyv 5', /$/, `\ncache.namespace = 'app';`),
  edited('unstorage', '', '', '...settings'),
  edited('cache-manager 4, ioredis', '', '', 'redisInstance'),
])('gives no prefix for %s with "%s"', (_, __, made) => {
  const { entries } = keyspaceOf({ 'a.ts': `${made}\nawait cache.set('shop:a', 'b');` });
  expect(entries.map(({ prefix }) => prefix)).toEqual([undefined]);
});

it('keeps one key in two namespaces apart', () => {
  const file = (name) => `${CACHES['Keyv 5'][0](`namespace: '${name}'`)}\nawait cache.set('shop:a', 'b');`;
  const { entries } = keyspaceOf({ 'a.ts': file('one'), 'b.ts': file('two') });
  expect(entries.map(({ prefix }) => prefix)).toEqual(['one::one:', 'two::two:']);
});

it('does not judge a cache in memory', () => {
  expect(lintText(`import Keyv from 'keyv5';\nawait new Keyv().set('shop:a', 'b');`)).toMatchObject({
    operations: [],
    findings: [],
  });
});
