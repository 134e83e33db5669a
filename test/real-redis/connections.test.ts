import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, it, vi } from 'vitest';
import { IOREDIS, NODE_REDIS, sourceFor } from '../support/clients';
import { fixText, lintText, TESTS } from '../support/lint';
import { useRedis } from '../support/live';

const live = useRedis();
const rulesOn = (code: string) => lintText(code).findings.map(({ rule }) => rule);
const eventually = (check: () => unknown) => vi.waitFor(check, { timeout: 20_000 });
const dropConnections = () => live.admin.call('CLIENT', 'KILL', 'TYPE', 'normal');

it.each([...IOREDIS, 'upstash'])('the timeout fix ends the wait for a frozen server with %s', async (client) => {
  const code = sourceFor(client, `export const read = async () => redis.get('shop:a');`).replace(
    'console.error',
    '() => {}',
  );
  const [before, after] = [await live.load(code), await live.load(fixText(code, 'require-timeout'))];
  await before.read();
  await eventually(() => after.read());
  live.server.pause();
  const waiting = before.read();
  try {
    await expect(Promise.race([waiting, after.read()])).rejects.toThrow(/time/i);
  } finally {
    live.server.resume();
  }
  expect(await waiting).toBeNull();
});

it('the timeout fix ends the wait for a stopped server with node-redis 5', async () => {
  const code = sourceFor('redis5', `export const read = () => redis.get('shop:a');`).replace(
    'console.error',
    '() => {}',
  );
  const [before, after] = [await live.load(code), await live.load(fixText(code, 'require-timeout'))];
  await live.server.stop();
  await eventually(() => expect([before.redis.isReady, after.redis.isReady]).toEqual([false, false]));
  const waiting = before.read();
  try {
    await expect(Promise.race([waiting, after.read()])).rejects.toThrow();
  } finally {
    await live.server.restart();
  }
  expect(await waiting).toBeNull();
});

it.each(IOREDIS)('the retry fix fails a command in an outage, and %s still reconnects', async (client) => {
  const code = sourceFor(
    client,
    `import Redis from 'ioredis';
const redis = new Redis(process.env.REDIS_URL!, { maxRetriesPerRequest: null, retryStrategy: () => 20 });
redis.on('error', () => {});
export const read = () => redis.get('shop:a');`,
  );
  const [before, after] = [await live.load(code), await live.load(fixText(code, 'max-retries'))];
  await live.server.stop();
  const waiting = before.read();
  try {
    await expect(Promise.race([waiting, after.read()])).rejects.toThrow(/max retries/);
  } finally {
    await live.server.restart();
  }
  expect(await waiting).toBeNull();
  await eventually(async () => expect(await after.read()).toBeNull());
});

it.each(NODE_REDIS)('a lost connection ends the process until %s has a listener', async (client) => {
  const code = sourceFor(
    client,
    `import { createClient } from 'redis';
const redis = createClient({ url: process.env.REDIS_URL });
await redis.connect();
redis.once('ready', () => process.exit(0));
await redis.sendCommand(['CLIENT', 'KILL', 'ID', String(await redis.clientId()), 'SKIPME', 'no']);`,
  );
  const start = (text: string) =>
    promisify(execFile)(process.execPath, ['--input-type=module', '--eval', text], { cwd: TESTS, env: live.env });
  await expect(start(code)).rejects.toMatchObject({ code: 1, stderr: expect.stringContaining('Socket closed') });
  expect((await start(fixText(code, 'require-error-listener', { file: 'sample.mjs' }))).stderr).toContain(
    'Redis connection error',
  );
});

it.each([
  ...IOREDIS.map((client) => [
    client,
    `import Redis from 'ioredis';`,
    `new Redis(URL, { retryStrategy: () => ANSWER })`,
    'null',
  ]),
  ...NODE_REDIS.map((client) => [
    client,
    `import { createClient } from 'redis';`,
    `createClient({ url: URL, socket: { reconnectStrategy: () => ANSWER } })`,
    'false',
  ]),
])('%s stays closed once its strategy gives up', async (client, imports, creation, givingUp) => {
  const [faulty, sound] = [givingUp, '20'].map((answer) =>
    sourceFor(client, `${imports}\nconst redis = ${creation};\nredis.on('error', () => {});`)
      .replace('URL', 'process.env.REDIS_URL')
      .replace('ANSWER', answer),
  );
  expect(rulesOn(faulty)).toContain('require-reconnect');
  expect(rulesOn(sound)).not.toContain('require-reconnect');
  const [before, after] = [(await live.load(faulty)).redis, (await live.load(sound)).redis];
  await Promise.all([before.ping(), after.ping()]);
  await dropConnections();
  await eventually(async () => expect(await after.ping()).toBe('PONG'));
  await eventually(() => expect(before.ping()).rejects.toThrow(/closed/));
});

it.each([...IOREDIS, ...NODE_REDIS])('SUBSCRIBE is reported for %s exactly when GET then fails', async (client) => {
  const code = sourceFor(
    client,
    `export const follow = () => redis.subscribe('news', () => {});\nexport const read = async () => redis.get('shop:a');`,
  );
  const { follow, read } = await live.load(code);
  await read();
  await follow();
  const fails = await read().then(
    () => false,
    () => true,
  );
  expect(rulesOn(code).includes('require-dedicated-connection')).toBe(fails);
});

it.each([
  ['redis', ['popped', 'read']],
  ['own', ['read', 'popped']],
])('BLPOP on %s gives the order %j', async (name, expected) => {
  const code = sourceFor(
    'ioredis5',
    `export const own = redis.duplicate();\nexport const pop = () => ${name}.blpop('shop:jobs', 1);\nexport const read = () => redis.get('shop:a');`,
  );
  expect(rulesOn(code).includes('require-dedicated-connection')).toBe(name === 'redis');
  const { own, pop, read } = await live.load(code);
  await Promise.all([own.ping(), read()]);
  const order = [];
  await Promise.all([pop().then(() => order.push('popped')), read().then(() => order.push('read'))]);
  own.disconnect();
  expect(order).toEqual(expected);
});

it.each([
  ['redis', 2],
  ['redis.duplicate()', 1],
])('WATCH on %s lets %i of two requests take one seat', async (connection, winners) => {
  const code = sourceFor(
    'ioredis5',
    `export async function take(guest: string) {
      const own = ${connection};
      await own.watch('shop:seat');
      const replies = (await own.get('shop:seat')) ? null : await own.multi().set('shop:seat', guest, 'EX', 60).exec();
      return { own, hasWon: replies !== null };
    }`,
  );
  expect(rulesOn(code).includes('require-dedicated-connection')).toBe(winners === 2);
  const { take } = await live.load(code);
  const results = await Promise.all([take('a'), take('b')]);
  for (const { own } of results) own.disconnect();
  expect(results.filter(({ hasWon }) => hasWon)).toHaveLength(winners);
});
