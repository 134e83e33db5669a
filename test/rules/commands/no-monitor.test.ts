import { IOREDIS, NODE_REDIS } from '../../support/clients';
import { testRule } from '../../support/rule-harness';

testRule('no-monitor', {
  hits: {
    ioredis: { clients: IOREDIS, code: `export const feed = await redis.«monitor»();`, severity: 'warning' },
    'node-redis': { clients: ['redis3', ...NODE_REDIS], code: `redis.«monitor»(console.log);` },
    'a raw command': `await redis.«call»('MONITOR');`,
  },
  quiet: {
    'an event': { clients: [...IOREDIS, ...NODE_REDIS], code: `redis.on('monitor', console.log);`, hasNoCall: true },
    SLOWLOG: `await redis.slowlog('GET');`,
    'another object': { code: `const health = { monitor() {} };\nhealth.monitor();`, hasNoCall: true },
    'a test file': { file: 'sample.test.ts', code: `await redis.monitor();` },
  },
});
