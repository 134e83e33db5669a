import { describe, expect, test, vi } from 'vitest';
import { FAMILIES, SNIPPET_CLIENTS } from '../snippets/expand';
import { idsUpTo, useSnippets } from '../snippets/live';

const { live, open, timesRun, expectSpreadTtls } = useSnippets();
const keyOf = (id: string) => `app:product:${id}`;
const fill = (keys: string[]) => live.admin.mset(keys.flatMap((key) => [key, '{"value":"cached"}']));

/** Each record is its id as a number, so the first is falsy. Other ids do not exist. */
const source = () =>
  vi.fn(async (ids: string[]) => new Map(ids.filter((id) => /^\d+$/.test(id)).map((id) => [id, Number(id)])));
const chunkSizes = (loadMany) => loadMany.mock.calls.map(([ids]) => ids.length);

describe.each(SNIPPET_CLIENTS)('%s', (client) => {
  describe('cache-batch', () => {
    async function batchCache() {
      const { redis, createProductBatchCache } = await open(client, ['cache-batch']);
      const loadMany = source();
      return { ...createProductBatchCache(redis, loadMany), loadMany };
    }

    test('reads in chunks of 100, and fills with spread TTLs', async () => {
      const { getMany, loadMany } = await batchCache();
      const ids = idsUpTo(250).reverse();
      const before = await timesRun('mget');
      expect([await getMany(ids), await getMany(ids), await getMany([])]).toEqual([
        ids.map(Number),
        ids.map(Number),
        [],
      ]);
      expect((await timesRun('mget')) - before).toBe(6);
      expect(chunkSizes(loadMany)).toEqual([100, 100, 50]);
      await expectSpreadTtls(ids.map(keyOf));
    });

    test('keeps order and repeats, and loads only what is absent or corrupt, once', async () => {
      const { getMany, loadMany } = await batchCache();
      await live.admin.mset(keyOf('1'), '{"value":"cached"}', keyOf('2'), '{"val');
      const ids = ['3', '1', 'missing', '2', '3', '0'];
      const expected = [3, 'cached', null, 2, 3, 0];
      expect([await getMany(ids), await getMany(ids)]).toEqual([expected, expected]);
      expect(loadMany.mock.calls).toEqual([[['3', 'missing', '2', '0']]]);
      expect(await live.admin.ttl(keyOf('missing'))).toSatisfy((ttl) => ttl > 0 && ttl <= 30);
    });
  });

  test('cache-warm loads in chunks, spreads the TTLs, and writes what cache-aside reads', async () => {
    const { redis, warmProductCache, createProductCache } = await open(client, ['cache-warm', 'cache-aside']);
    const loadMany = source();
    await warmProductCache(redis, [], loadMany);
    await warmProductCache(redis, [...idsUpTo(250), 'missing'], loadMany);
    expect(chunkSizes(loadMany)).toEqual([100, 100, 51]);
    await expectSpreadTtls(idsUpTo(250).map(keyOf));
    const { get } = createProductCache(redis, async () => 'not warmed');
    expect(await Promise.all(['0', '249', 'missing'].map(get))).toEqual([0, 249, null]);
  });

  describe('invalidate', () => {
    test('deletes the entry after the write, and gives its result', async () => {
      const { redis, writeProduct } = await open(client, ['invalidate']);
      await fill([keyOf('1'), keyOf('2')]);
      expect(await writeProduct(redis, '1', () => live.admin.exists(keyOf('1')))).toBe(1);
      expect(await live.admin.keys('*')).toEqual([keyOf('2')]);
    });

    test('deletes it after a failed write too, and passes the failure on', async () => {
      const { redis, writeProduct } = await open(client, ['invalidate']);
      await fill([keyOf('1')]);
      await expect(writeProduct(redis, '1', () => Promise.reject(new Error('no reply')))).rejects.toThrow('no reply');
      expect(await live.admin.dbsize()).toBe(0);
    });

    test('tries a failed delete again', async () => {
      const { redis, writeProduct } = await open(client, ['invalidate']);
      await fill([keyOf('1')]);
      const del = vi.fn((key) => redis.del(key)).mockRejectedValueOnce(new Error('connection lost'));
      await writeProduct({ del }, '1', async () => {});
      expect([del.mock.calls.length, await live.admin.dbsize()]).toEqual([2, 0]);
    });
  });

  describe('hash-buckets', () => {
    async function buckets() {
      const { redis, createProductBuckets } = await open(client, ['hash-buckets']);
      return createProductBuckets(redis);
    }

    test('spreads records over small hashes that expire', async () => {
      const { get, set, remove } = await buckets();
      for (const id of idsUpTo(300)) await set(id, Number(id));
      const keys = await live.admin.keys('*');
      expect(keys.length).toBeGreaterThan(200);
      expect(keys.filter((key) => !(Number(key.replace('app:product-bucket:', '')) < 1024))).toEqual([]);
      await expectSpreadTtls(keys);
      await remove('1');
      expect(await Promise.all(['0', '1', '299', 'missing'].map(get))).toEqual([0, undefined, 299, undefined]);
    });

    test("a write does not extend its bucket's life, and a failed one rejects", async () => {
      const { set } = await buckets();
      await set('1', 'first');
      const [key] = await live.admin.keys('*');
      await live.admin.expire(key, 100);
      await set('1', 'second');
      expect(await live.admin.ttl(key)).toSatisfy((ttl) => ttl > 0 && ttl <= 100);
      await live.admin.set(key, 'not a hash');
      await expect(set('1', 'third')).rejects.toThrow();
    });
  });

  test('scan-delete unlinks the matching keys alone, across empty pages', async () => {
    const { redis, deleteProductEntries } = await open(client, ['scan-delete']);
    await fill([...idsUpTo(1000).map(keyOf), keyOf('eu-1'), keyOf('eu-2'), 'app:order:1', 'app:product-lock:1']);
    const counts = [];
    for (const pattern of ['', 'eu-*', '*']) counts.push(await deleteProductEntries(redis, pattern));
    expect(counts).toEqual([0, 2, 1000]);
    await expect(deleteProductEntries(redis, undefined)).rejects.toThrow(TypeError);
    expect((await live.admin.keys('*')).sort()).toEqual(['app:order:1', 'app:product-lock:1']);
  });

  test('key builds the key that the caches use, and refuses an id that would break the format', async () => {
    const { redis, productKey, createProductCache } = await open(client, ['key', 'cache-aside']);
    await createProductCache(redis, async () => 1).get('商品-7');
    expect(await live.admin.keys('*')).toEqual([productKey('商品-7')]);
    expect(productKey(0)).toBe('app:product:0');
    for (const id of ['', 'a b', 'a:b', 'a\n', '"a"', '\0']) expect(() => productKey(id)).toThrow(RangeError);
  });
});

test.each(FAMILIES.ioredis)('%s: scan-delete allows for keyPrefix', async (client) => {
  const { redis, deleteProductEntries } = await open(client, ['scan-delete']);
  const prefixed = redis.duplicate({ keyPrefix: 'tenant:' });
  await fill([`tenant:${keyOf('1')}`, keyOf('1')]);
  expect(await deleteProductEntries(prefixed, '*').finally(() => prefixed.disconnect())).toBe(1);
  expect(await live.admin.keys('*')).toEqual([keyOf('1')]);
});
