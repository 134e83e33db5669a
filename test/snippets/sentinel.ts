import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Redis from 'ioredis';
import { expect, onTestFinished } from 'vitest';
import { findRedisServer, required } from '../support/programs.mjs';
import { startRedis } from '../support/redis-server';
import { eventually } from './live';

/** A master, its replica and one sentinel, which last until the end of the test. */
export async function startSentinel() {
  const master = await startRedis(['--repl-diskless-sync-delay', '0']);
  onTestFinished(master.stop);
  const replica = await startRedis(['--replicaof', '127.0.0.1', `${master.port}`]);
  onTestFinished(replica.stop);
  const replicaAdmin = adminOf(replica.port);
  await eventually(async () => expect(await replicaAdmin.info('replication')).toContain('master_link_status:up'));

  const port = await freePort();
  runSentinel([
    'bind 127.0.0.1',
    `port ${port}`,
    `sentinel monitor mymaster 127.0.0.1 ${master.port} 1`,
    'sentinel down-after-milliseconds mymaster 1500',
    'sentinel failover-timeout mymaster 3000',
  ]);

  const sentinelAdmin = adminOf(port);
  await eventually(async () => expect(await sentinelAdmin.call('SENTINEL', 'REPLICAS', 'mymaster')).toHaveLength(1));
  return { port, master, replicaAdmin };
}

/** A sentinel that lasts until the end of the test. */
export function runSentinel(settings: string[]): void {
  const folder = mkdtempSync(join(tmpdir(), 'redis-lint-sentinel-'));
  writeFileSync(join(folder, 'sentinel.conf'), settings.join('\n'));
  const program = required('redis-server', findRedisServer());
  const child = spawn(program, [join(folder, 'sentinel.conf'), '--sentinel'], { cwd: folder, stdio: 'ignore' });
  const exited = once(child, 'exit');
  onTestFinished(async () => {
    child.kill('SIGKILL');
    await exited;
    rmSync(folder, { recursive: true, force: true });
  });
}

function adminOf(port: number): Redis {
  const admin = new Redis(port, '127.0.0.1').on('error', () => {});
  onTestFinished(() => admin.disconnect());
  return admin;
}

export async function freePort(): Promise<number> {
  const listener = createServer().listen(0, '127.0.0.1');
  await once(listener, 'listening');
  const { port } = listener.address() as AddressInfo;
  await once(listener.close(), 'close');
  return port;
}
