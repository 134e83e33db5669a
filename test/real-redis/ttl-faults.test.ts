import { describe, expect, it } from 'vitest';
import { MODERN, NODE_REDIS, sourceFor, UPSTASH } from '../support/clients';
import { fixText, lintText } from '../support/lint';
import { useRedis } from '../support/live';

const live = useRedis();
const KEY = 'shop:entry';

describe.each(MODERN)('with %s', (client) => {
  const setWith = (option: string, ttl: string) => {
    if (NODE_REDIS.includes(client)) return `redis.set('${KEY}', 'on', { ${option}: ${ttl} })`;
    if (UPSTASH.includes(client)) return `redis.set('${KEY}', 'on', { ${option.toLowerCase()}: ${ttl} })`;
    return `redis.set('${KEY}', 'on', '${option}', ${ttl})`;
  };
  const loadBoth = async (body: string, rule: string, title?: RegExp) => {
    const code = sourceFor(client, body);
    return [await live.load(code), await live.load(fixText(code, rule, { title }))];
  };
  const ttl = () => live.admin.ttl(KEY);

  it.each([
    ['milliseconds as seconds', 'EX', '600 * 1000', 599_000, Infinity],
    ['a timestamp as a duration', 'EX', 'Math.floor(Date.now() / 1000) + 600', 1e9, Infinity],
    ['seconds as milliseconds', 'PX', 'ttlSeconds', -2, 1],
    ['a duration as a timestamp', 'EXAT', 'ttlSeconds', -2, -2],
  ])('no-ttl-unit-mismatch mends %s', async (_fault, option, amount, lowest, highest) => {
    const body = `export const put = (ttlSeconds: number) => ${setWith(option, amount)};`;
    const [faulty, fixed] = await loadBoth(body, 'no-ttl-unit-mismatch');
    await faulty.put(600);
    expect(await ttl()).toBeGreaterThanOrEqual(lowest);
    expect(await ttl()).toBeLessThanOrEqual(highest);
    await fixed.put(600);
    expect(await ttl()).toBeCloseTo(600, -2);
  });

  it('no-ttl-unit-mismatch mends EXPIRE', async () => {
    const body = `export const keep = (ttlMs: number) => redis.expire('${KEY}', ttlMs);`;
    const [faulty, fixed] = await loadBoth(body, 'no-ttl-unit-mismatch');
    await live.admin.set(KEY, 'on');
    await faulty.keep(600_000);
    expect(await ttl()).toBeGreaterThan(599_000);
    await fixed.keep(600_000);
    expect(await ttl()).toBeCloseTo(600, -2);
  });

  it('no-invalid-ttl mends a fraction', async () => {
    const [faulty, fixed] = await loadBoth(
      `export const put = (ms: number) => ${setWith('EX', 'ms / 1000')};`,
      'no-invalid-ttl',
    );
    await expect(faulty.put(600_500)).rejects.toThrow(/not an integer/);
    await fixed.put(600_500);
    expect(await ttl()).toBeCloseTo(601, -2);
    await expect(fixed.put(0)).rejects.toThrow(/invalid expire time/);
  });

  it.each(['0', '-1', 'undefined'])('no-invalid-ttl says what a TTL of %s does', async (amount) => {
    const code = sourceFor(client, `export const put = () => ${setWith('EX', amount)};`);
    const { message } = lintText(code).findings.find(({ rule }) => rule === 'no-invalid-ttl');
    const outcome = await (await live.load(code)).put().then(ttl, () => 'fails');
    expect(outcome).toBe(message.includes('never expires') ? -1 : 'fails');
  });

  const OVERWRITE = `export const open = () => ${setWith('EX', '600')};\nexport const update = () => redis.set('${KEY}', 'off');`;

  it.each([/same TTL/, /only if the key exists/])('no-ttl-overwrite keeps an expiry by %s', async (title) => {
    const [faulty, fixed] = await loadBoth(OVERWRITE, 'no-ttl-overwrite', title);
    await faulty.open();
    await faulty.update();
    expect(await ttl()).toBe(-1);
    await fixed.open();
    await fixed.update();
    expect(await live.admin.get(KEY)).toBe('off');
    expect(await ttl()).toBeCloseTo(600, -2);
    await live.admin.del(KEY);
    await fixed.update();
    expect(await ttl()).not.toBe(-1);
  });

  it('no-window-reset lets the window run out', async () => {
    const body = `export async function allow() {
      const hits = await redis.incr('${KEY}');
      await redis.expire('${KEY}', 600);
      return hits <= 2;
    }`;
    const [faulty, fixed] = await loadBoth(body, 'no-window-reset');
    const timeLeftAfterLateHit = async ({ allow }) => {
      await live.admin.del(KEY);
      expect([await allow(), await allow()]).toEqual([true, true]);
      expect(await ttl()).toBeCloseTo(600, -2);
      await live.admin.expire(KEY, 100);
      expect(await allow()).toBe(false);
      return ttl();
    };
    expect(await timeLeftAfterLateHit(faulty)).toBeGreaterThan(500);
    expect(await timeLeftAfterLateHit(fixed)).toBeLessThanOrEqual(100);
  });
});
