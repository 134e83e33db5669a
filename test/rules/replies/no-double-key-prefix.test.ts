import { IOREDIS } from '../../support/clients';
import { testRule } from '../../support/rule-harness';
import { helperHits } from '../commands/scan-helpers';

const prefixed = (body: string, options = `{ keyPrefix: PREFIX }`) =>
  `import Redis from 'ioredis';\nconst PREFIX = 'shop:';\nconst redis = new Redis(${options});\nexport async function run(pattern: string) {\n  ${body}\n}`;
const nodeRedis = (option: string, body: string) =>
  `import { createClient } from 'redis';\nconst redis = createClient({ ${option}: 'shop:' });\n${body}`;
const KEYS = `const keys = await redis.keys('shop:*');\n  `;
const STRIP = '(key: string) => key.slice(PREFIX.length)';

testRule('no-double-key-prefix', {
  hits: {
    ...helperHits('for (const key of keys) await redis.«ttl»(key);', `key.slice('shop:'.length)`),
    'a streamed page': {
      clients: IOREDIS,
      code: prefixed(
        'for await (const page of redis.scanStream({ match: `${PREFIX}a:*` })) await redis.«unlink»(page);',
      ),
      fixed: `unlink(page.map(${STRIP}))`,
      manual: true,
    },
    'a spread list': { code: prefixed(`${KEYS}await redis.«del»(...keys);`), fixed: `...Array.from(keys, ${STRIP})` },
    'one key': {
      code: prefixed(`${KEYS}for (const key of keys) await redis.«ttl»(key);`),
      fixed: 'ttl(key.slice(PREFIX.length))',
      manual: true,
    },
    'a pipeline': {
      code: prefixed(`${KEYS}const batch = redis.pipeline();\n  keys.forEach((key) => batch.«del»(key));`),
      fixed: 'del(key.slice(PREFIX.length))',
    },
    'collected pages': {
      code: prefixed(`const all = new Set<string>();
  const [, page] = await redis.scan(0, 'MATCH', pattern);
  page.forEach((key) => all.add(key));
  return redis.«mget»([...all].slice(0, 9));`),
      fixed: 'key.startsWith(PREFIX) ? key.slice(PREFIX.length) : key',
    },
    'a function in the file': {
      code: prefixed(`const find = async () => {\n  ${KEYS}return keys;\n  };\n  await redis.«del»(await find());`),
      fixed: `Array.from(await find(), ${STRIP})`,
    },
    'a prefix from the environment': {
      code: prefixed(
        `const keys = await redis.keys('*');\n  await redis.«del»(keys);`,
        '{ keyPrefix: process.env.PREFIX }',
      ),
      fixed: `key.slice((redis.options.keyPrefix ?? '').length)`,
    },
    'node-redis 6': {
      clients: ['redis6'],
      code: nodeRedis(
        'keyPrefix',
        `for await (const keys of redis.scanIterator({ MATCH: 'shop:*' })) await redis.«mGet»(keys);`,
      ),
      fixed: `key.slice('shop:'.length)`,
    },
    'a pattern without the prefix': prefixed(`await redis.«del»(await redis.keys('cart:*'));`),
    'node-redis 3': {
      clients: ['redis3'],
      code: nodeRedis('prefix', `redis.keys('*', (error, keys) => redis.«del»(keys));`),
    },
  },
  quiet: {
    'a helper that strips the prefix': prefixed(
      `const find = async (client) => (await client.keys('*')).map((key) => key.slice(5));\n  await redis.del(await find(redis));`,
    ),
    'a helper that is given another client': prefixed(
      `const find = (client) => client.keys('*');\n  await redis.del(await find(new Redis()));`,
    ),
    'no prefix': prefixed(`${KEYS}await redis.del(keys);`, ''),
    'an empty prefix': prefixed(`${KEYS}await redis.del(keys);`, `{ keyPrefix: '' }`),
    'a stripped list': prefixed(`${KEYS}await redis.del(keys.map((key) => key.replace(PREFIX, '')));`),
    'a stripped key': prefixed(`${KEYS}for (const key of keys) await redis.del(key.slice(5));`),
    'a reassigned list': prefixed(
      `let keys = await redis.keys('*');\n  keys = keys.map(strip);\n  await redis.del(keys);`,
    ),
    'a copy without the prefix': prefixed(`${KEYS}await redis.duplicate({ keyPrefix: '' }).del(keys);`),
    'another prefix': prefixed(`${KEYS}await new Redis({ keyPrefix: 'backup:' }).get(keys[0]);`),
    'members of a set': prefixed(`const [, ids] = await redis.sscan('a:b', 0);\n  await redis.del(ids);`),
    'keys as values': prefixed(`${KEYS}await redis.sadd('a:b', keys);`),
    'a raw command in node-redis': {
      clients: ['redis6'],
      code: nodeRedis('keyPrefix', `await redis.sendCommand(['DEL', ...(await redis.keys('*'))]);`),
    },
  },
});
