import { emptyCart, getCart, type CartLine } from './cart';
import { redis } from './redis';

export interface OrderBook {
  insertOrder(userId: string, lines: CartLine[]): Promise<string>;
}

const CHECKOUT_COOLDOWN_SECONDS = 30;

export async function placeOrder(orders: OrderBook, userId: string): Promise<string> {
  const lines = await getCart(userId);
  if (lines.length === 0) throw new Error('The cart is empty.');

  // A double click must not place the order twice.
  const isFirst = await redis.set(`checkout_${userId}`, '1', 'EX', CHECKOUT_COOLDOWN_SECONDS, 'NX');
  if (isFirst === null) throw new Error('This order is already being placed.');

  const orderId = await orders.insertOrder(userId, lines);
  await emptyCart(userId);
  return orderId;
}
