import { expect, it } from 'vitest';
import { sourceFor } from '../support/clients';
import { lintText } from '../support/lint';

const STORE = { config: { redis: { role: 'store' } } };
const lock = (seconds) =>
  `export async function f() { if (!(await redis.set('a:lock', '1', 'EX', ${seconds}, 'NX'))) return; await redis.del('a:lock'); }`;

const scanUnder = (condition) =>
  `const either = process.env.NODES ? new Redis.Cluster([]) : new Redis();\nexport const f = (error) => ${condition} && either.scan('0');`;

it.each([
  ['no-keys', `await redis.keys('a:*');`, {}, 'error'],
  ['no-keys', `await redis.keys('a:*');`, { file: 'scripts/count.ts' }, /script that is run by hand/],
  ['no-keys', `await redis.keys('a:*');`, { file: 'scripts/count.ts', config: { preset: 'strict' } }, 'warning'],
  ['no-keys', `export const all = () => redis.keys('a:*');`, { file: 'src/scripts/all.ts' }, 'error'],
  ['no-keys', `export const all = () => redis.keys('a:*');`, { file: 'src/tools/all.ts' }, 'error'],
  ['no-keys', `export const GET = () => redis.keys('a:*');`, { file: 'scripts/serve.ts' }, 'error'],
  ['no-keys', `export const migrateKeys = () => redis.keys('a:*');`, {}, /"migrateKeys"/],
  ['no-keys', `await redis.keys('a:*');`, { file: 'src/api.servertest.ts' }, undefined],
  ['no-keys', `await redis.keys('a:*');`, { file: 'src/__e2e__/api.ts' }, undefined],
  ['no-keys', `await redis.keys('a:*');`, { file: 'src/latest.ts' }, 'error'],
  ['require-ttl', `await redis.set('shop:banner', 'a');`, {}, 'warning'],
  ['require-ttl', `if (await redis.set('shop:sync', 'a', 'NX')) console.log();`, {}, /its only copy/],
  ['require-ttl', `if (await redis.set('shop:sync', 'a', 'NX')) await redis.del('shop:sync');`, {}, 'warning'],
  ['require-ttl', `await redis.set('shop:banner', 'a');`, STORE, undefined],
  ['require-atomic-expire', `await redis.incr('a:b'); await redis.expire('a:b', 9);`, {}, 'warning'],
  ['require-atomic-expire', `await Promise.all([redis.incr('a:b'), redis.expire('a:b', 9)]);`, {}, 'hint'],
  ['require-atomic-expire', `await redis.incr('a:views'); await redis.expire('a:views', 86400);`, {}, /next count/],
  ['require-atomic-expire', `await redis.incr('a:quota'); await redis.expire('a:quota', 86400);`, {}, 'warning'],
  [
    'no-racy-update',
    `export const view = async () => redis.set('a:views', Number(await redis.get('a:views')) + 1);`,
    {},
    'warning',
  ],
  [
    'no-racy-update',
    `import Keyv from 'keyv';\nimport KeyvRedis from '@keyv/redis';\nconst cache = new Keyv({ store: new KeyvRedis() });\nconst views = await cache.get('a:views');\nawait cache.set('a:views', views + 1);`,
    {},
    /cache library/,
  ],
  ['no-keys', `await redis.keys('a:*');`, { file: 'src/upgrades/2.ts' }, /run by hand/],
  [
    'no-keys',
    `@Injectable()\nexport class A { all() { return redis.keys('a:*'); } }`,
    { file: 'src/migration/a.ts' },
    'error',
  ],
  [
    'no-timestamp-member',
    `await redis.zadd('a:days', 1, Math.floor(Date.now() / 86400000)); await redis.zcard('a:days');`,
    {},
    undefined,
  ],
  [
    'no-undefined-in-key',
    `export const f = (a?: string) => redis.get(['a', a].filter(Boolean).join(':'));`,
    {},
    undefined,
  ],
  ['no-single-node-scan', scanUnder('error instanceof Error'), {}, /set up for a cluster/],
  ['no-single-node-scan', scanUnder('!(either instanceof Redis.Cluster)'), {}, undefined],
  ['no-unowned-unlock', lock(30), {}, 'warning'],
  ['no-unowned-unlock', lock(600), {}, /lasts 10 min/],
  ['prefer-key-builder', 'export const f = (id) => redis.get(`a:${id}`);', {}, undefined],
  [
    'prefer-key-builder',
    'export const f = (id) => redis.get(`a:b:${id}`);',
    { config: { preset: 'strict' } },
    'warning',
  ],
  ['prefer-key-builder', 'export const f = (id) => [redis.get(`a:${id}`), redis.del(`a:${id}`)];', {}, 'hint'],
  ['no-ttl-unit-mismatch', `export const f = (ttlMs) => redis.hexpire('a:b', ttlMs, 'FIELDS', 1, 'c');`, {}, 'warning'],
])('%s on %s with %j is %s', (rule, code, setting, expected) => {
  const finding = lintText(sourceFor('ioredis5', code), setting).findings.find((each) => each.rule === rule);
  if (expected instanceof RegExp)
    expect(finding).toMatchObject({ severity: 'info', message: expect.stringMatching(expected) });
  else expect(finding?.severity).toBe(expected);
});

it.each([
  ['maxmemory 16gb\ninclude local.inc\n', 'conf-maxmemory', false],
  ['include local.inc\nmaxmemory 16gb\n', 'conf-maxmemory', true],
  ['port 1\nuser default on -@all (+@all ~*)\n', 'conf-dangerous-commands', true],
  ['port 1\nuser default on +@all -@dangerous\nuser shop on +@all\n', 'conf-dangerous-commands', true],
  ['port 1\nuser default on +@all -@dangerous\nuser admin on +@all\n', 'conf-dangerous-commands', false],
  ['repl-backlog-size 1gb\nclient-output-buffer-limit replica 32mb 64mb 60\n', 'conf-replication-buffers', false],
])('judges %j for %s: %s', (text, rule, isReported) => {
  expect(lintText(text, { file: 'redis.conf' }).findings.some((each) => each.rule === rule)).toBe(isReported);
});
