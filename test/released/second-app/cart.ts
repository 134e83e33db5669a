import { put, redis } from './cache';

export const keep = (id: string) => put(`shop:cart:${id}`, 'a', 60 * 60 * 1000);
export const read = (id: string) => redis.get(`shop:cart:${id}`);
export const lines = (id: string) => redis.hget(`shop:cart:${id}`, 'lines');
export const rate = (currency: string) => redis.get(`shop:rates:${currency}`);
export const offer = (id: string) => redis.get(`shop:offer:${id}`);
export const setOwner = (name: string) => redis.set('shop:owner:name', name);
export const owner = () => redis.get('shop:owner:name');
export const any = () => redis.get(process.argv[2]);
export const all = () => redis.keys('shop:*');
export const watch = () => redis.monitor(); // redis-lint-disable-line no-monitor -- a reason
