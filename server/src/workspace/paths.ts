import path from 'node:path';

const SOURCE_FILE = /\.[cm]?[jt]sx?$/i;
const DECLARATION_FILE = /\.d\.(?:[^./]+\.)?[cm]?ts$/i;

/** The one spelling of a path inside the engine: absolute, forward slashes, a lower-case drive letter. */
export function normalizePath(file: string, platform: typeof path.posix = path): string {
  const absolute = platform.resolve(file).split(platform.sep).join('/');
  return absolute.replace(/^[A-Z]:/, (drive) => drive.toLowerCase());
}

export function joinPath(folder: string, ...segments: string[]): string {
  return normalizePath(path.join(folder, ...segments));
}

export function relativePath(folder: string, file: string): string {
  return path.relative(folder, file).split(path.sep).join('/');
}

/** The folder that holds `file`, then each folder above it. */
export function* foldersAbove(file: string): Generator<string> {
  for (let child = file, folder = path.dirname(file); folder !== child; child = folder, folder = path.dirname(folder)) {
    yield folder;
  }
}

export function isSourcePath(file: string): boolean {
  return SOURCE_FILE.test(file);
}

export function isDeclarationPath(file: string): boolean {
  return DECLARATION_FILE.test(file);
}

export function isInNodeModules(file: string): boolean {
  return /\/node_modules(?:\/|$)/.test(file);
}

/** `redis.conf`, `valkey.conf`, and names such as `redis-6380.conf` or `cache.redis.conf`, but no Sentinel's. */
export function isRedisConfPath(file: string): boolean {
  const name = path.basename(file);
  return /(?:^|[-_.])(?:redis|valkey)(?:[-_.\d][\w.-]*)?\.conf$/i.test(name) && !/sentinel/i.test(name);
}
