import { testRule } from '../../support/rule-harness';

testRule('no-key-collision', {
  hits: {
    'an id and an address':
      'export const put = (user: any) => [redis.set(`a:${user.id}`, 1), redis.set(«`a:${user.email}`», 1)];',
  },
  quiet: {
    'two ids':
      'export const put = (order: any) => [redis.set(`a:${order.buyerId}`, 1), redis.set(`a:${order.sellerId}`, 1)];',
    'two prefixes':
      'export const put = (user: any) => [redis.set(`a:${user.id}`, 1), redis.set(`b:${user.email}`, 1)];',
  },
});
