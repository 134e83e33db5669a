import { accessSync, constants, existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';

export const CODE_SERVER_VERSION = '4.114.0';

const cacheFolder = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'redis-lint');

/** Where conda-forge packages go: outside the checkout, so that every clone shares them. */
export const redisPrefix = join(cacheFolder, 'redis-server');
export const valkeyPrefix = join(cacheFolder, 'valkey-server');
export const codeServerPrefix = join(cacheFolder, `code-server-${CODE_SERVER_VERSION}`);

export function hasDisplay() {
  return process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);
}

export function findOnPath(name) {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  return folders.map((folder) => join(folder, name)).find(isExecutable);
}

export function findRedisServer() {
  return findOnPath('redis-server') ?? [join(redisPrefix, 'bin/redis-server')].find(isExecutable);
}

export function findValkeyServer() {
  return findOnPath('valkey-server') ?? [join(valkeyPrefix, 'bin/valkey-server')].find(isExecutable);
}

export function findChromium() {
  return findOnPath('chromium') ?? findOnPath('google-chrome');
}

/** Gives code-server's own Node and entry script. Its wrapper takes any Node on PATH and splits arguments at spaces. */
export function findCodeServer() {
  const node = join(codeServerPrefix, 'bin/node');
  const entry = join(codeServerPrefix, 'share/code-server/out/node/entry.js');
  return isExecutable(node) && existsSync(entry) ? { node, entry } : undefined;
}

/**
 * @template T
 * @param {string} name
 * @param {T | undefined} found
 * @returns {T}
 */
export function required(name, found) {
  if (!found) throw new Error(`${name} is not installed. Run: node test/support/provision.mjs`);
  return found;
}

function isExecutable(path) {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}
