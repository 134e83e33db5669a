import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';
import { expect, onTestFinished, test, vi } from 'vitest';
import { expand, FAMILIES, SNIPPET_CLIENTS } from '../snippets/expand';
import { eventually, heldLoader, idsUpTo, skipAhead, useSnippets } from '../snippets/live';

const { live, open } = useSnippets();
const keyOf = (id: string) => `app:product:${id}`;
const lockOf = (id: string) => `app:product-lock:${id}`;

/** Every client at once, so that they share the waits. Each uses its own name as the id. */
async function withEveryClient(patterns: string[], run: (snippets, id: string) => Promise<void>) {
  const opened = await Promise.all(SNIPPET_CLIENTS.map((client) => open(client, patterns)));
  await Promise.all(opened.map((snippets, index) => run(snippets, SNIPPET_CLIENTS[index])));
}

test('a warmed entry is not reloaded until the last quarter of its TTL', () =>
  withEveryClient(['cache-warm', 'cache-refresh'], async (snippets, client) => {
    const id = `warm-${client}`;
    const ids = [id, `${id}-missing`];
    await eventually(() => snippets.warmProductCache(snippets.redis, ids, async () => new Map([[id, 'warm']])));
    const load = vi.fn(async () => 'new');
    const { get } = snippets.createProductRefreshingCache(snippets.redis, load);
    expect(await Promise.all(ids.map(get))).toEqual(['warm', null]);
    expect(load).not.toHaveBeenCalled();
    await live.admin.expire(keyOf(id), 140);
    await eventually(async () => expect(await get(id)).toBe('new'));
  }));

test('a failed refresh keeps the entry, and is tried again after a pause', () =>
  withEveryClient(['cache-refresh'], async ({ redis, createProductRefreshingCache }, id) => {
    const loadedAt: number[] = [];
    const { get } = createProductRefreshingCache(redis, async () => {
      if (loadedAt.push(performance.now()) === 1) throw new Error('source down');
      return 'new';
    });
    await live.admin.set(keyOf(id), '{"value":"old"}');
    expect(await get(id)).toBe('old');
    await eventually(async () => expect(await get(id)).toBe('new'));
    expect(loadedAt[1] - loadedAt[0]).toBeGreaterThan(900);
    expect(console.warn).toHaveBeenCalledWith(expect.any(String), 'source down');
  }));

test('the lock is renewed during a load, and the others wait beyond its first term', async () => {
  const [holder, waiter] = [heldLoader(), vi.fn()];
  const reads = [];
  const polls = [];
  await withEveryClient(['cache-lock'], async ({ redis, createProductLockedCache }, id) => {
    reads.push(createProductLockedCache(redis, holder.load).get(id));
    await eventually(() => expect(holder.load).toHaveBeenCalledWith(id));
    // Only a renewal brings this term back down.
    await live.admin.pexpire(lockOf(id), 600_000);
    await eventually(async () => expect(await live.admin.pttl(lockOf(id))).toSatisfy((ms) => ms > 0 && ms <= 5000));
    const get = vi.fn((key) => redis.get(key));
    polls.push(get);
    reads.push(createProductLockedCache({ get, set: (...args) => redis.set(...args) }, waiter).get(id));
  });
  skipAhead(performance, 7000);
  for (const get of polls) get.mockClear();
  await eventually(() => expect(polls.filter((get) => get.mock.calls.length < 2)).toEqual([]));
  holder.finish('loaded once');
  expect(new Set(await Promise.all(reads))).toEqual(new Set(['loaded once']));
  expect(waiter).not.toHaveBeenCalled();
});

test('a holder that lost the lock does not overwrite the newer value', () =>
  withEveryClient(['cache-lock'], async ({ redis, createProductLockedCache }, id) => {
    const slow = heldLoader();
    const slowRead = createProductLockedCache(redis, slow.load).get(id);
    await eventually(() => expect(slow.load).toHaveBeenCalled());
    await live.admin.del(lockOf(id));
    await eventually(async () => {
      await createProductLockedCache(redis, async () => 'new').get(id);
      expect(await live.admin.exists(keyOf(id))).toBe(1);
    });
    slow.finish('old');
    expect(await slowRead).toBe('old');
    expect(await live.admin.get(keyOf(id))).toBe('{"value":"new"}');
  }));

test('a lock that Redis does not confirm costs one timeout, and is released', async () => {
  const { redis, createProductLockedCache } = await open('ioredis5', ['cache-lock']);
  const silence = new Promise(() => {});
  const unconfirmed = {
    get: (key) => redis.get(key),
    set: (...args) => redis.set(...args).then(() => silence),
    eval: (...args) => redis.eval(...args).then(() => silence),
  };
  expect(await createProductLockedCache(unconfirmed, async () => 'source').get('1')).toBe('source');
  expect(console.warn).toHaveBeenCalledTimes(1);
  expect(await redis.exists(lockOf('1'))).toBe(0);
});

test('a pause of the process is not taken for an outage', async () => {
  await live.admin.set(keyOf('1'), '{"value":"cached"}');
  const opened = await Promise.all(SNIPPET_CLIENTS.map((client) => open(client, ['cache-lock'])));
  const reads = opened.map(({ redis, createProductLockedCache }) =>
    createProductLockedCache(redis, async () => 'source').get('1'),
  );
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 600);
  expect(await Promise.all(reads)).toEqual(opened.map(() => 'cached'));
});

/** Lets the test say how much time the snippets' intervals see. */
function holdIntervals() {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  onTestFinished(() => void vi.useRealTimers());
}

test.each(FAMILIES['node-redis'])('a wait in the queue of %s is not taken for an outage', async (client) => {
  holdIntervals();
  const { redis, createProductCache } = await open(client, ['cache-aside']);
  // The client writes one buffer in each turn of the event loop, and each of these fills it.
  const ids = idsUpTo(100).map((id) => id.padEnd(2 ** 16, '-'));
  await live.admin.mset(ids.flatMap((id) => [keyOf(id), '{"value":"cached"}']));
  // A cache for each, since one must also wait behind the others' commands.
  const reads = ids.map((id) => createProductCache(redis, async () => 'source').get(id));
  let values;
  void Promise.all(reads).then((all) => (values = all));
  while (!values) {
    await live.admin.ping();
    vi.advanceTimersByTime(150);
  }
  expect(new Set(values)).toEqual(new Set(['cached']));
  expect(console.error).not.toHaveBeenCalled();
});

test("other nodes' replies do not prolong the wait for a silent one", async () => {
  const { redis, createProductCache } = await open('redis5', ['cache-aside']);
  await live.admin.set(keyOf('healthy'), '{"value":"cached"}');
  holdIntervals();
  const cluster = { get: (key) => (key === keyOf('silent') ? new Promise(() => {}) : redis.get(key)) };
  const { get } = createProductCache(cluster, async () => 'source');
  const read = get('silent');
  for (let step = 0; step < 10; step++) {
    expect(await get('healthy')).toBe('cached');
    vi.advanceTimersByTime(50);
  }
  expect(await read).toBe('source');
});

/** A way to Redis. A muted connection stays open and carries nothing, while later ones work. */
async function startProxy({ muteFirst }: { muteFirst: boolean }) {
  const sockets: Socket[] = [];
  const mute = () => sockets.forEach((socket) => socket.unpipe().resume());
  const proxy = createServer((socket) => {
    const server = connect(live.server.port, '127.0.0.1').on('error', () => {});
    socket.on('error', () => {}).on('close', () => server.destroy());
    socket.pipe(server).pipe(socket);
    if (sockets.push(socket) === 1 && muteFirst) mute();
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void proxy.close());
  return { url: `redis://127.0.0.1:${(proxy.address() as AddressInfo).port}`, mute, sockets };
}

test('a client leaves a connection that is silent, or falls silent, and does not replay its commands', async () => {
  async function recover(client, muteFirst: boolean) {
    const { url, mute, sockets } = await startProxy({ muteFirst });
    const code = expand(client, 'client', ['redis']).replace('process.env.REDIS_URL', `'${url}'`);
    const { redis, redisReady } = await live.load(code);
    await eventually(() => redis.ping());
    await redisReady;
    await eventually(() => expect(sockets.filter((socket) => !socket.destroyed)).toHaveLength(1));
    if (muteFirst) return;

    mute();
    const unanswered = redis.set(keyOf(client), 'late').catch(() => 'failed');
    // Steady traffic must not pass for a sign of life.
    const traffic = setInterval(() => redis.get(keyOf(client)).catch(() => {}), 200);
    await eventually(() => redis.ping()).finally(() => clearInterval(traffic));
    expect([await unanswered, await redis.get(keyOf(client))]).toEqual(['failed', null]);
  }
  const clients = SNIPPET_CLIENTS.filter((client) => client !== 'upstash');
  await Promise.all(clients.flatMap((client) => [recover(client, true), recover(client, false)]));
});
