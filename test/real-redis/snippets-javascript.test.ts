import { transformSync } from 'esbuild';
import { describe, expect, test, vi } from 'vitest';
import { expand, patternsFor } from '../snippets/expand';
import { READERS, useSnippets } from '../snippets/live';
import { lintText } from '../support/lint';

const { live, open } = useSnippets({ suffix: '-javascript' });

describe.each(['ioredis5', 'redis5', 'upstash'])('%s', (client) => {
  test.each(patternsFor(client))('%s is plain JavaScript, and clean under strict', (pattern) => {
    const code = expand(client, pattern, [], '-javascript');
    expect(() => transformSync(code, { loader: 'js' })).not.toThrow();
    expect(lintText(code, { file: 'sample.js', config: { preset: 'strict' } }).findings).toEqual([]);
  });

  test.each(READERS)('%s loads once, and loads again after invalidate', async (pattern, create) => {
    const module = await open(client, [pattern, 'invalidate']);
    const load = vi.fn(async (id) => ({ id }));
    const get = () => module[create](module.redis, load).get('1');
    expect([await get(), await get()]).toEqual([{ id: '1' }, { id: '1' }]);
    expect(load).toHaveBeenCalledTimes(1);
    await module.writeProduct(module.redis, '1', async () => {});
    await get();
    expect(load).toHaveBeenCalledTimes(2);
  });
});

test.each(['redis4', 'redis5', 'redis6'])(
  "%s: the starter's first read, sent before it has connected, is a hit",
  async (client) => {
    await live.admin.set('app:a', 'cached');
    const { first } = await live.load(
      `${expand(client, 'client', ['redis'])}\nexport const first = await redis.get('app:a');`,
    );
    expect(first).toBe('cached');
  },
);
