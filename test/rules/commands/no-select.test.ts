import { IOREDIS, NODE_REDIS } from '../../support/clients';
import { testRule } from '../../support/rule-harness';

const config = { preset: 'strict' };
const IO = `import Redis from 'ioredis';\n`;
const NODE = `import { createClient } from 'redis';\n`;

testRule('no-select', {
  hits: {
    SELECT: { clients: [...IOREDIS, ...NODE_REDIS, 'redis3'], code: `redis.«select»(3);`, severity: 'warning' },
    'a pipeline': `await redis.pipeline().«select»(1).get('a:b').exec();`,
    'a raw command': { clients: ['redis5'], code: `await redis.«sendCommand»(['SELECT', '2']);` },
    'an option under strict': { config, code: `${IO}new Redis({ db: «2» });` },
    'options in a constant': { config, code: `${IO}const options = { db: 2 };\nnew Redis(«options»);` },
    'a URL under strict': { config, code: `${IO}new Redis(«\`redis://\${process.env.HOST}:6379/2\`»);` },
    'the option of node-redis': { config, clients: NODE_REDIS, code: `${NODE}createClient({ database: «1» });` },
    'the URL of node-redis': {
      config,
      clients: ['redis5'],
      code: `${NODE}createClient({ url: «'redis://cache/4'» });`,
    },
  },
  quiet: {
    'an option under recommended': { clients: IOREDIS, code: `${IO}new Redis({ db: 2 });`, hasNoCall: true },
    'database 0': {
      config,
      clients: IOREDIS,
      code: `${IO}new Redis('redis://cache:6379/0', { db: 0 });`,
      hasNoCall: true,
    },
    'an unknown database': {
      config,
      clients: IOREDIS,
      code: `${IO}new Redis({ db: Number(process.env.DB) });`,
      hasNoCall: true,
    },
    'a host that is a number': {
      config,
      clients: IOREDIS,
      code: `${IO}new Redis('redis://10.0.0.1:6379');`,
      hasNoCall: true,
    },
    'a socket path': { config, code: `${IO}new Redis('/run/redis/1');`, hasNoCall: true },
    "another client's option": {
      config,
      clients: NODE_REDIS,
      code: `${NODE}createClient({ db: 1 });`,
      hasNoCall: true,
    },
    'a query builder': { code: `import knex from 'knex';\nknex({}).select('id');`, hasNoCall: true },
  },
});
