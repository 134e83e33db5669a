import { IOREDIS, MODERN, NODE_REDIS, UPSTASH } from '../../support/clients';
import { testRule } from '../../support/rule-harness';

const STRICT = { preset: 'strict' };
const inFunction = (...lines: string[]) =>
  `export async function run(key: string, value: string, ttl?: number) {\n${lines.map((line) => `  ${line}\n`).join('')}}\n`;
const SET_THEN_EXPIRE = inFunction('await redis.«set»(key, value);', 'await redis.expire(key, 60);');
const FIRST_HIT = inFunction(
  'const hits = await redis.«incr»(key);',
  'if (hits === 1) await redis.expire(key, 60);',
  'return hits <= 5;',
);

testRule('require-atomic-expire', {
  hits: {
    'a pair with no wait between, as a hint': {
      code: inFunction('const count = redis.«incr»(key);', 'return [count, redis.expire(key, 60)];'),
      severity: 'hint',
    },
    'a write that opens its block, leaving no blank line there': {
      code: `export async function put(key: string, ttl?: number) {\n  await redis.«set»(key, 1);\n\n  if (ttl) {\n    await redis.expire(key, ttl);\n  }\n}`,
      fixed: `ttl?: number) {\n  if (ttl) {`,
    },
    'SET with words': { clients: IOREDIS, code: SET_THEN_EXPIRE, fixed: `set(key, value, 'EX', 60);\n}`, safe: true },
    ...Object.fromEntries(
      (
        [
          ['a named constant', 'const TTL = 10 * 60;', 'key', '', 'TTL', 'safe'],
          ['a table of constants', 'const TTL = { page: 600 };', 'key', '', 'TTL.page', 'safe'],
          ['a key builder', 'const keyOf = (id: string) => `shop:${id}`;', 'keyOf(key)', '', '60', 'safe'],
          ['a fraction', 'const TTL = 1.5;', 'key', '', 'TTL', 'manual'],
          ['a parameter', '', 'key', '', 'ttl!', 'manual'],
          ['another command in between', '', 'key', `await redis.sadd('shop:all', key);`, '60', 'unsafe'],
          ['work in between', '', 'key', 'await fetch(value);', '60', 'manual'],
          ['a field that others can change', 'export const limits = { ttl: 60 };', 'key', '', 'limits.ttl', 'manual'],
          ['a key from the clock', '', '`shop:${Date.now()}`', '', '60', 'manual'],
          [
            'a key that a callback changes',
            `let id = 'a';\nexport const next = () => (id += 'a');`,
            'id',
            '',
            '60',
            'manual',
          ],
        ] as const
      ).map(([name, head, key, between, ttl, level]) => [
        `${name}, whose fix is ${level}`,
        {
          code: `${head}\n${inFunction(`await redis.«set»(${key}, value);`, between, `await redis.expire(${key}, ${ttl});`)}`,
          fixed: `value, 'EX', ${ttl});`,
          safe: level === 'safe',
          manual: level === 'manual',
        },
      ]),
    ),
    'a TTL from the reply, with no fix': inFunction(
      'ttl = await redis.«incr»(key);',
      'await redis.expire(key, ttl * 60);',
    ),
    'a TTL that an assertion narrows, with no fix': inFunction(
      'await redis.«set»(key, value);',
      'assert(ttl);',
      'await redis.expire(key, ttl);',
    ),
    'a test of the old value, with no fix': inFunction(
      `const old = await redis.«set»(key, value, 'GET');`,
      'if (old) await redis.expire(key, 60);',
    ),
    'a key from a field that a plain call may change': {
      code: `export async function put(job: { id: string; run(): string }) {\n  await redis.«set»(job.id, job.run());\n  await redis.expire(job.id, 60);\n}`,
      fixed: 'job.run()',
      manual: true,
    },
    'a key from a builder whose field a call may change': {
      code: `const keyOf = (job: { id: string }) => 'a:' + job.id;\nexport async function put(job: { id: string; run(): string }) {\n  await redis.«set»(keyOf(job), job.run());\n  await redis.expire(keyOf(job), 60);\n}`,
      fixed: 'job.run()',
      manual: true,
    },
    'a key from a builder that destructures such a field': {
      code: `const keyOf = ({ id }: { id: string }) => 'a:' + id;\nexport async function put(job: { id: string; run(): string }) {\n  await redis.«set»(keyOf(job), job.run());\n  await redis.expire(keyOf(job), 60);\n}`,
      fixed: 'job.run()',
      manual: true,
    },
    'a key from a field, and a value that is only serialised': {
      code: `export async function put(job: { id: string }) {\n  await redis.«set»(job.id, JSON.stringify(job));\n  await redis.expire(job.id, 60);\n}`,
      fixed: 'JSON.stringify(job)',
      safe: true,
    },
    'a key from a field that the value may change': {
      code: `export async function put(job: { id: string; run(): Promise<string> }) {\n  await redis.«set»(job.id, await job.run());\n  await redis.expire(job.id, 60);\n}`,
      fixed: `'EX', 60);`,
      manual: true,
    },
    'a WATCH elsewhere in the file': {
      code: `export const guard = () => redis.watch('shop:stock');\n${inFunction('await redis.«incr»(key);', 'await redis.expire(key, 60);')}`,
      fixed: 'multi()',
      manual: true,
    },
    'a file that uses SETEX, which these statements do not': {
      code: `await redis.setex('shop:a', 9, 'on');\n${SET_THEN_EXPIRE}`,
      fixed: `redis.set(key, value, 'EX', 60);`,
      safe: true,
    },
    'a file that uses the older spelling': {
      clients: ['redis5'],
      code: `await redis.set('shop:a', 'on', { EX: 9 });\n${SET_THEN_EXPIRE}`,
      fixed: 'set(key, value, { EX: 60 });',
    },
    'SET on node-redis 4': { clients: ['redis4'], code: SET_THEN_EXPIRE, fixed: `set(key, value, { EX: 60 });\n}` },
    'SET on Upstash': { clients: UPSTASH, code: SET_THEN_EXPIRE, fixed: `set(key, value, { ex: 60 });\n}` },
    'node-redis 3, with no fix': {
      clients: ['redis3'],
      code: `redis.«set»('shop:a', 'on', () => {\n  redis.expire('shop:a', 60);\n});`,
    },
    'a timestamp': {
      code: inFunction('await redis.«set»(key, value);', 'await redis.pexpireat(key, Date.now() + 500);'),
      fixed: `'PXAT', Date.now() + 500);`,
      title: /Redis 6\.2\+/,
    },
    'a timestamp on Redis 6.0, with no fix': {
      config: { redis: { version: '6.0' } },
      code: inFunction('await redis.«set»(key, value);', 'await redis.pexpireat(key, Date.now() + 500);'),
    },
    'an optional TTL': {
      clients: ['redis5', 'redis6'],
      code: inFunction('await redis.«set»(key, value);', 'if (ttl) {', '  await redis.expire(key, ttl);', '}'),
      fixed: `{\n  if (ttl) {\n    await redis.set(key, value, { expiration: { type: 'EX', value: ttl } });\n  } else {\n    await redis.set(key, value);\n  }\n}`,
    },
    'an optional TTL without braces': {
      code: inFunction('await redis.«set»(key, value);', 'if (ttl) await redis.expire(key, ttl); // seconds'),
      fixed: `  if (ttl) await redis.set(key, value, 'EX', ttl); // seconds\n  else await redis.set(key, value);`,
    },
    'two keys in turn': {
      code: `await redis.«set»('shop:a', 1);\nawait redis.«set»('shop:b', 2);\nawait redis.expire('shop:a', 9);\nawait redis.expire('shop:b', 9);`,
      fixed: `set('shop:a', 1, 'EX', 9);\nawait redis.set('shop:b', 2);\nawait redis.expire('shop:b', 9);`,
    },
    'a SETNX lock': {
      code: inFunction(
        'if (await redis.«setnx»(key, value)) {',
        '  await redis.expire(key, 10);',
        '  return true;',
        '}',
      ),
      fixed: `if (await redis.set(key, value, 'EX', 10, 'NX')) {\n    return true;`,
      safe: false,
      manual: false,
    },
    'a SETNX that is compared': {
      clients: ['redis5', 'redis6'],
      code: inFunction(
        'const got = await redis.«setNX»(key, value);',
        'if (got === 0) return false;',
        'await redis.expire(key, 10);',
        'return got === 1;',
      ),
      fixed: `if (got === null) return false;\n  return got === 'OK';`,
    },
    'a SETNX whose number is read': {
      code: inFunction(
        'const got = await redis.«setnx»(key, value);',
        'if (got === 0) return 0;',
        'await redis.expire(key, 10);',
        'return got;',
      ),
      fixed: `const gotReply = await redis.set(key, value, 'EX', 10, 'NX');\n  const got = gotReply === 'OK' ? 1 : 0;`,
    },
    'a SETNX whose boolean is returned': {
      clients: ['redis4'],
      code: inFunction(
        'const got = await redis.«setNX»(key, value);',
        'if (got) await redis.expire(key, 10);',
        'return got;',
      ),
      fixed: `const got = Boolean(await redis.set(key, value, { EX: 10, NX: true }));\n  return got;`,
    },
    'the first hit of a window': {
      clients: [...NODE_REDIS, ...UPSTASH],
      code: FIRST_HIT,
      fixed: `const hitsReplies = await redis.multi().incr(key).expire(key, 60, 'NX').exec();\n  const hits = Number(hitsReplies[0]);\n  return`,
      title: /Redis 7\.0\+/,
    },
    'the first hit of a window, where errors come as replies': {
      clients: IOREDIS,
      code: FIRST_HIT,
      fixed: `const hitsReplies = await redis.multi().incr(key).expire(key, 60, 'NX').exec().then(repliesOrThrow);`,
    },
    'the first hit in JavaScript, with a comment': {
      file: 'sample.js',
      code: `export async function hit(key) {\n  const n = await redis.«incr»(key);\n  if (n === 1) {\n    // Starts the window.\n    await redis.expire(key, 60);\n  }\n  return n;\n}`,
      fixed: `function repliesOrThrow(results) {`,
    },
    'the first hit on Redis 6, with no fix': { config: { redis: { version: '6.2' } }, code: FIRST_HIT },
    'a counter that is always renewed': {
      clients: MODERN,
      code: inFunction('await redis.«incr»(key);', 'await redis.expire(key, 60);'),
      fixed: `await redis.multi().incr(key).expire(key, 60).exec()`,
      safe: false,
      manual: false,
    },
    'a counter under another condition, with no fix': inFunction(
      'const hits = await redis.«incr»(key);',
      'if (hits > 5) await redis.expire(key, 600);',
    ),
    'a TTL that is worked out later, with no fix': inFunction(
      'await redis.«set»(key, value);',
      'const seconds = value.length;',
      'await redis.expire(key, seconds);',
    ),
    'an exit in between, with no fix': inFunction(
      'await redis.«set»(key, value);',
      'try { JSON.parse(value); } catch { return; }',
      'await redis.expire(key, 60);',
    ),
    'an EXPIRE whose reply is used, with no fix': inFunction(
      'await redis.«set»(key, value);',
      'return redis.expire(key, 60);',
    ),
    'Promise.all, with no fix': inFunction('await Promise.all([redis.«set»(key, value), redis.expire(key, 60)]);'),
    'raw commands, with no fix': inFunction(`await redis.«call»('INCR', key);`, `await redis.call('EXPIRE', key, 60);`),
    'an EXPIRE after the MULTI, with no fix': inFunction(
      'await redis.multi().«incr»(key).exec();',
      'await redis.expire(key, 60);',
    ),
    'the first write of a collection under strict': {
      config: STRICT,
      code: inFunction(
        `await redis.«hset»(key, 'a', 1);`,
        `await redis.hset(key, 'b', 2);`,
        'await redis.expire(key, 60);',
      ),
    },
    'a collection under strict': {
      config: STRICT,
      clients: ['redis5'],
      code: inFunction('await redis.«sAdd»(key, value);', 'await redis.expire(key, 60);'),
      fixed: `await redis.multi().sAdd(key, value).expire(key, 60).exec();\n}`,
    },
    'a pipeline under strict': {
      config: STRICT,
      clients: ['ioredis5', 'upstash'],
      code: inFunction('await redis.pipeline().«incr»(key).expire(key, 60).exec();'),
      fixed: `redis.multi().incr(key)`,
    },
  },
  quiet: {
    MULTI: {
      clients: MODERN,
      config: STRICT,
      code: inFunction('await redis.multi().incr(key).expire(key, 60).exec();'),
    },
    'a MULTI in a variable': inFunction(
      'const tx = redis.multi();',
      'tx.set(key, value);',
      'tx.expire(key, 60);',
      'await tx.exec();',
    ),
    'a raw MULTI': inFunction(`await redis.call('MULTI');`, 'await redis.incr(key);', 'await redis.expire(key, 60);'),
    'a pipeline': inFunction('await redis.pipeline().incr(key).expire(key, 60).exec();'),
    'a batch that is passed in': {
      config: STRICT,
      code: `import type { ChainableCommander } from 'ioredis';\nexport const add = (batch: ChainableCommander) => batch.incr('a:b').expire('a:b', 9);`,
    },
    'a collection': inFunction('await redis.sadd(key, value);', 'await redis.expire(key, 60);'),
    'another key': inFunction('await redis.set(key, value);', 'await redis.expire(value, 60);'),
    'a SET with its own TTL': inFunction(`await redis.set(key, value, 'EX', 9);`, 'await redis.expire(key, 60);'),
    KEEPTTL: inFunction(`await redis.set(key, value, 'KEEPTTL');`, 'await redis.expire(key, 60);'),
    'a counter that starts with a TTL': inFunction(
      `await redis.set(key, 0, 'EX', 60, 'NX');`,
      'await redis.incr(key);',
      'await redis.expire(key, 60);',
    ),
    'different branches': inFunction('if (ttl) await redis.set(key, value);', 'else await redis.expire(key, 60);'),
    'an EXPIRE that comes first': inFunction('await redis.expire(key, 60);', 'await redis.incr(key);'),
    'an EXPIRE that deletes': inFunction('await redis.incr(key);', 'await redis.expire(key, 0);'),
    'different functions': `export const a = () => redis.incr('shop:n');\nexport const b = () => redis.expire('shop:n', 9);`,
    'different handlers': `process.on('a', () => redis.incr('shop:n'));\nprocess.on('b', () => redis.expire('shop:n', 9));`,
    'a read that renews': inFunction('await redis.get(key);', 'await redis.expire(key, 60);'),
  },
});
