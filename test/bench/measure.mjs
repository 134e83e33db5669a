// Compares `redis-lint measure`, unpaced, with `redis-cli --memkeys` on one server. Usage: measure.mjs [KEYS]
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { Redis } from 'ioredis';
import { findRedisServer, required } from '../support/programs.mjs';

const KEYS = Number(process.argv[2] ?? 1_000_000);
const SHAPES = 500;
const HOST = '127.0.0.1';
const CLI = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));
const FILL = `for id = ARGV[1], ARGV[2] do
  local key = 'shop:kind' .. (id % ${SHAPES}) .. ':' .. id
  if id % 5 == 0 then redis.call('HSET', key, 'name', id, 'city', id) else redis.call('SET', key, string.rep('x', id % 199)) end
  if id % 3 > 0 then redis.call('EXPIRE', key, 3600 + id % 3600) end
end`;

const listener = createServer().listen(0, HOST);
await once(listener, 'listening');
const port = String(listener.address().port);
await once(listener.close(), 'close');

const folder = mkdtempSync(path.join(tmpdir(), 'redis-lint-bench-'));
const program = required('redis-server', findRedisServer());
const server = spawn(program, ['--bind', HOST, '--port', port, '--save', '', '--dir', folder], { stdio: 'ignore' });
// It retries until the server listens.
const redis = new Redis(Number(port), HOST).on('error', () => undefined);

async function serverCpu() {
  const times = (await redis.info('cpu')).match(/(?<=^used_cpu_(?:sys|user):).*/gm);
  return Number(times[0]) + Number(times[1]);
}

async function timed(command, args) {
  const [cpu, start] = [await serverCpu(), performance.now()];
  const { status, stderr, error } = spawnSync(command, args, { cwd: folder, encoding: 'utf8' });
  if (status !== 0) throw error ?? new Error(stderr);
  const keysPerSecond = Math.round((1000 * KEYS) / (performance.now() - start));
  const peak = /peak (\d+)/.exec(stderr)?.[1];
  return {
    keysPerSecond,
    serverCpuSeconds: Number(((await serverCpu()) - cpu).toFixed(2)),
    ...(peak && { peakMb: Math.round(peak / 1024) }),
  };
}

try {
  for (let from = 0; from < KEYS; from += 50_000) await redis.eval(FILL, 0, from, Math.min(KEYS, from + 50_000) - 1);
  const keys = Array.from({ length: SHAPES }, (_, kind) => ({
    shape: `shop:kind${kind}:<id>`,
    prefix: '',
    parts: [`shop:kind${kind}:`, { name: 'id' }],
    type: null,
    library: null,
  }));
  writeFileSync(path.join(folder, 'shapes.json'), JSON.stringify({ version: 1, keys }));
  writeFileSync(
    path.join(folder, 'peak.cjs'),
    `process.on('exit', () => console.error('peak', process.resourceUsage().maxRSS));`,
  );
  const flags = [
    '--url',
    `redis://${HOST}:${port}`,
    '--shapes',
    'shapes.json',
    '--out',
    'out.json',
    '--rate',
    '1000000000',
  ];
  console.table({
    'redis-cli --memkeys': await timed(path.join(path.dirname(program), 'redis-cli'), [
      '-h',
      HOST,
      '-p',
      port,
      '--memkeys',
    ]),
    'redis-lint measure': await timed(process.execPath, ['-r', './peak.cjs', CLI, 'measure', ...flags]),
  });
} finally {
  redis.disconnect();
  server.kill('SIGKILL');
  rmSync(folder, { recursive: true });
}
