import { IOREDIS, NODE_REDIS, UPSTASH } from '../../support/clients';
import { testRule } from '../../support/rule-harness';

testRule('max-ttl', {
  hits: {
    'a product': {
      clients: IOREDIS,
      code: `await redis.set('shop:a', 'on', 'EX', «24 * 60 * 60»);`,
      fixed: `'EX', 10800);`,
      message: /1 day.*3 h/,
      severity: 'hint',
      manual: true,
    },
    'a claim': { code: `await redis.set('shop:a', 'on', 'EX', «86400», 'NX');`, fixed: '10800', manual: true },
    'a session': { code: `await redis.expire('shop:session:a', «86400»);`, fixed: '10800', manual: true },
    'a TTL with a comment': { code: `await redis.expire('shop:a', «86400»); // a day`, fixed: '10800', manual: true },
    milliseconds: { clients: NODE_REDIS, code: `await redis.pExpire('shop:a', «86_400_000»);`, fixed: `10800000` },
    'a shorthand property': {
      clients: UPSTASH,
      code: `const ex = 86400;\nawait redis.set('shop:a', 'on', { «ex» });`,
      fixed: `const ex = 10800;`,
    },
    'an imported constant that nothing else uses, with no fix': {
      files: { 'times.ts': `export const DAY = 86400;` },
      code: `import Redis from 'ioredis';\nimport { DAY } from './times';\nexport const put = (redis: Redis) => redis.setex('shop:a', «DAY», 'on');`,
    },
    'a constant with other uses': {
      code: `const WEEK = 604800;\nconsole.log(WEEK);\nawait redis.expire('shop:a', «WEEK»);`,
      fixed: `'shop:a', 10800)`,
      manual: true,
    },
    'a balance': { code: `await redis.expire('shop:balance:a', «86400»);`, fixed: '10800', manual: true },
    'a raw command': {
      clients: ['redis5'],
      code: `await redis.sendCommand(['EXPIRE', 'shop:a', «'86400'»]);`,
      fixed: `'10800'`,
    },
    'a configured limit': {
      config: { limits: { maxTtlSeconds: 60 } },
      code: `await redis.expire('shop:a', «61»);`,
      fixed: `'shop:a', 60)`,
    },
    'jitter on top, with no fix': `await redis.expire('shop:a', «86400 + Math.floor(Math.random() * 60)»);`,
    'options in a constant, with no fix': {
      clients: ['redis4'],
      code: `const DAILY = { EX: 86400 };\nawait redis.«set»('shop:a', 'on', DAILY);`,
    },
    'node-redis 3, with no fix': { clients: ['redis3'], code: `redis.expire('shop:a', «86400»);` },
  },
  quiet: {
    'the limit itself': `await redis.expire('shop:a', 3 * 3600);`,
    'a minute in milliseconds': `await redis.set('shop:a', 'on', 'PX', 60_000);`,
    'a timestamp': `await redis.expireat('shop:a', 1_900_000_000);`,
    'a parameter': `export const keep = (ttl: number) => redis.expire('shop:a', ttl);`,
    'the environment': `await redis.expire('shop:a', Number(process.env.TTL));`,
    'jitter below the limit': `await redis.expire('shop:a', 10800 - Math.floor(Math.random() * 60));`,
    'a capped TTL': `await redis.expire('shop:a', Math.min(86400, 600));`,
    'a raised limit': { config: { limits: { maxTtlSeconds: 86400 } }, code: `await redis.expire('shop:a', 86400);` },
    'a large value': `await redis.setex('shop:a', 60, 86400);`,
  },
});
