import { setTimeout as sleep } from 'node:timers/promises';
import { Redis as Upstash } from '@upstash/redis';
import { createClient as createKv } from '@vercel/kv';
import { Cluster, Redis } from 'ioredis';
import { createCluster } from 'redis';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { startCluster, startRedis, type RedisServer } from '../support/redis-server';
import { startUpstashBridge, type UpstashBridge } from '../support/upstash-bridge';

async function startWithClient(extraArgs?: string[]) {
  const server = await startRedis(extraArgs);
  const client = new Redis(server.url).on('error', () => {});
  onTestFinished(async () => {
    client.disconnect();
    await server.stop();
  });
  return { server, client };
}

describe('startRedis', () => {
  test('passes extra arguments on', async () => {
    const { client } = await startWithClient(['--maxmemory', '1000000000']);
    expect(await client.config('GET', 'maxmemory')).toEqual(['maxmemory', '1000000000']);
  });

  test("fails with the server's own words", async () => {
    await expect(startRedis(['--no-such-option', '1'])).rejects.toThrow('no-such-option');
  });

  test('is silent while paused', async () => {
    const { server, client } = await startWithClient();
    await client.ping();
    server.pause();
    const reply = client.ping();
    expect(await Promise.race([reply, sleep(200, 'silent')])).toBe('silent');
    server.resume();
    expect(await reply).toBe('PONG');
  });

  test('stops while paused, and restarts empty on the same port', async () => {
    const { server, client } = await startWithClient();
    await client.set('a', '1');
    const { pid } = server;
    server.pause();
    await server.stop();
    await server.restart();
    expect(server.pid).not.toBe(pid);
    expect(await client.get('a')).toBeNull();
  });
});

test('startCluster spreads keys over three masters', async () => {
  const cluster = await startCluster();
  const nodes = cluster.ports.map((port) => ({ host: '127.0.0.1', port }));
  const ioredis = new Cluster(nodes);
  const nodeRedis = createCluster({ rootNodes: nodes.map((socket) => ({ socket })) });
  onTestFinished(async () => {
    ioredis.disconnect();
    nodeRedis.destroy();
    await cluster.stop();
  });
  await nodeRedis.connect();

  await Promise.all(Array.from({ length: 100 }, (_, id) => ioredis.set(`item:${id}`, id)));
  const sizes = await Promise.all(ioredis.nodes('master').map((node) => node.dbsize()));
  expect(sizes.map((size) => size > 0)).toEqual([true, true, true]);
  expect(await nodeRedis.get('item:42')).toBe('42');
});

describe('startUpstashBridge', () => {
  let server: RedisServer;
  let bridge: UpstashBridge;
  beforeAll(async () => {
    server = await startRedis();
    bridge = await startUpstashBridge(server.port);
  });
  afterAll(async () => {
    await bridge.stop();
    await server.stop();
  });

  describe.each([
    { responseEncoding: 'base64', enableAutoPipelining: true },
    { responseEncoding: 'base64', enableAutoPipelining: false },
    { responseEncoding: false, enableAutoPipelining: false },
  ] as const)('%o', (options) => {
    const connect = () => new Upstash({ url: bridge.url, token: bridge.token, ...options });

    test('runs single commands', async () => {
      const redis = connect();
      expect(await redis.set('user:1', { name: 'Zoë' }, { ex: 60 })).toBe('OK');
      expect(await redis.get('user:1')).toEqual({ name: 'Zoë' });
      expect(await redis.ttl('user:1')).toBeGreaterThan(0);
      await redis.set('status', 'OK');
      expect(await redis.mget('status', 'missing')).toEqual(['OK', null]);
      await redis.hset('cart:1', { apple: 2 });
      expect(await redis.hgetall('cart:1')).toEqual({ apple: 2 });
      expect(await redis.scan(0, { match: 'user:*', count: 1000 })).toEqual(['0', ['user:1']]);
      await expect(redis.get('cart:1')).rejects.toThrow('WRONGTYPE');
    });

    test.each(['pipeline', 'multi'] as const)('runs a %s past a failing command', async (kind) => {
      const batch = connect()[kind]().set('n', 1).llen('n').incr('n');
      expect(await batch.exec({ keepErrors: true })).toMatchObject([
        { result: 'OK' },
        { error: expect.stringContaining('WRONGTYPE') },
        { result: 2 },
      ]);
    });
  });

  test('discards a transaction with a malformed command', async () => {
    const redis = new Upstash(bridge);
    await expect(redis.multi().set('discarded', 1).del().exec()).rejects.toThrow('wrong number of arguments');
    expect(await redis.exists('discarded')).toBe(0);
  });

  test('refuses a wrong token', async () => {
    await expect(new Upstash({ url: bridge.url, token: 'wrong' }).ping()).rejects.toThrow('WRONGPASS');
  });

  test('serves @vercel/kv', async () => {
    const kv = createKv({ url: bridge.url, token: bridge.token });
    await kv.mset({ 'kv:a': 1, 'kv:b': 2 });
    const keys = [];
    for await (const key of kv.scanIterator({ match: 'kv:*' })) keys.push(key);
    expect(keys.sort()).toEqual(['kv:a', 'kv:b']);
  });
});
