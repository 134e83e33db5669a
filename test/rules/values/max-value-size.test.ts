import { expect, it } from 'vitest';
import { MODERN, NODE_REDIS, UPSTASH } from '../../support/clients';
import { lintText } from '../../support/lint';
import { testRule } from '../../support/rule-harness';

const withFiles = (code: string) =>
  `import Redis from 'ioredis';\nimport fs from 'fs';\nimport { readFile } from 'node:fs/promises';\ndeclare const redis: Redis;\n${code}`;
const query = (source: string, [open, close] = ['', ''], preset = 'strict') => ({
  config: { preset },
  code: `declare const db: any;\nconst rows = await ${source};\nawait redis.set('shop:all', ${open}JSON.stringify(rows)${close});`,
});
const MARKS: [string, string] = ['«', '»'];

testRule('max-value-size', {
  hits: {
    'repeated text': {
      clients: MODERN,
      code: `redis.set('shop:a', «'x'.repeat(10 * 1024 + 1)»);`,
      severity: 'warning',
    },
    'a long literal': `redis.setex('shop:a', 60, «'${'商'.repeat(4000)}'»);`,
    'a buffer in a variable': `const blob = Buffer.alloc(1 << 20);\nredis.pipeline().set('shop:a', «blob»);`,
    'a hash field': `redis.hset('shop:a', { name: 'x', body: «'x'.repeat(20000)» });`,
    'text inside JSON': `redis.call('SET', 'shop:a', «JSON.stringify({ body: 'x'.repeat(20000) })»);`,
    'a long array as JSON': `redis.set('shop:a', «JSON.stringify(Array.from({ length: 5000 }, (_, i) => i))»);`,
    'a long array that the client serialises': {
      clients: UPSTASH,
      code: `redis.set('shop:a', «new Array(3000).fill(0)»);`,
    },
    'many members': { code: `redis.sadd('shop:a', ...«[...Array(2001).keys()]»);`, message: /2001 elements/ },
    'many elements': { clients: NODE_REDIS, code: `redis.rPush('shop:a', «Array(5000).fill('x')»);` },
    'a counted loop': `for (let i = 0; i < 5000; i++) redis.«hset»('shop:a', 'f' + i, 1);`,
    'a whole file': withFiles(`redis.set('shop:a', «fs.readFileSync('a.pdf').toString('base64')»);`),
    'a whole file, awaited': withFiles(`const text = await readFile('a.json', 'utf8');\nredis.set('shop:a', «text»);`),
    'a lower limit': { config: { limits: { maxValueBytes: 4 } }, code: `redis.set('shop:a', «'hello'»);` },
    'findMany under strict': query('db.user.findMany({ where: { active: true } })', MARKS),
    'find under strict': query('db.User.find({}).lean()', MARKS),
    'a query builder under strict': query('db.select().from(db.users)', MARKS),
    'SQL under strict': query(`db.query('SELECT * FROM users')`, MARKS),
    'a file in a callback': withFiles(`fs.readFile('a', (error, data) => redis.set('shop:a', «data»));`),
    'a file after then': withFiles(`readFile('a').then((data) => redis.set('shop:a', «data.toString()»));`),
    'an upload': `export const put = (req) => redis.set('shop:a', «req.file.buffer»);`,
    'a file that is only held to a least size': `import { readFileSync } from 'node:fs';\nimport Redis from 'ioredis';\nexport async function keep(redis: Redis, path: string) { const file = readFileSync(path); if (file.length < 50) return; await redis.set('a:b', «file»); }`,
  },
  quiet: {
    'the error of a read': withFiles(`fs.readFile('a', (error, data) => redis.set('shop:a', String(error)));`),
    'the limit itself': `redis.set('shop:a', 'x'.repeat(10240));`,
    'an unknown value': `export const put = (value: object) => redis.set('shop:a', JSON.stringify(value));`,
    'an unknown count': `export const put = (n: number) => redis.set('shop:a', 'x'.repeat(n));`,
    'a slice': `redis.set('shop:a', 'x'.repeat(20000).slice(0, 100));`,
    'a filtered list': `redis.rpush('shop:a', ...Array(5000).fill(0).filter(Boolean));`,
    'as many elements as allowed': `redis.rpush('shop:a', ...Array(2000).fill(0));`,
    'scores and members': `redis.zadd('shop:a', 1, 'a', ...Array(3000).fill(0));`,
    'a loop over many keys': `for (let i = 0; i < 5000; i++) redis.rpush('shop:a:' + (i % 10), i);`,
    'a loop that trims': `for (let i = 0; i < 5000; i++) { redis.lpush('shop:a', i); redis.ltrim('shop:a', 0, 9); }`,
    'a loop on one field': `for (let i = 0; i < 5000; i++) redis.hset('shop:a', 'done', i);`,
    'a message': `redis.publish('news', 'x'.repeat(20000));`,
    'a script from a file': withFiles(`redis.eval(fs.readFileSync('a.lua', 'utf8'), 0);`),
    'one field of a file': withFiles(`redis.set('shop:a', JSON.parse(await readFile('a.json', 'utf8')).version);`),
    'a file whose size is checked': withFiles(
      `const data = await readFile('a');\nif (data.length < 10000) redis.set('shop:a', data);`,
    ),
    'a readFile of another kind': `declare const readFile: () => string;\nredis.set('shop:a', readFile());`,
    'constants that hold each other': `const a: any = { b: a };\nredis.set('shop:a', JSON.stringify(a));`,
    'a query under recommended': query('db.user.findMany()', undefined, 'recommended'),
    'take under strict': query('db.user.findMany({ take: 50 })'),
    'limit under strict': query('db.User.find({}).limit(50).lean()'),
    'one row under strict': query(`db.query('SELECT * FROM users WHERE id = $1', [1])`),
    'unseen options under strict': query('db.user.findMany(db.options)'),
  },
});

it('does not take a script that is read from a file for the value that it stores', () => {
  const files = { 'put.lua': `local total = 1 + ARGV[1]\nredis.call('SET', KEYS[1], total, 'EX', 60)` };
  const code = withFiles(`redis.eval(fs.readFileSync('put.lua', 'utf8'), 1, 'shop:a', 2);`);
  const { operations, findings } = lintText(code, { files });
  expect(operations.map(({ command }) => command)).toContain('SET');
  expect(findings.map(({ rule }) => rule)).not.toContain('max-value-size');
});
