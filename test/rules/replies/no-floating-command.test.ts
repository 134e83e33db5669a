import { MODERN } from '../../support/clients';
import { testRule } from '../../support/rule-harness';

const onKeyv = (options: string, set: string) =>
  `import KeyvRedis from 'keyv-redis5';\nimport Keyv from 'keyv5';\nconst cache = new Keyv({ store: new KeyvRedis()${options} });\nexport async function seen() {\n  cache.${set}('shop:seen', 1);\n}`;

testRule('no-floating-command', {
  hits: {
    'a Keyv that throws on errors': {
      code: onKeyv(', throwOnErrors: true', '«set»'),
      fixed: ['.catch(', 'await cache.set'],
    },
    'a dropped promise': {
      clients: MODERN,
      code: `export async function hit() {\n  redis.«incr»('a:b');\n}`,
      fixed: ['.catch((error: Error) =>', `await redis.incr('a:b')`],
    },
    'a wrapper': {
      code: `const drop = (key: string) => redis.del(key);\nexport function run() {\n  «drop»('a:b');\n}`,
      fixed: `drop('a:b').catch(`,
    },
  },
  quiet: {
    'a Keyv, which resolves on errors': { code: onKeyv('', 'set'), hasNoCall: true },
    'a catch': `export function hit() {\n  redis.incr('a:b').catch(console.error);\n}`,
    'a callback': `export function hit() {\n  redis.incr('a:b', () => {});\n}`,
    'a wrapper that catches': `const drop = (key: string) => redis.del(key).catch(console.error);\nexport function run() {\n  drop('a:b');\n}`,
  },
});
