import { describe, expect, it } from 'vitest';
import { MODERN, NODE_REDIS, sourceFor } from '../support/clients';
import { fixText } from '../support/lint';
import { useRedis } from '../support/live';

const live = useRedis();
const KEY = 'shop:entry';

describe.each(MODERN)('require-atomic-expire with %s', (client) => {
  /** Runs a test on a function body as written, and again on an empty server once it is fixed. */
  async function beforeAndAfter(body: string, test, config = {}) {
    const code = sourceFor(client, `export async function run(key: string, ttl?: number) {\n${body}\n}`);
    for (const text of [code, fixText(code, 'require-atomic-expire', { config })]) {
      await live.admin.flushall();
      await test((await live.load(text)).run);
    }
  }

  it('sets the value and the TTL', () =>
    beforeAndAfter(`await redis.set(key, 'on');\nawait redis.expire(key, 600);`, async (run) => {
      await run(KEY);
      expect(await live.admin.get(KEY)).toBe('on');
      expect(await live.admin.ttl(KEY)).toBeCloseTo(600, -2);
    }));

  it('keeps a TTL optional', () =>
    beforeAndAfter(`await redis.set(key, 'on');\nif (ttl) {\n  await redis.expire(key, ttl);\n}`, async (run) => {
      await run(KEY, 600);
      expect(await live.admin.ttl(KEY)).toBeCloseTo(600, -2);
      await run(KEY);
      expect(await live.admin.ttl(KEY)).toBe(-1);
    }));

  it("keeps SETNX's reply", () => {
    const setnx = NODE_REDIS.includes(client) ? 'setNX' : 'setnx';
    const body = `const got = await redis.${setnx}(key, 'on');\nif (got) await redis.expire(key, 600);\nreturn got;`;
    return beforeAndAfter(body, async (run) => {
      expect([await run(KEY), await run(KEY)]).toEqual(client === 'redis4' ? [true, false] : [1, 0]);
      expect(await live.admin.ttl(KEY)).toBeCloseTo(600, -2);
    });
  });

  it('keeps what a comparison of that reply says', () => {
    const setnx = NODE_REDIS.includes(client) ? 'setNX' : 'setnx';
    const taken = client === 'redis4' ? '!got' : 'got === 0';
    const body = `const got = await redis.${setnx}(key, 'on');\nif (${taken}) return 'taken';\nawait redis.expire(key, 600);\nreturn 'mine';`;
    return beforeAndAfter(body, async (run) => {
      expect([await run(KEY), await run(KEY)]).toEqual(['mine', 'taken']);
      expect(await live.admin.ttl(KEY)).toBeCloseTo(600, -2);
    });
  });

  const LIMITER = `const hits = await redis.incr(key);\nif (hits === 1) await redis.expire(key, 600);\nreturn hits;`;

  it('keeps the count, and does not restart the window', () =>
    beforeAndAfter(LIMITER, async (run) => {
      expect(await run(KEY)).toBe(1);
      expect(await live.admin.ttl(KEY)).toBeCloseTo(600, -2);
      await live.admin.expire(KEY, 100);
      expect(await run(KEY)).toBe(2);
      expect(await live.admin.ttl(KEY)).toBeLessThanOrEqual(100);
    }));

  it('still throws when the write fails', () =>
    beforeAndAfter(LIMITER, async (run) => {
      await live.admin.set(KEY, 'text');
      await expect(run(KEY)).rejects.toThrow(/not an integer|commands failed/);
    }));

  it('keeps the replies of a pipeline', () => {
    const [open, run] = NODE_REDIS.includes(client) ? ['multi', 'execAsPipeline'] : ['pipeline', 'exec'];
    const replies = [];
    return beforeAndAfter(
      `return redis.${open}().incr(key).expire(key, 600).${run}();`,
      async (send) => {
        replies.push(await send(KEY));
        expect(replies.at(-1)).toEqual(replies[0]);
        expect(await live.admin.ttl(KEY)).toBeCloseTo(600, -2);
      },
      { preset: 'strict' },
    );
  });
});
