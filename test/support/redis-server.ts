import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Redis } from 'ioredis';
import { findRedisServer, findValkeyServer, required } from './programs.mjs';

const HOST = '127.0.0.1';
const START_TIMEOUT_MS = 30_000;
const SLOT_RANGES = [
  [0, 5460],
  [5461, 10922],
  [10923, 16383],
] as const;

export interface RedisServer {
  readonly port: number;
  readonly url: string;
  readonly pid: number;
  /** Ends the server. Calling it twice is harmless. */
  stop(): Promise<void>;
  /** Freezes the server: connections stay open and get no reply. */
  pause(): void;
  resume(): void;
  /** Starts an empty server on the same port, whether or not this one still runs. */
  restart(): Promise<void>;
}

export interface RedisCluster {
  readonly ports: number[];
  stop(): Promise<void>;
}

export async function startRedis(extraArgs: string[] = []): Promise<RedisServer> {
  return withFreePorts(1, ([port]) => startOnPort(port!, extraArgs));
}

export async function startValkey(): Promise<RedisServer> {
  return withFreePorts(1, ([port]) => startOnPort(port!, [], required('valkey-server', findValkeyServer())));
}

/** Starts three masters that share all slots. */
export async function startCluster(): Promise<RedisCluster> {
  const nodes: ClusterNode[] = [];
  const stop = async () => {
    await Promise.all(nodes.map((node) => node.server.stop()));
  };
  try {
    while (nodes.length < SLOT_RANGES.length) nodes.push(await startClusterNode());
    await formCluster(nodes);
  } catch (error) {
    await stop();
    throw error;
  }
  return { ports: nodes.map((node) => node.server.port), stop };
}

interface ClusterNode {
  server: RedisServer;
  busPort: number;
}

function startClusterNode(): Promise<ClusterNode> {
  return withFreePorts(2, async ([port, busPort]) => {
    const args = ['--cluster-enabled', 'yes', '--cluster-port', String(busPort), '--cluster-announce-ip', HOST];
    return { server: await startOnPort(port!, args), busPort: busPort! };
  });
}

async function formCluster(nodes: ClusterNode[]): Promise<void> {
  const clients = nodes.map((node) => new Redis(node.server.url));
  try {
    for (const [index, client] of clients.entries()) {
      await client.call('CLUSTER', 'ADDSLOTSRANGE', ...SLOT_RANGES[index]!);
      await client.call('CLUSTER', 'SET-CONFIG-EPOCH', index + 1);
    }
    for (const [index, client] of clients.entries()) {
      for (const { server, busPort } of nodes.slice(index + 1)) {
        await client.call('CLUSTER', 'MEET', HOST, server.port, busPort);
      }
    }
    const deadline = Date.now() + START_TIMEOUT_MS;
    for (const client of clients) {
      while (!(await client.cluster('INFO')).includes('cluster_state:ok')) {
        if (Date.now() > deadline) throw new Error('The cluster did not reach cluster_state:ok.');
        await sleep(50);
      }
    }
  } finally {
    for (const client of clients) client.disconnect();
  }
}

async function startOnPort(
  port: number,
  extraArgs: string[],
  program = required('redis-server', findRedisServer()),
): Promise<RedisServer> {
  let child = await spawnServer(program, port, extraArgs);
  return {
    port,
    url: `redis://${HOST}:${port}`,
    get pid() {
      return child.pid!;
    },
    stop: () => kill(child),
    pause: () => void child.kill('SIGSTOP'),
    resume: () => void child.kill('SIGCONT'),
    async restart() {
      await kill(child);
      child = await spawnServer(program, port, extraArgs);
    },
  };
}

async function spawnServer(program: string, port: number, extraArgs: string[]): Promise<ChildProcess> {
  const folder = mkdtempSync(join(tmpdir(), 'redis-lint-redis-'));
  const args = ['--bind', HOST, '--port', String(port), '--dir', folder, '--save', '', '--appendonly', 'no'];
  const child = spawn(program, [...args, ...extraArgs], { stdio: ['ignore', 'pipe', 'pipe'] });

  // A test that forgets stop() must not leave a server behind.
  const cleanUp = () => {
    child.kill('SIGKILL');
    rmSync(folder, { recursive: true, force: true });
    process.off('exit', cleanUp);
  };
  process.on('exit', cleanUp);
  child.on('exit', cleanUp);

  const watchdog = setTimeout(cleanUp, START_TIMEOUT_MS);
  await untilReady(child).finally(() => clearTimeout(watchdog));
  return child;
}

function untilReady(child: ChildProcess): Promise<void> {
  return new Promise((resolve, reject) => {
    let log = '';
    const read = (chunk: Buffer) => {
      log += chunk;
      if (/ready to accept connections/i.test(log)) resolve();
    };
    child.stdout?.on('data', read);
    child.stderr?.on('data', read);
    child.on('error', reject);
    child.on('close', () => reject(new Error(`redis-server did not start:\n${log}`)));
  });
}

/** SIGKILL also ends a paused server, and there is nothing to save. */
async function kill(child: ChildProcess): Promise<void> {
  if (child.exitCode !== null || child.signalCode !== null) return;
  child.kill('SIGKILL');
  await once(child, 'exit');
}

/** Another process can take a port between our look and Redis's bind, so that failure is retried. */
async function withFreePorts<T>(count: number, start: (ports: number[]) => Promise<T>): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await start(await freePorts(count));
    } catch (error) {
      if (attempt === 5 || !String(error).includes('Address already in use')) throw error;
    }
  }
}

export async function freePorts(count: number): Promise<number[]> {
  const listeners = Array.from({ length: count }, () => createServer().listen(0, HOST));
  await Promise.all(listeners.map((listener) => once(listener, 'listening')));
  const ports = listeners.map((listener) => (listener.address() as AddressInfo).port);
  await Promise.all(listeners.map((listener) => once(listener.close(), 'close')));
  return ports;
}
