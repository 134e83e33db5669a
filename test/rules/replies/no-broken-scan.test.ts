import { IOREDIS, UPSTASH } from '../../support/clients';
import { testRule } from '../../support/rule-harness';

const inAsync = (body: string) => `export async function list(found: string[]) {\n${body}\n}`;

function loop({ start = `let cursor = '0';`, scan = 'scan', body = 'cursor = next;', end = `cursor !== '0'` }) {
  const reply = scan.includes('Object') ? '{ cursor: next, keys }' : '[next, keys]';
  return inAsync(`  ${start}
  do {
    const ${reply} = await redis.${scan.replace('Object', '')}(cursor);
    ${body}
    found.push(...keys);
  } while (${end});`);
}
const hit = (parts, fixed?: string) => ({ code: loop({ scan: '«scan»', ...parts }), fixed });
const each = (name: string, body: string, iterator = '«scanIterator»()') =>
  inAsync(`  for await (const ${name} of redis.${iterator}) {\n    ${body}\n  }`);
const PAGED = ['redis5', 'redis6'] as const;
const FLATTENED = 'of entriesOfPages(redis.scanIterator()))';

testRule('no-broken-scan', {
  hits: {
    "a parsed cursor compared with '0'": hit(
      { start: 'let cursor: any = 0;', body: 'cursor = parseInt(next, 10);' },
      'while (cursor !== 0)',
    ),
    'a string cursor compared with 0': {
      fixed: `let cursor: string = '0';`,
      clients: [...IOREDIS, ...UPSTASH],
      code: inAsync(`  let cursor: number = 0;
  do {
    const reply: [string, string[]] = await redis.«scan»(cursor);
    cursor = reply[0];
  } while (cursor !== 0);`),
      severity: 'error',
      manual: true,
    },
    'a loop from node-redis 4': {
      ...hit({ scan: '«scan»Object', start: 'let cursor = 0;', end: 'cursor !== 0' }, `while (cursor !== '0')`),
      clients: [...PAGED],
      manual: true,
    },
    'a number cursor compared with a string': {
      ...hit({ scan: '«scan»Object' }, `while (cursor !== 0)`),
      clients: ['redis4'],
    },
    'a cursor tested for truth': hit({ end: 'cursor' }, `while (cursor !== '0')`),
    'a break on the cursor': hit(
      { body: 'if (!next) break;\n    cursor = next;', end: 'true' },
      `if (next === '0') break;`,
    ),
    'a test above the scan': {
      code: inAsync(`  let cursor: any;\n  while (cursor !== 0) [cursor] = await redis.«sscan»('a:b', cursor ?? 0);`),
      fixed: `while (cursor !== '0')`,
    },
    'a test that would skip the first step': inAsync(
      `  let cursor = '0';\n  while (cursor) [cursor] = await redis.«scan»(cursor);`,
    ),
    'a comparison that would skip the first step': inAsync(
      `  let cursor: any = '0';\n  while (cursor !== 0) [cursor] = await redis.«scan»(cursor);`,
    ),
    'a cursor that callers pass': {
      code: `export async function list(cursor: number = 0) {\n  do [cursor] = await redis.«scan»(cursor);\n  while (cursor !== 0);\n}`,
      fixed: `cursor: string = '0'`,
      manual: true,
    },
    'a scan that has lost its pattern': {
      clients: ['redis5'],
      code: inAsync(`  return redis.«scan»(0, { match: 'a:*' });`),
    },
    'a number as the first cursor': {
      clients: [...PAGED],
      code: inAsync(`  return redis.«scan»(0);`),
      fixed: `scan('0')`,
    },
    'a callback in node-redis 3': {
      clients: ['redis3'],
      code: `const step = (at) => redis.«scan»(at, (error, reply) => reply[0] === 0 || step(reply[0]));`,
    },
    'a break on an empty page': hit(
      { body: 'cursor = next;\n    if (!keys.length) break;' },
      `if (!keys.length) continue;`,
    ),
    'a break before the cursor moves': hit(
      { body: 'if (keys.length === 0) break;\n    cursor = next;' },
      `=== 0) {\n      cursor = next;\n      continue;\n    }\n    cursor = next;`,
    ),
    'a page in the condition': {
      code: inAsync(
        `  let [cursor, keys] = ['0', found];\n  do [cursor, keys] = await redis.«scan»(cursor);\n  while (cursor !== '0' && keys.length > 0);`,
      ),
      fixed: `while (cursor !== '0');`,
    },
    'only a page in the condition': {
      code: inAsync(
        `  let [cursor, keys] = ['0', found];\n  do [cursor, keys] = await redis.«scan»(cursor);\n  while (keys.length);`,
      ),
      fixed: `while (cursor !== '0');`,
    },
    'a break on a short page': hit({ body: 'cursor = next;\n    if (keys.length < 100) break;' }),
    'a return on an empty page': hit({ body: 'cursor = next;\n    if (keys.length === 0) return;' }),
    'a break in a stream': {
      code: each('keys', 'if (keys.length === 0) break;', '«scanStream»()'),
      fixed: 'continue;',
    },
    'a page as a key': {
      clients: [...PAGED],
      code: each('key', 'await redis.ttl(key);'),
      fixed: FLATTENED,
      manual: true,
    },
    'a page as text': { clients: ['redis5'], code: each('item', `if (item.startsWith('a')) break;`), fixed: FLATTENED },
    'a page in a template': {
      clients: ['redis5'],
      code: each('key', 'found.push(`${key}`);'),
      fixed: FLATTENED,
      manual: true,
    },
    'a page among keys': {
      code: inAsync(`  const all: string[] = [];\n  for await (const item of redis.«scanStream»()) all.push(item);`),
      fixed: 'entriesOfPages(redis.scanStream())',
    },
    'a page as a field': {
      clients: ['redis5'],
      code: each('{ field }', 'found.push(field);', `«hScanIterator»('a:b')`),
      fixed: 'entriesOfPages(redis.hScanIterator',
    },
    'a count of pages': {
      clients: ['redis5'],
      code: inAsync(`  let count = 0;\n  for await (const _key of redis.«scanIterator»()) count++;`),
      fixed: FLATTENED,
    },
    'a page in a listener': `const stream = redis.«scanStream»();\nstream.on('end', console.log).on('data', (key) => redis.ttl(key));`,
    'a key as a page': {
      clients: ['redis4', 'vercel'],
      code: each('keys', 'found.push(...keys);'),
      fixed: `const entry of redis.scanIterator()) {\n    const keys = [entry];`,
    },
    'a loop over a key': {
      clients: ['redis4'],
      code: each('page', 'for (const key of page) found.push(key);'),
      fixed: '[entry]',
      manual: true,
    },
  },
  quiet: {
    'a sound loop': { code: loop({}), clients: [...IOREDIS, ...UPSTASH] },
    'a sound loop in node-redis 4': {
      code: loop({ scan: 'scanObject', start: 'let cursor = 0;', end: 'cursor !== 0' }),
      clients: ['redis4'],
    },
    'a number tested for truth': {
      code: loop({ scan: 'scanObject', start: 'let cursor = 0;', end: 'cursor' }),
      clients: ['redis4'],
    },
    'a sound loop in node-redis 5': { code: loop({ scan: 'scanObject' }), clients: [...PAGED] },
    'a converted cursor': loop({ start: 'let cursor = 0;', body: 'cursor = Number(next);', end: 'cursor !== 0' }),
    'a cursor converted later': loop({ body: 'cursor = next;\n    cursor = +cursor;', end: 'cursor !== 0' }),
    'a loose comparison': loop({ end: 'cursor != 0' }),
    'both comparisons': loop({ end: `cursor !== 0 && cursor !== '0'` }),
    'truth beside a comparison': loop({ end: `cursor && cursor !== '0'` }),
    'a cursor that becomes null': loop({ body: `cursor = next === '0' ? null : next;`, end: 'cursor' }),
    'a first cursor of 0': loop({ start: 'let cursor: string | number = 0;' }),
    'an early Upstash release': {
      code: `import { Redis } from 'early';
const redis = Redis.fromEnv();
${loop({ end: 'cursor !== 0' })}`,
      files: { 'package.json': '{ "dependencies": { "early": "npm:@upstash/redis@1.28.0" } }' },
    },
    'a skipped empty page': loop({ body: 'cursor = next;\n    if (!keys.length) continue;' }),
    'a search for any key': loop({ body: 'cursor = next;\n    if (keys.length > 0) return keys;' }),
    'a search for a full page': loop({ body: 'cursor = next;\n    if (keys.length >= 100) break;' }),
    'an empty last page': loop({ body: `cursor = next;\n    if (cursor === '0' && !keys.length) break;` }),
    'a limit on the total': loop({ end: `cursor !== '0' && found.length < 100` }),
    'one scan for each pattern': inAsync(
      `  for (const p of found) {\n    const [, keys] = await redis.scan(0, 'MATCH', p);\n    if (!keys.length) return;\n  }`,
    ),
    'an empty page in a listener': `redis.scanStream().on('data', (keys) => { if (!keys.length) return; });`,
    'pages used as pages': {
      clients: [...PAGED],
      code: each('keys', 'found.push(...keys);\n    await redis.mGet(keys);', 'scanIterator()'),
    },
    'a page deleted whole': { clients: ['redis5'], code: each('key', 'await redis.del(key);', 'scanIterator()') },
    'a logged page': { clients: ['redis5'], code: each('key', 'console.log(`found ${key}`);', 'scanIterator()') },
    'pages flattened later': inAsync(
      `  const all = [];\n  for await (const key of redis.scanStream()) all.push(key);\n  return all.flat();`,
    ),
    'keys used as keys': {
      clients: ['redis4', 'vercel'],
      code: each('key', 'found.push(key);\n    await redis.ttl(key);', 'scanIterator()'),
    },
    'code for any version': {
      clients: ['redis4', 'redis5'],
      code: each(
        'key',
        'if (Array.isArray(key)) found.push(...key);\n    else await redis.ttl(key);',
        'scanIterator()',
      ),
    },
  },
});
