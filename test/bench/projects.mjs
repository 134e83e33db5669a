// The projects that the benchmark runs on, each in a throwaway folder with only ioredis's and Node's typings installed.
import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

const scratch = realpathSync(mkdtempSync(path.join(tmpdir(), 'redis-lint-bench-')));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

function newProject(files = {}) {
  const folder = mkdtempSync(path.join(scratch, 'project-'));
  mkdirSync(path.join(folder, 'node_modules/@types'), { recursive: true });
  for (const name of ['ioredis', '@types/node']) {
    symlinkSync(
      fileURLToPath(new URL(`../../node_modules/${name}`, import.meta.url)),
      path.join(folder, 'node_modules', name),
    );
  }
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), text);
  }
  return folder;
}

export function copyOf(source) {
  const folder = newProject();
  const isWanted = (file) => {
    if (/^(?:node_modules|\.git)$/.test(path.basename(file))) return false;
    return (
      /\.(?:[cm]?[jt]sx?|json|ya?ml|conf|gitignore)$/.test(file) ||
      statSync(file, { throwIfNoEntry: false })?.isDirectory()
    );
  };
  cpSync(source, folder, { recursive: true, filter: (file) => Boolean(isWanted(file)) });
  return folder;
}

const repeat = (count, text) => Array.from({ length: count }, (_, index) => text(index)).join('\n');

const SHARED = {
  'package.json': JSON.stringify({ name: 'shop', workspaces: ['packages/*'], dependencies: { ioredis: '^5.4.0' } }),
  'tsconfig.json': JSON.stringify({
    compilerOptions: {
      strict: true,
      module: 'preserve',
      types: ['node'],
      paths: { '@shop/*': ['./packages/*/src/index.ts'] },
    },
  }),
  'packages/infra/src/index.ts': `export * from './redis';`,
  'packages/infra/src/redis.ts': `import Redis from 'ioredis';\nexport const redis = new Redis(process.env.REDIS_URL!);`,
};
const IMPORT = `import { redis } from '@shop/infra';`;

const plainFunction = (
  index,
) => `export function total${index}(lines: { price: number; quantity: number }[], discount = 0): number {
  const priced = lines.filter((line) => line.quantity > 0).map((line) => line.price * line.quantity);
  return Math.max(0, priced.reduce((sum, amount) => sum + amount, 0) - discount);
}`;
const lookAlike = `export const priceOf = (prices: Map<string, number>, id: string) => prices.get(id) ?? 0;`;
const redisFunction = (
  index,
) => `export async function read${index}(id: string, load: (id: string) => Promise<object>) {
  const key = \`shop:item${index}:\${id}\`;
  const cached = await redis.get(key);
  if (cached) return JSON.parse(cached);
  const item = await load(id);
  await redis.set(key, JSON.stringify(item));
  return item;
}`;

/** As in real applications, one file in a hundred uses Redis and three in ten have look-alike calls. */
export function monorepo(fileCount) {
  const files = { ...SHARED };
  const sources = Array.from(
    { length: fileCount },
    (_, index) => `packages/p${Math.floor(index / 100)}/src/file${index}.ts`,
  );
  for (const [index, name] of sources.entries()) {
    const head = index % 100 === 0 ? `${IMPORT}\n${repeat(3, redisFunction)}` : `import './file${index - 1}';`;
    files[name] = [head, index % 10 < 3 ? lookAlike : '', repeat(30, plainFunction)].join('\n');
  }
  return { folder: newProject(files), file: sources[0], sources };
}

export const longFile = (lineCount) =>
  newProject({ ...SHARED, 'a.ts': [IMPORT, redisFunction(0), repeat(lineCount / 4, plainFunction)].join('\n') });
export const manyCalls = (callCount) =>
  newProject({ ...SHARED, 'a.ts': [IMPORT, repeat(callCount / 2, redisFunction)].join('\n') });

export function manyCallers(count) {
  const caller = (index) =>
    `import { put } from './cache';\nexport const save = (id: string) => put(\`shop:item${index}:\${id}\`, 60);`;
  const callers = Array.from({ length: count }, (_, index) => [`caller${index}.ts`, caller(index)]);
  const wrapper = `${IMPORT}\nexport const put = (key: string, ttl: number) => redis.set(key, 1, 'EX', ttl);`;
  return newProject({ ...SHARED, 'cache.ts': wrapper, ...Object.fromEntries(callers) });
}

/** Twenty chains, so that the smaller size still costs more than the noise. */
export function manyLevels(count) {
  const level = (chain, index) =>
    index === 0
      ? `${IMPORT}\nexport const put = (key: string) => redis.set(key, 1, 'EX', 60);`
      : `import { put as inner } from './${chain}-${index - 1}';\nexport const put = (key: string) => inner(key);`;
  const files = Array.from({ length: count && 20 }, (_, chain) => [
    ...Array.from({ length: count }, (_, index) => [`${chain}-${index}.ts`, level(chain, index)]),
    [`${chain}-top.ts`, `import { put } from './${chain}-${count - 1}';\nput('shop:banner${chain}');`],
  ]);
  return newProject({ ...SHARED, ...Object.fromEntries(files.flat()) });
}
