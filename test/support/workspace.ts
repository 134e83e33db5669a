import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { onTestFinished } from 'vitest';

export const CLI = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));

export const CLIENT_MODULE = `import Redis from 'ioredis';\nexport const redis = new Redis(process.env.REDIS_URL, { commandTimeout: 500 }).on('error', console.error);\n`;

/** A throwaway project on disk, with a client in redis.ts and nothing installed. It is removed after the test. */
export function makeWorkspace(files: Record<string, string | Buffer> = {}) {
  const root = realpathSync(mkdtempSync(path.join(tmpdir(), 'redis-lint-')));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const workspace = {
    root,
    path: (name: string) => path.join(root, name),
    uri: (name = '') => pathToFileURL(path.join(root, name)).href,
    read: (name: string) => readFileSync(path.join(root, name), 'utf8'),
    write(name: string, contents: string | Buffer) {
      mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
      writeFileSync(path.join(root, name), contents);
    },
    run: (...args: string[]) =>
      spawnSync(process.execPath, [CLI, ...args], {
        cwd: root,
        encoding: 'utf8',
        env: { ...process.env, FORCE_COLOR: undefined },
      }),
    json: (...args: string[]) => JSON.parse(workspace.run(...args, '--format', 'json').stdout),
  };
  const defaults = {
    'package.json': '{ "name": "shop", "dependencies": { "ioredis": "^5.4.0" } }',
    'redis.ts': CLIENT_MODULE,
  };
  for (const [name, contents] of Object.entries({ ...defaults, ...files })) workspace.write(name, contents);
  return workspace;
}

/** A file that uses the workspace's client. */
/** A line that has a safe fix. */
export const FLUSH = 'await redis.flushdb();';
/** Cache-aside with no TTL, which `--unsafe-fixes` gives one. */
export const CACHE_FILL = `export async function banner(db) {
  const cached = await redis.get('shop:cache:banner');
  if (cached) return cached;
  const loaded = await db.findBanner();
  await redis.set('shop:cache:banner', loaded);
  return loaded;
}`;

export function usingRedis(...lines: string[]) {
  return [`import { redis } from './redis';`, ...lines, ''].join('\n');
}
