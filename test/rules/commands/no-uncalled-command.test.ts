import { IOREDIS } from '../../support/clients';
import { testRule } from '../../support/rule-harness';

testRule('no-uncalled-command', {
  isAboutClients: true,
  hits: {
    'an awaited method': { clients: IOREDIS, code: `await redis.«ping»;`, fixed: 'await redis.ping();' },
    'a tested method': `export const has = () => (redis.«exists» ? 'yes' : 'no');`,
  },
  quiet: {
    'a test for a feature': `if (redis.unlink) await redis.unlink('a:b');`,
    'a method that is passed on': `export const get = redis.get.bind(redis);`,
    'another object': `declare const file: { exists: boolean };\nif (file.exists) await redis.get('a:b');`,
  },
});
