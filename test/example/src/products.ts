import { redis } from './redis';

export interface Product {
  id: string;
  name: string;
  priceInCents: number;
}

export interface Catalog {
  findProduct(id: string): Promise<Product | null>;
}

const productKey = (id: string) => `shop:product:${id}`;

export async function getProduct(catalog: Catalog, id: string): Promise<Product | null> {
  const cached = await redis.get(productKey(id));
  if (cached !== null) return JSON.parse(cached);

  const product = await catalog.findProduct(id);
  await redis.set(productKey(id), JSON.stringify(product));
  return product;
}

export async function countCachedProducts(): Promise<number> {
  const keys = await redis.keys('shop:product:*');
  return keys.length;
}
