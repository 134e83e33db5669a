import { expect, it } from 'vitest';
import { sourceFor } from '../../support/clients';
import { lintText } from '../../support/lint';

function fixesOf(body: string, name = 'put', rule = 'require-ttl') {
  const code = sourceFor('ioredis5', `export async function ${name}(id, item, balance, db) {\n${body}\n}`);
  return lintText(code, { config: { preset: 'strict' } })
    .findings.find((finding) => finding.rule === rule)!
    .fixes();
}

it.each([
  [
    'const found = await db.find(id);\nawait redis.set(`shop:product:${id}`, JSON.stringify(found));',
    'shop:product:<id>',
  ],
  ['await redis.set(`shop:page:${id}`, render(item));', 'shop:page:<id>'],
  ['await redis.set(`shop:page:${id}`, item);', 'shop:page:<id>'],
  ["await redis.set('shop:banner', 'on');", 'shop:banner'],
  ['await redis.set(`cache:user:${id}`, JSON.stringify(item));', 'cache:user:<id>'],
  ['await redis.sadd(`cache:tags:${id}`, item);', 'cache:tags:<id>'],
  ['if (await redis.get(id)) return;\nconst user = await db.find(id);\nawait redis.set(id, user);', 'id'],
])('adds a TTL in bulk to %s', (body, key) => {
  const [fix] = fixesOf(body);
  expect([fix.isManual, fix.expiringKeys]).toEqual([undefined, [key]]);
});

it.each([
  ['await redis.set(`theme:${id}`, item);'],
  ["await redis.set(`theme:${id}`, 'dark');"],
  ['await redis.set(`post:${id}`, JSON.stringify({ ...item, at: Date.now() }));'],
  ['await redis.set(`address:${id}`, JSON.stringify(await item.request.json()));'],
  ['await redis.set(`funds:${id}`, Number(await redis.get(`coins:${id}`)) * 2);'],
  ["setInterval(async () => redis.set('shop:ranks', await loadRanks()), 86400000);"],
  ['await redis.setnx(`shop:a:${id}`, item);'],
  ['await redis.set(`shop:a:${id}`, item);\nawait redis.incr(`shop:a:${id}`);'],
  ["await redis.set(`shop:a:${id}`, '1');"],
  ['await redis.set(`shop:a:${id}`, balance);'],
  ['await redis.set(`shop:a:${id}`, item);', 'saveSettings'],
  ['await redis.set(`shop:a:${item}`, id);'],
  ['await redis.set(`shop:account:${id}`, item);'],
  ['await redis.set(`shop:revoked:${id}`, item);'],
  ["await redis.set('cache:version', item);"],
  ['await redis.set(id, item);'],
  ["await redis.set(`shop:a:${id}`, item.get('access_token'));"],
  ['await redis.sadd(`shop:a:${id}`, item);'],
  ['const old = await redis.get(`shop:a:${id}`);\nawait redis.set(`shop:a:${id}`, old + item);'],
])('leaves a TTL to a person in %s', (body, name = 'put') => {
  expect(new Set(fixesOf(body, name).map((fix) => fix.isManual))).toEqual(new Set([true]));
});

it('leaves KEEPTTL with XX to a person, since it can drop a write', () => {
  const body = "await redis.set('shop:a', item);\nreturn () => redis.set('shop:a', item, 'EX', 60);";
  expect(fixesOf(body, 'put', 'no-ttl-overwrite').map((fix) => fix.isManual)).toEqual([undefined, true]);
});

it.each([
  ['shop:page', undefined],
  ['shop:account', true],
])('shortens the life of %s by a change of unit only where it is a copy', (key, isManual) => {
  const [fix] = fixesOf(`await redis.set('${key}', item, 'EX', 60 * 1000);`, 'put', 'no-ttl-unit-mismatch');
  expect(fix.isManual).toBe(isManual);
});
