import { randomUUID } from 'node:crypto';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { transformSync } from 'esbuild';
import Redis from 'ioredis';
import { afterAll, afterEach, beforeAll, beforeEach } from 'vitest';
import { TESTS } from './lint';
import { startCluster, startRedis } from './redis-server';
import { startUpstashBridge } from './upstash-bridge';

/**
 * Gives a test file a real Redis, emptied before each test, and a way to run source code against it.
 * Code reaches it through `process.env.REDIS_URL`, `REDIS_PORT`, `REST_URL` and `REST_TOKEN`,
 * and with `cluster`, three masters through `CLUSTER_URL`.
 */
export function useRedis({ cluster: withCluster = false } = {}) {
  const live = { server: undefined, admin: undefined as Redis, cluster: undefined, env: {}, load };
  const opened = [];
  const stops = [];

  beforeAll(async () => {
    live.server = await startRedis();
    const bridge = await startUpstashBridge(live.server.port);
    live.admin = new Redis(live.server.url).on('error', () => {});
    live.env = {
      REDIS_URL: live.server.url,
      REDIS_PORT: `${live.server.port}`,
      REST_URL: bridge.url,
      REST_TOKEN: bridge.token,
    };
    stops.push(() => live.admin.disconnect(), bridge.stop, live.server.stop);
    if (!withCluster) return;
    const { ports, stop } = await startCluster();
    live.env.CLUSTER_URL = `redis://127.0.0.1:${ports[0]}`;
    live.cluster = new Redis.Cluster([live.env.CLUSTER_URL]);
    await new Promise((resolve) => live.cluster.once('ready', resolve));
    stops.push(() => live.cluster.disconnect(), stop);
  });
  beforeEach(() => Promise.all([live.admin, ...(live.cluster?.nodes('master') ?? [])].map((node) => node.flushall())));
  afterEach(() => Promise.all(opened.splice(0).map(close)));
  afterAll(async () => {
    for (const stop of stops) await stop();
  });

  /** Runs a module and gives its exports. Its top-level `redis` is connected, exported, and closed after the test. */
  async function load(code: string) {
    const define = Object.fromEntries(
      Object.entries(live.env).map(([name, value]) => [`process.env.${name}`, JSON.stringify(value)]),
    );
    const exported = /^const redis\b/m.test(code) ? `${code}\nexport { redis };` : code;
    const file = path.join(TESTS, '.scratch', `${randomUUID()}.mjs`);
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, transformSync(exported, { loader: 'ts', define }).code);
    try {
      const module = await import(file);
      if (module.redis) opened.push(module.redis);
      if (module.redis?.isOpen === false) await module.redis.connect();
      return module;
    } finally {
      rmSync(file);
    }
  }

  return live;
}

/** Upstash has no connection to close. */
export async function close(client) {
  if (typeof client.duplicate !== 'function' && typeof client.isOpen !== 'boolean') return;
  if (client.isOpen === false) return;
  await (client.destroy ?? client.disconnect ?? client.end).call(client, client.disconnect ? undefined : true);
}
