import { testRule } from '../../support/rule-harness';

testRule('unchecked-call', {
  hits: {
    'one finding for a receiver': {
      code: `import 'ioredis';\nexport const read = (store: any) => [store.«hgetall»('a:b'), store.zadd('a:c', 1, 'x')];`,
      message: /2 calls/,
      severity: 'info',
    },
  },
  quiet: {
    'a method that others have too': `export const read = (store: any) => [store.get('a'), redis.get('a:b')];`,
    "the application's own method": `const fake = { hgetall: (key: string) => ({ key }) };\nfake.hgetall(String(await redis.get('a:b')));`,
  },
});
