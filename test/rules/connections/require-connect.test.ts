import { NODE_REDIS } from '../../support/clients';
import { testRule } from '../../support/rule-harness';

testRule('require-connect', {
  hits: {
    'a pool': {
      clients: ['redis5', 'redis6'],
      code: `import { createClientPool } from 'redis';\nconst pool = «createClientPool»();\nexport const read = () => pool.get('a:b');`,
    },
    'a client that is used': {
      clients: NODE_REDIS,
      code: `import { createClient } from 'redis';\nconst client = «createClient»();\nclient.on('error', console.error);\nawait client.get('a:b');`,
      fixed: 'await client.connect();',
    },
  },
  quiet: {
    'a connect in another file': {
      clients: ['redis5'],
      code: `import { createClient } from 'redis';\nexport const client = createClient();\nexport const read = () => client.get('a:b');`,
      files: { 'main.ts': `import { client } from './sample';\nawait client.connect();` },
    },
    'an export that no file imports': {
      clients: ['redis5'],
      code: `import { createClient } from 'redis';\nexport const client = createClient();`,
      hasNoCall: true,
      files: { 'main.ts': `import Redis from 'ioredis';\nawait new Redis().get('a:b');` },
    },
    'a client that connects by itself': `await redis.get('a:b');`,
  },
});
