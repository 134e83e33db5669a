import { describe, expect, it } from 'vitest';
import { IOREDIS, MODERN, NODE_REDIS, sourceFor } from '../support/clients';
import { fixText } from '../support/lint';
import { useRedis } from '../support/live';

const live = useRedis();
const together = (count: number, run: () => Promise<unknown>) => Promise.all(Array.from({ length: count }, run));

describe.each(MODERN)('with %s', (client) => {
  const pick = (ioredis: string, nodeRedis: string, upstash: string) =>
    IOREDIS.includes(client) ? ioredis : NODE_REDIS.includes(client) ? nodeRedis : upstash;

  it.each([`'1'`, 'started'])('a holder of %s releases its own lock and no other', async (value) => {
    const code = sourceFor(
      client,
      `export async function run(work) {
        const started = Date.now();
        if (!(await redis.set('shop:lock', ${value}, ${pick(`'EX', 30, 'NX'`, '{ EX: 30, NX: true }', '{ ex: 30, nx: true }')}))) return;
        try {
          await work();
        } finally {
          await redis.del('shop:lock');
        }
      }`,
    );
    const loseLock = () => live.admin.set('shop:lock', 'next holder');
    await (await live.load(code)).run(loseLock);
    expect(await live.admin.get('shop:lock')).toBeNull();

    const { run } = await live.load(fixText(code, 'no-unowned-unlock'));
    await run(async () => expect(await live.admin.exists('shop:lock')).toBe(1));
    expect(await live.admin.get('shop:lock')).toBeNull();
    await run(loseLock);
    expect(await live.admin.get('shop:lock')).toBe('next holder');
  });

  it.each([
    { step: '1', hasTtl: false, total: 20 },
    { step: '1', hasTtl: true, total: 20 },
    { step: 'amount', hasTtl: false, total: 10 },
    { step: 'amount', hasTtl: true, total: 10 },
  ])('no update is lost with a step of $step (TTL: $hasTtl)', async ({ step, hasTtl, total }) => {
    const code = sourceFor(
      client,
      `export async function add(amount: number) {
        const next = Number((await redis.get('shop:views')) ?? 0) + ${step};
        await redis.set('shop:views', String(next)${hasTtl ? pick(`, 'EX', 600`, ', { EX: 600 }', ', { ex: 600 }') : ''});
        return next;
      }`,
    );
    const racy = await live.load(code);
    await together(20, () => racy.add(0.5));
    expect(Number(await live.admin.getdel('shop:views'))).toBeLessThan(total);

    const fixed = await live.load(fixText(code, 'no-racy-update'));
    expect(await together(20, () => fixed.add(0.5))).toContain(total);
    expect(Number(await live.admin.get('shop:views'))).toBe(total);
    expect((await live.admin.ttl('shop:views')) > 0).toBe(hasTtl);
  });

  it('a single-use value goes to one caller', async () => {
    const code = sourceFor(
      client,
      `export async function redeem() {
        const user = await redis.get('shop:reset');
        if (!user) return null;
        await redis.del('shop:reset');
        return user;
      }`,
    );
    async function winners({ redeem }) {
      await live.admin.set('shop:reset', 'ada');
      return (await together(10, () => redeem())).filter(Boolean);
    }
    expect((await winners(await live.load(code))).length).toBeGreaterThan(1);
    expect(await winners(await live.load(fixText(code, 'no-racy-update')))).toEqual(['ada']);
  });
});
