import { NODE_REDIS, UPSTASH } from '../../support/clients';
import { testRule } from '../../support/rule-harness';

testRule('no-invalid-script', {
  hits: {
    MULTI: { code: `redis.eval("redis.call(«'MULTI'»)", 0);`, message: /refuses MULTI/ },
    'the time from os': { code: `redis.eval('return «os.time»()', 0);`, message: /no os\.time/ },
    'a late #! line': { code: `redis.eval(' #«!»lua\\nreturn 1', 0);`, message: /very start/ },
    'two semicolons after break': `redis.eval('for i = 1, 2 do break;«;» end', 0);`,
    'a syntax error': `await redis.eval('if true then return 1 «fi»', 0);`,
    'an unknown global': `await redis.eval('return «tonumbr»(ARGV[1])', 0, 1);`,
    'a created global': `await redis.eval('«total» = 1 return total', 0);`,
    'an unknown command': `await redis.eval("return redis.call(«'GETT'», KEYS[1])", 1, 'a:b');`,
    'a key that is not passed': `await redis.eval("return redis.call('GET', «KEYS[2]»)", 1, 'a:b');`,
    'a place after escapes': `await redis.eval('local a = \\'x\\'\\nreturn «b»', 0);`,
    'node-redis': {
      clients: NODE_REDIS,
      code: `await redis.eval("return redis.call('GET', «KEYS[1]»)", { arguments: ['a:b'] });`,
    },
    Upstash: { clients: UPSTASH, code: `await redis.eval("return redis.call('GET', «KEYS[1]»)", [], ['a:b']);` },
    'a defined command': `redis.defineCommand('read', { numberOfKeys: 1, lua: "return redis.call('GET', «KEYS[2]»)" });`,
  },
  quiet: {
    'a semicolon after break': `redis.eval('for i = 1, 2 do break; end for i = 1, 2 do break ; end', 0);`,
    'a #! line that is trimmed to the start': `redis.eval('\\n  #!lua flags=no-writes\\nreturn 1'.trim(), 0);`,
    'locals and libraries': `await redis.eval("local n = tonumber(ARGV[1]) for i, k in ipairs(KEYS) do redis.call('DEL', k) end return cjson.encode(n)", 1, 'a:b', 1);`,
    'a count from a list': `export const run = (keys: string[]) => redis.eval("return redis.call('GET', KEYS[2])", keys.length, ...keys);`,
    'a key that the script asks for first': `await redis.eval("if KEYS[2] then redis.call('DEL', KEYS[2]) end", 1, 'a:b');`,
  },
});
