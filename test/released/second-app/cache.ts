import Redis from 'ioredis';

export const redis = new Redis();

export function put(key: string, value: string, seconds: number) {
  return redis.set(key, value, 'EX', seconds);
}
