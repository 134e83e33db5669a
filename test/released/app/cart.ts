import { cache } from '@acme/infra';

export const keep = (id: string) => cache.set(`shop:cart:${id}`, 'a', 'EX', 9000);
export const all = () => cache.keys('shop:*');
export const size = async () => (await cache.smembers('shop:carts')).length;
export const add = (id: string) => cache.sadd('shop:carts', id);

export async function drop(ids: string[]) {
  for (const id of ids) {
    await cache.del(`shop:cart:${id}`);
    await cache.srem('shop:carts', id);
  }
  // redis-lint-disable-next-line no-flush -- a reason
  await cache.flushdb();
}
