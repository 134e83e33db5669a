import { NODE_REDIS } from '../../support/clients';
import { testRule } from '../../support/rule-harness';

testRule('require-noscript-fallback', {
  hits: {
    'a kept hash': `const sha = String(await redis.script('LOAD', 'return 1'));\nexport const run = () => redis.«evalsha»(sha, 0);`,
    'a comment that only names the error': `const sha = String(await redis.script('LOAD', 'return 1'));\n// NOSCRIPT\nexport const run = () => redis.«evalsha»(sha, 0);`,
    'node-redis': {
      clients: NODE_REDIS,
      code: `const sha = await redis.scriptLoad('return 1');\nexport const run = () => redis.«evalSha»(sha);`,
    },
  },
  quiet: {
    'a fallback': `declare const sha: string;\nexport const run = () => redis.evalsha(sha, 0).catch(() => redis.eval('return 1', 0));`,
    'a load each time': `export async function run() {\n  const sha = String(await redis.script('LOAD', 'return 1'));\n  return redis.evalsha(sha, 0);\n}`,
    'a defined command': `redis.defineCommand('one', { lua: 'return 1', numberOfKeys: 0 });\nexport const run = () => (redis as any).one();`,
  },
});
