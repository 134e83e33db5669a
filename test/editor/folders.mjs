import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const checkout = fileURLToPath(new URL('../..', import.meta.url));

const EXAMPLE_PACKAGES = ['ioredis', '@types/node'];

export function makeTempFolder() {
  return realpathSync(mkdtempSync(join(tmpdir(), 'redis-lint-')));
}

export function removeFolder(folder) {
  rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
}

/** Copies the example application into `parent`, so that tests may edit it, and returns the copy's path. */
export function copyExample(parent) {
  const copy = join(parent, 'shop');
  cpSync(join(checkout, 'test/example'), copy, {
    recursive: true,
    filter: (path) => basename(path) !== 'node_modules',
  });
  // Without its packages the built-in TypeScript service would underline every import.
  for (const name of EXAMPLE_PACKAGES) {
    const link = join(copy, 'node_modules', name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(join(checkout, 'node_modules', name), link, 'junction');
  }
  return copy;
}
