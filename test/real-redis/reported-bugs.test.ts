import { spawnSync } from 'node:child_process';
import { expect, it } from 'vitest';
import { sourceFor } from '../support/clients';
import { fixText, lintText, TESTS } from '../support/lint';
import { useRedis } from '../support/live';

const live = useRedis();
const failure = (code) => `await (async () => { ${code} })().then(() => 'ran', (error) => error.message)`;
const SHA = `const sha = String(await redis.script('LOAD', 'return 1'));\nexport const run = () => redis.evalsha(sha, 0)`;
const AFTER_RESTART = `;\nawait redis.script('FLUSH');\nexport const result = ${failure('await run();')};`;
const group = (more) => `
  await redis.xgroup('CREATE', 'a:b', 'g', '0', 'MKSTREAM');
  await redis.xadd('a:b', '*', 'f', 1);
  const read = (name) => redis.xreadgroup('GROUP', 'g', name, 'STREAMS', 'a:b', '>');
  await read('crashed');
  export const result = ${more};`;
const channels = (more) => `
  const other = redis.duplicate();
  const GET = async (req) => { await other.subscribe('a:' + req.id); ${more} };
  for (const id of [1, 2, 3]) await GET({ id });
  export const result = (await redis.pubsub('CHANNELS')).length;
  other.disconnect();`;
const jobs = (options) => `
  import { Queue, Worker } from 'bullmq';
  const connection = { host: '127.0.0.1', port: Number(process.env.REDIS_PORT) };
  const queue = new Queue('mail', { connection, ${options} });
  await queue.add('one', {});
  const worker = new Worker('mail', async () => {}, { connection });
  await new Promise((resolve) => worker.on('completed', resolve));
  export const result = await queue.getCompletedCount();
  await Promise.all([worker.close(), queue.close()]);`;
const script = (lua, keys) => `export const result = ${failure(`await redis.eval(\`${lua}\`, ${keys});`)};`;

/** The rule, the program, what it gives, and what it gives once mended: by the rule's fix, or by hand. */
const BUGS = [
  [
    'require-exec',
    `export async function run() {\n  await redis.multi().incr('a:b');\n}\nawait run();\nexport const result = await redis.get('a:b');`,
    null,
    '1',
  ],
  [
    'no-uncalled-command',
    `await redis.config('RESETSTAT');\nawait redis.ping;\nexport const result = (await redis.info('commandstats')).includes('ping');`,
    false,
    true,
  ],
  [
    'no-string-arithmetic',
    `await redis.incrby('a:b', 41);\nexport const result = (await redis.get('a:b')) + 1;`,
    '411',
    42,
  ],
  [
    'no-read-to-count',
    `await redis.sadd('a:b', 1);\nawait redis.config('RESETSTAT');\nconst size = (await redis.smembers('a:b')).length;\nexport const result = [size, (await redis.info('commandstats')).includes('smembers')];`,
    [1, true],
    [1, false],
  ],
  [
    'no-date-from-json',
    `await redis.set('a:b', JSON.stringify({ at: new Date() }));\nexport const result = ${failure(`JSON.parse(await redis.get('a:b')).at.getTime();`)};`,
    /not a function/,
    'ran',
  ],
  [
    'no-check-then-set',
    `async function lock() {\n  if (await redis.get('a:lock')) return false;\n  await redis.set('a:lock', '1', 'EX', 30);\n  return true;\n}\nexport const result = await Promise.all([lock(), lock()]);`,
    [true, true],
    [true, false],
  ],
  [
    'no-timestamp-member',
    `const now = Date.now();\nconst hit = () => redis.zadd('a:b', now, now);\nawait Promise.all([hit(), hit()]);\nexport const result = await redis.zcard('a:b');`,
    1,
    2,
  ],
  [
    'require-connect',
    `import { createClient } from 'redis';\nconst client = createClient({ url: process.env.REDIS_URL });\nexport const result = ${failure(`await client.get('a:b'); client.destroy();`)};`,
    /client is closed/,
    'ran',
  ],
  [
    'require-noscript-fallback',
    SHA + AFTER_RESTART,
    /NOSCRIPT/,
    'ran',
    `${SHA}.catch(() => redis.eval('return 1', 0))${AFTER_RESTART}`,
  ],
  [
    'require-pending-reclaim',
    group(`(await read('next'))?.length ?? 0`),
    0,
    1,
    group(`(await redis.xautoclaim('a:b', 'g', 'next', 0, '0'))[1].length`),
  ],
  ['require-unsubscribe', channels(''), 3, 0, channels(`await other.unsubscribe('a:' + req.id);`)],
  ['require-job-removal', jobs(''), 1, 0, jobs('defaultJobOptions: { removeOnComplete: true }')],
  ['no-invalid-script', script('total = 1', 0), /global|readonly/, 'ran', script('local total = 1', 0)],
  [
    'no-invalid-script',
    script(`return redis.call('GET', KEYS[1])`, `0, 'a:b'`),
    /must be strings/,
    'ran',
    script(`return redis.call('GET', KEYS[1])`, `1, 'a:b'`),
  ],
  [
    'no-script-interpolation',
    'const echo = (text) => redis.eval(`return "${text}"`, 0);\nexport const result = await echo(\'" .. 1 .. "\');',
    '1',
    '" .. 1 .. "',
    'export const result = await redis.eval("return ARGV[1]", 0, \'" .. 1 .. "\');',
  ],
  [
    'no-key-type-conflict',
    `await redis.hset('a:b', 'c', 1);\nexport const result = ${failure(`await redis.get('a:b');`)};`,
    /WRONGTYPE/,
    'ran',
    `await redis.hset('a:b', 'c', 1);\nexport const result = ${failure(`await redis.hget('a:b', 'c');`)};`,
  ],
];

it.each(BUGS)(
  '%s marks a real fault, which its remedy ends',
  async (rule, code, faulty, mended, byHand = undefined) => {
    const resultOf = async (text, isReported) => {
      expect(lintText(text).findings.some((finding) => finding.rule === rule)).toBe(isReported);
      await live.admin.flushall();
      return (await live.load(text)).result;
    };
    const text = sourceFor('ioredis5', code);
    expect(await resultOf(text, true)).toEqual(faulty instanceof RegExp ? expect.stringMatching(faulty) : faulty);
    expect(await resultOf(byHand ? sourceFor('ioredis5', byHand) : fixText(text, rule), false)).toEqual(mended);
  },
);

it('no-floating-command marks a rejection that ends the process, and its fix does not', async () => {
  const text = sourceFor(
    'ioredis5',
    `function hit() {\n  redis.incr('a:b');\n}\nawait redis.hset('a:b', 'c', 1);\nhit();\nawait redis.quit();`,
    { isJavaScript: true },
  );
  const run = (code) =>
    spawnSync(process.execPath, ['--input-type=module', '-e', code], { cwd: TESTS, env: live.env }).status;
  expect(run(text)).toBe(1);
  expect(run(fixText(text, 'no-floating-command', { file: 'sample.mjs' }))).toBe(0);
});
