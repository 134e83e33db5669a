import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { expand, SNIPPET_CLIENTS } from '../snippets/expand';
import { eventually, heldLoader, idsUpTo, READERS, useSnippets } from '../snippets/live';

const { live, open, timesRun, expectSpreadTtls } = useSnippets();
const KEY = 'app:product:1';

test("the manual's example reads through the cache, and sees its own write", async () => {
  const manual = readFileSync(new URL('../../docs/snippets.md', import.meta.url), 'utf8');
  const { before, after } = await live.load(`
    ${['client', 'cache-aside', 'invalidate'].map((pattern) => expand('ioredis5', pattern)).join('\n')}
    let record = { price: 9 };
    const db = { findProduct: async () => record, updateProduct: async (id, changes) => (record = changes) };
    await redis.ping();
    ${/^```ts\n([^]*?)^```/m.exec(manual)![1]}
    export { before, after };`);
  expect([before, after]).toEqual([{ price: 9 }, { price: 5 }]);
  await eventually(async () => expect(await live.admin.get('app:product:42')).toBe('{"value":{"price":5}}'));
});

describe.each(SNIPPET_CLIENTS)('%s', (client) => {
  async function cacheOf(pattern: string, load) {
    const module = await open(client, [pattern, 'invalidate']);
    const create = () => module[Object.fromEntries(READERS)[pattern]](module.redis, load);
    return { ...create(), create, write: (id, write) => module.writeProduct(module.redis, id, write) };
  }

  describe.each(READERS)('%s', (pattern) => {
    test('200 concurrent misses load once, and the next read is a hit', async () => {
      const load = vi.fn(async (id) => ({ id }));
      const { get, create } = await cacheOf(pattern, load);
      expect(await Promise.all(idsUpTo(200).map(() => get('1')))).toEqual(Array(200).fill({ id: '1' }));
      expect(await create().get('1')).toEqual({ id: '1' });
      expect(load).toHaveBeenCalledTimes(1);
    });

    test('a missing record is loaded once, kept briefly, and seen as soon as it is written', async () => {
      let record: string | undefined;
      const load = vi.fn(async () => record);
      const { get, write } = await cacheOf(pattern, load);
      expect([await get('1'), await get('1')]).toEqual([null, null]);
      expect(load).toHaveBeenCalledTimes(1);
      expect(await live.admin.ttl(KEY)).toSatisfy((ttl) => ttl > 0 && ttl <= 30);
      await write('1', async () => (record = 'new'));
      expect(await get('1')).toBe('new');
    });

    test('falsy values, and strings that look like JSON, come back from the cache as they were', async () => {
      const values = [0, '', false, '123', 'null', '{"value":1}', 'gzip:'];
      const load = vi.fn(async (id) => values[id]);
      const { get } = await cacheOf(pattern, load);
      const readAll = () => Promise.all(idsUpTo(values.length).map(get));
      expect([await readAll(), await readAll()]).toEqual([values, values]);
      expect(load).toHaveBeenCalledTimes(values.length);
    });

    test('a failing loader rejects every caller, and leaves no entry, lock or stuck promise', async () => {
      const load = vi.fn().mockRejectedValueOnce(new Error('source down')).mockResolvedValue('back');
      const { get } = await cacheOf(pattern, load);
      const outcomes = await Promise.allSettled([get('1'), get('1')]);
      expect(outcomes.map((outcome) => outcome.reason?.message)).toEqual(['source down', 'source down']);
      expect(await live.admin.dbsize()).toBe(0);
      expect(await get('1')).toBe('back');
    });

    test('a corrupt entry is served from the source and replaced', async () => {
      const corrupt = ['{"value":', '', 'null', '42', '{}', '[]', '"text"', 'gzip:AAAA'];
      const ids = idsUpTo(corrupt.length);
      await Promise.all(ids.map((id) => live.admin.set(`app:product:${id}`, corrupt[id])));
      const load = vi.fn(async (id) => id);
      const { get } = await cacheOf(pattern, load);
      expect([await Promise.all(ids.map(get)), await Promise.all(ids.map(get))]).toEqual([ids, ids]);
      expect(load).toHaveBeenCalledTimes(ids.length);
    });

    test('a key of another type is served from the source', async () => {
      await live.admin.hset(KEY, 'field', 'value');
      const { get } = await cacheOf(pattern, async () => 'source');
      expect(await get('1')).toBe('source');
    });

    test('TTLs are whole, spread and within the limit', async () => {
      const { get } = await cacheOf(pattern, async (id) => id);
      for (const id of idsUpTo(40)) await get(id);
      await expectSpreadTtls(idsUpTo(40).map((id) => `app:product:${id}`));
    });
  });

  describe('cache-refresh', () => {
    test('late in its life, an entry is served at once and reloaded once in the background', async () => {
      const held = heldLoader();
      const load = vi.fn().mockResolvedValueOnce('old').mockImplementation(held.load);
      const { get } = await cacheOf('cache-refresh', load);
      await get('1');
      await live.admin.expire(KEY, 100);
      expect([await get('1'), await get('1'), await get('1')]).toEqual(['old', 'old', 'old']);
      expect(load).toHaveBeenCalledTimes(2);
      held.finish('new');
      await eventually(async () => expect(await live.admin.ttl(KEY)).toBeGreaterThan(400));
      expect(await get('1')).toBe('new');
    });
  });

  describe('cache-local', () => {
    async function withStoppedClock() {
      const clock = vi.spyOn(performance, 'now').mockReturnValue(0);
      const { get } = await cacheOf('cache-local', async (id) => id);
      const getsSentBy = async (ids: string[]) => {
        const before = await timesRun('get');
        for (const id of ids) expect(await get(id)).toBe(id);
        return (await timesRun('get')) - before;
      };
      return { clock, get, getsSentBy };
    }

    test('a hot key stops reaching Redis, until its local copy lapses', async () => {
      const { clock, get, getsSentBy } = await withStoppedClock();
      expect(await getsSentBy(Array(200).fill('1'))).toBe(5);
      await live.admin.set(KEY, '{"value":"changed"}');
      clock.mockReturnValue(2000);
      expect(await get('1')).toBe('changed');
    });

    test('it holds 1,000 ids, and drops the one read longest ago', async () => {
      const { get, getsSentBy } = await withStoppedClock();
      await getsSentBy([...Array(5).fill('kept'), ...Array(5).fill('dropped'), 'kept']);
      const others = idsUpTo(999);
      while (others.length > 0) await Promise.all(others.splice(0, 50).map(get));
      expect([await getsSentBy(['kept']), await getsSentBy(['dropped'])]).toEqual([0, 1]);
    });
  });

  test('cache-gzip compresses a value only when it is large and shrinks', async () => {
    const values = ['small', 'große Ware '.repeat(2000), randomBytes(1500).toString('base64')];
    const load = vi.fn(async (id) => values[id]);
    const { get } = await cacheOf('cache-gzip', load);
    const readAll = () => Promise.all(idsUpTo(3).map(get));
    expect([await readAll(), await readAll()]).toEqual([values, values]);
    expect(load).toHaveBeenCalledTimes(3);
    const stored = await live.admin.mget(idsUpTo(3).map((id) => `app:product:${id}`));
    expect(stored.map((text) => text.startsWith('gzip:'))).toEqual([false, true, false]);
    expect(stored[1].length).toBeLessThan(500);
  });
});
