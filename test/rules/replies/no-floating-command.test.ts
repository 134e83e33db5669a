import { MODERN } from '../../support/clients';
import { testRule } from '../../support/rule-harness';

testRule('no-floating-command', {
  hits: {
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
    'a catch': `export function hit() {\n  redis.incr('a:b').catch(console.error);\n}`,
    'a callback': `export function hit() {\n  redis.incr('a:b', () => {});\n}`,
    'a wrapper that catches': `const drop = (key: string) => redis.del(key).catch(console.error);\nexport function run() {\n  drop('a:b');\n}`,
  },
});
