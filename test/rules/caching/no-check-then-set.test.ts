import { testRule } from '../../support/rule-harness';

testRule('no-check-then-set', {
  hits: {
    'a lock': {
      code: `export async function lock() {\n  if (await redis.get('a:lock')) return false;\n  await redis.«set»('a:lock', '1', 'EX', 30);\n  return true;\n}`,
      severity: 'warning',
      fixed: `'EX', 30, 'NX')`,
    },
    'a limit': {
      code: `export async function allow() {\n  if (Number(await redis.get('a:hits')) >= 10) return false;\n  await redis.«incr»('a:hits');\n  return true;\n}`,
      severity: 'info',
    },
  },
  quiet: {
    'a cache fill': `export async function read(load: () => Promise<string>) {\n  const hit = await redis.get('a:b');\n  if (hit) return hit;\n  await redis.set('a:b', await load(), 'EX', 30);\n}`,
    'a script': `await redis.eval("if not redis.call('GET', KEYS[1]) then redis.call('SET', KEYS[1], 1, 'EX', 30) end", 1, 'a:lock');`,
  },
});
