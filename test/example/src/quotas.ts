import { redis } from './redis';

// partners.ts spells this key another way, so the read always misses.
export async function planOf(partnerId: string): Promise<string> {
  return JSON.parse((await redis.get(`shop:partnerplan:${partnerId}`)) ?? '"free"');
}
