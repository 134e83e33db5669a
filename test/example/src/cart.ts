import { redis } from './redis';

export interface CartLine {
  productId: string;
  quantity: number;
}

const CART_TTL_SECONDS = 7 * 24 * 60 * 60;

export async function getCart(userId: string): Promise<CartLine[]> {
  const stored = await redis.get(`shop:cart:${userId}`);
  return stored === null ? [] : JSON.parse(stored);
}

export async function saveCart(userId: string, lines: CartLine[]): Promise<void> {
  await redis.set(`shop:cart:${userId}`, JSON.stringify(lines), 'EX', CART_TTL_SECONDS);
}

export async function emptyCart(userId: string): Promise<void> {
  await redis.del(`shop:cart:${userId}`);
}
