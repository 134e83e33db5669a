import { expect, it } from 'vitest';
import { CLIENTS, type ClientName, IOREDIS, MODERN, NODE_REDIS, sourceFor, UPSTASH } from '../support/clients';
import { fixText } from '../support/lint';
import { useRedis } from '../support/live';

const live = useRedis({ cluster: true });

const numbered = (count: number) => Array.from({ length: count }, (_, index) => `shop:item:${index}`);
const KEYS = numbered(250);

/** Samples are written in the spelling of node-redis, which the other clients have in lower case. */
async function loadBoth(client: ClientName, rule: string, code: string) {
  const spelt = CLIENTS[client].package === 'redis' ? code : code.replace(/redis\.\w+/g, (call) => call.toLowerCase());
  const text = sourceFor(client, spelt);
  return { before: (await live.load(text)).run, after: (await live.load(fixText(text, rule))).run };
}

const keyList = (client: ClientName) => (UPSTASH.includes(client) ? '...keys' : 'keys');
const fill = () => live.admin.mset(KEYS.flatMap((key) => [key, `value of ${key}`]));

/** How often the server ran a command during some work. */
async function timesSent(command: string, work: () => Promise<unknown>) {
  await live.admin.config('RESETSTAT');
  await work();
  return Number(new RegExp(`cmdstat_${command}:calls=(\\d+)`).exec(await live.admin.info('commandstats'))?.[1] ?? 0);
}

it.each(MODERN)('a fixed flush sends ASYNC with %s', async (client) => {
  await live.admin.config('SET', 'slowlog-log-slower-than', '0');
  for (const method of ['flushDb', 'flushAll']) {
    const { before, after } = await loadBoth(client, 'no-flush', `export const run = () => redis.${method}();`);
    for (const [run, sent] of [
      [before, method],
      [after, `${method} async`],
    ]) {
      await fill();
      await run();
      const log = (await live.admin.slowlog('GET', 20)) as string[][][];
      const flush = log.map((entry) => entry[3].join(' ').toLowerCase()).find((words) => words.startsWith('flush'));
      expect(flush).toBe(sent.toLowerCase());
      expect(await live.admin.dbsize()).toBe(0);
    }
  }
});

it.each([
  ...IOREDIS.map((client) => [client, `call('KEYS', pattern)`]),
  ...NODE_REDIS.map((client) => [client, `sendCommand(['KEYS', pattern])`]),
  ['upstash', `exec(['KEYS', pattern])`],
])('SCAN finds what a raw KEYS finds with %s', async (client: ClientName, call) => {
  await fill();
  const { before, after } = await loadBoth(client, 'no-keys', `export const run = (pattern) => redis.${call};`);
  expect((await after('shop:item:1*')).sort()).toEqual((await before('shop:item:1*')).sort());
});

it.each(MODERN)('reading in steps gives the whole collection with %s', async (client) => {
  const members = [...numbered(2500), '7', '{"a":1}'];
  // Redis orders these by their bytes, and JavaScript the other way round.
  const tied = [0, '\uFF21', 0, '\u{1F600}'];
  await live.admin
    .pipeline()
    .sadd('set', members)
    .rpush('list', ...members, '7')
    .zadd('sorted', ...members.flatMap((member, index) => [index % 9, member]), ...tied, 'inf', 'top', '-inf', 'bottom')
    .hset('hash', ...members.flatMap((member, index) => [member, index / 2]))
    .exec();
  const unordered = (reply) =>
    Object.entries(reply)
      .map((entry) => JSON.stringify(Array.isArray(reply) ? entry[1] : entry))
      .sort();
  const hashReads = UPSTASH.includes(client) ? [] : ['hGetAll', 'hKeys', 'hVals'];
  for (const [read, key, normalise] of [
    ['sMembers(key)', 'set', unordered],
    ['lRange(key, 0, -1)', 'list', (reply) => reply],
    ['zRange(key, 0, -1)', 'sorted', (reply) => reply],
    ...hashReads.map((method) => [`${method}(key)`, 'hash', unordered]),
  ]) {
    const { before, after } = await loadBoth(client, 'no-unbounded-read', `export const run = (key) => redis.${read};`);
    expect(Object.keys(await after(key)).length).toBeGreaterThan(2500);
    for (const each of [key, 'missing']) expect(normalise(await after(each))).toEqual(normalise(await before(each)));
  }
});

it.each([...IOREDIS, ...NODE_REDIS])('a scanned hash inherits what HGETALL inherits with %s', async (client) => {
  await live.admin.hset('hash', '__proto__', 'a', 'name', 'b');
  const code = 'export const run = (key) => redis.hGetAll(key);';
  const { before, after } = await loadBoth(client, 'no-unbounded-read', code);
  const [whole, scanned] = [await before('hash'), await after('hash')];
  expect('constructor' in scanned).toBe('constructor' in whole);
  expect(Object.keys(scanned)).toEqual(['__proto__', 'name']);
});

it.each(MODERN)('chunks give the reply of the whole with %s', async (client) => {
  const fixed = (call: string) =>
    loadBoth(client, 'max-batch-size', `export const run = (keys: string[]) => redis.${call};`);
  await fill();
  const mget = await fixed(`mGet(keys)`);
  expect(await mget.after([...KEYS, 'missing'])).toEqual(await mget.before([...KEYS, 'missing']));
  expect(await timesSent('mget', () => mget.after(KEYS))).toBe(3);
  expect(await mget.after([])).toEqual([]);

  const del = await fixed(`del(${keyList(client)})`);
  expect(await del.after(KEYS)).toBe(250);
  const mset = await fixed(`mSet(Object.fromEntries(keys.map((key) => [key, 'new'])))`);
  expect(await mset.after(KEYS)).toBe(await mset.before(KEYS.slice(0, 1)));
  expect(await del.before(KEYS)).toBe(250);

  const push = await fixed(`lPush('list', ${keyList(client)})`);
  expect([await push.before(KEYS), await push.after(KEYS)]).toEqual([250, 500]);
  expect(await live.admin.lrange('list', 0, 249)).toEqual(await live.admin.lrange('list', 250, 499));
});

const readEach = (read: string) => `export async function run(keys: string[]) {
  const found = [];
  for (const key of keys) {
    const reply = await redis.${read};
    found.push([key, reply]);
  }
  return found;
}`;

it.each(MODERN)('a batched loop reads the same replies with %s', async (client) => {
  await fill();
  const keys = ['missing', ...KEYS];
  for (const read of ['ttl(key)', 'get(key)']) {
    const { before, after } = await loadBoth(client, 'no-command-in-loop', readEach(read));
    expect(await after(keys)).toEqual(await before(keys));
    expect(await after([])).toEqual([]);
    expect(await timesSent('mget', () => after(keys))).toBe(read === 'get(key)' ? 3 : 0);
  }
});

it.each(MODERN)('a pipelined loop writes the same, and still throws, with %s', async (client) => {
  const { before, after } = await loadBoth(
    client,
    'no-command-in-loop',
    `export async function run(keys: string[]) {
      for (const key of keys) {
        if (key === 'skip') continue;
        if (key === 'stop') break;
        await redis.incr(key);
      }
    }`,
  );
  await live.admin.set('text', 'no number');
  for (const run of [before, after]) {
    await run([...KEYS, 'stop', 'late']);
    await run(['skip']);
    await run([]);
    await expect(run(['text'])).rejects.toThrow();
  }
  expect(await live.admin.mget([...KEYS, 'late'])).toEqual([...KEYS.map(() => '2'), null]);
});

it.each([`await redis.rPush('list', item);`, 'seen.push(await redis.get(item));', 'seen.push(await redis.ttl(item));'])(
  'a batched loop reaches an item that is added while it waits: %s',
  async (body) => {
    const code = `export async function run(items: string[], seen: unknown[]) {\n  for (const item of items) ${body}\n}`;
    const { after } = await loadBoth('redis5', 'no-command-in-loop', code);
    const [items, seen] = [['first'], []];
    const running = after(items, seen);
    items.push('late');
    await running;
    expect(seen.length + (await live.admin.llen('list'))).toBe(2);
  },
);

it.each(['redis4', 'vercel'] as const)('a pipelined scan reaches every key with %s', async (client) => {
  const code = `export async function run() {
    for await (const key of redis.scanIterator()) await redis.del(key);
  }`;
  const { run } = await live.load(fixText(sourceFor(client, code), 'no-command-in-loop'));
  await fill();
  await run();
  expect(await live.admin.dbsize()).toBe(0);
  await run();
});

it.each([
  ['ioredis5', `import { Cluster } from 'ioredis';\nconst redis = new Cluster([process.env.CLUSTER_URL]);`],
  [
    'redis5',
    `import { createCluster } from 'redis';\nconst redis = createCluster({ rootNodes: [{ url: process.env.CLUSTER_URL }] });`,
  ],
])('a batched loop crosses the slots of a cluster with %s', async (client: ClientName, preamble) => {
  await Promise.all(KEYS.map((key) => live.cluster.set(key, key)));
  const { after } = await loadBoth(client, 'no-command-in-loop', `${preamble}\n${readEach('get(key)')}`);
  expect(await after(KEYS)).toEqual(KEYS.map((key) => [key, key]));
});

it.each(MODERN)('an empty list fails until it is guarded with %s', async (client) => {
  for (const [method, nothing, something] of [
    ['mGet', [], ['one']],
    ['del', 0, 1],
    ['unlink', 0, 1],
  ]) {
    const code = `export async function run() {
      const keys = await redis.sMembers('index');
      return await redis.${method}(${keyList(client)});
    }`;
    const { before, after } = await loadBoth(client, 'no-empty-key-list', code);
    await live.admin.del('index');
    await expect(before()).rejects.toThrow(/wrong number of arguments/);
    expect(await after()).toEqual(nothing);
    await live.admin.multi().sadd('index', 'entry').set('entry', 'one').exec();
    expect(await after()).toEqual(something);
  }
});
