import { redis } from './redis';

export async function remember(key: string, value: unknown, minutes?: number): Promise<void> {
  const json = JSON.stringify(value);
  if (minutes) await redis.set(`shop:${key}`, json, 'EX', minutes * 60);
  else await redis.set(`shop:${key}`, json);
}
