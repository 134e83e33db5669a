import { expect, it } from 'vitest';
import { IOREDIS, MODERN, NODE_REDIS, sourceFor } from '../support/clients';
import { fixText } from '../support/lint';
import { useRedis } from '../support/live';

const live = useRedis();

/** Runs the module's `run` as written and as fixed, each time on an empty server, and gives what `look` then sees. */
async function beforeAndAfter(client, rule, body, look, config = {}) {
  const source = sourceFor(client, `export async function run() {\n  ${body}\n}`);
  const seen = [];
  for (const code of [source, fixText(source, rule, { config })]) {
    await live.admin.flushall();
    await (await live.load(code)).run();
    seen.push(await look());
  }
  return seen;
}

it.each(MODERN)('a renamed key is still read where it is written with %s', async (client) => {
  const body = "await redis.set('shop:best sellers', 'a');\nawait redis.append(`shop:best sellers`, 'b');";
  const look = async () => [await live.admin.keys('*'), await live.admin.get('shop:best-sellers')];
  expect(await beforeAndAfter(client, 'no-special-key-chars', body, look)).toEqual([
    [['shop:best sellers'], null],
    [['shop:best-sellers'], 'ab'],
  ]);
});

it.each(MODERN)('a key builder makes the same keys from odd values with %s', async (client) => {
  const body = `const day = { valueOf: () => 5, toString: () => 'Monday' };
  for (const id of [undefined, null, 0, -1, 7n, Buffer.from('b'), [1, 2], day]) {
    await redis.set(\`shop:user:\${id}\`, 'a');
    await redis.set('shop:cart:' + id, 'a');
  }`;
  const source = sourceFor(client, `export async function run() {\n  ${body}\n}`, { isJavaScript: true });
  const fixOne = (text: string) => fixText(text, 'prefer-key-builder', { file: 'sample.mjs' });
  const fixed = fixOne(fixOne(source));
  expect(fixed).toMatch(/set\(userKey\(id\)[^]*set\(cartKey\(id\)/);
  await (await live.load(fixed)).run();
  const ids = ['undefined', 'null', '0', '-1', '7', 'b', '1,2'];
  const expected = [
    ...[...ids, 'Monday'].map((id) => `shop:user:${id}`),
    ...[...ids, '5'].map((id) => `shop:cart:${id}`),
  ];
  expect((await live.admin.keys('*')).sort()).toEqual(expected.sort());
});

it.each(MODERN)('compact JSON holds the same data with %s', async (client) => {
  const body = `await redis.set('shop:cart', JSON.stringify({ lines: [1] }, null, 2));`;
  const [before, after] = await beforeAndAfter(client, 'no-pretty-json', body, () => live.admin.get('shop:cart'));
  expect(after).toBe('{"lines":[1]}');
  expect(before).not.toBe(after);
  expect(JSON.parse(before)).toEqual(JSON.parse(after));
});

it.each(MODERN)('LTRIM keeps the newest elements with %s', async (client) => {
  const [left, right] = NODE_REDIS.includes(client) ? ['lPush', 'rPush'] : ['lpush', 'rpush'];
  const fill = (push) =>
    beforeAndAfter(
      client,
      'no-unbounded-collection',
      `for (const item of 'abcd') {\n    ${push};\n  }`,
      async () => (await live.admin.lrange('shop:log', 0, -1)).join(''),
      { limits: { maxElements: 2 } },
    );
  expect(await fill(`await redis.${left}('shop:log', item)`)).toEqual(['dcba', 'dc']);
  expect(await fill(`await redis.multi().${right}('shop:log', item).exec()`)).toEqual(['abcd', 'cd']);
});

it.each(MODERN)('MAXLEN caps a stream with %s', async (client) => {
  await live.admin.config('SET', 'stream-node-max-entries', 5);
  const method = NODE_REDIS.includes(client) ? 'xAdd' : 'xadd';
  const fields = IOREDIS.includes(client) ? `'a', 'b'` : `{ a: 'b' }`;
  const body = `for (let n = 0; n < 40; n++) await redis.${method}('shop:events', '*', ${fields});`;
  const look = () => live.admin.xlen('shop:events');
  const config = { limits: { maxElements: 10 } };
  expect(await beforeAndAfter(client, 'no-unbounded-collection', body, look, config)).toEqual([40, 10]);
});
