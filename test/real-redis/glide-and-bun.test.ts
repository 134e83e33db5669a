import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { transformSync } from 'esbuild';
import { describe, expect, it } from 'vitest';
import { bunSource, glideSource } from '../support/glide-and-bun';
import { fixText, lintText, TESTS } from '../support/lint';
import { useRedis } from '../support/live';

const live = useRedis();
const KEY = 'shop:page:home';

/** The `bun` package would install up to four builds of 90 MB, so the manifest names one for each platform. */
function bunBinary(): string {
  const system = process.platform === 'win32' ? 'windows' : process.platform;
  const folder = path.join(TESTS, `node_modules/@oven/bun-${system}-${process.arch.replace('arm64', 'aarch64')}/bin`);
  return path.join(folder, system === 'windows' ? 'bun.exe' : 'bun');
}

/** Runs a program in a process of its own, and gives its `result`. */
async function run(runtime: string, text: string) {
  mkdirSync(path.join(TESTS, '.scratch'), { recursive: true });
  const folder = mkdtempSync(path.join(TESTS, '.scratch', 'client-'));
  const file = path.join(folder, 'program.mjs');
  const code = `${text}\nconsole.log(JSON.stringify(result));\nredis.close();`;
  writeFileSync(file, transformSync(code, { loader: 'ts' }).code);
  try {
    const { stdout } = await promisify(execFile)(runtime, [file], { env: { ...live.env, DO_NOT_TRACK: '1' } });
    return JSON.parse(stdout);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const CLIENTS = [
  {
    name: 'GLIDE',
    source: glideSource,
    runtime: () => process.execPath,
    ifNew: `{ conditionalSet: 'onlyIfDoesNotExist' }`,
    raw: `customCommand(['SET', '${KEY}', 'v'])`,
    keys: `customCommand(['KEYS', pattern])`,
  },
  {
    name: 'Bun',
    source: bunSource,
    runtime: bunBinary,
    ifNew: `'NX'`,
    raw: `send('SET', ['${KEY}', 'v'])`,
    keys: 'keys(pattern)',
  },
];

describe.each(CLIENTS)('$name', ({ source, runtime, ifNew, raw, keys }) => {
  it.each([`set('${KEY}', 'v')`, `set('${KEY}', 'v', ${ifNew})`, raw])(
    'Add TTL expires the key of %s',
    async (call) => {
      const text = source(`const result = await redis.${call};`);
      expect(await run(runtime(), fixText(text, 'require-ttl'))).toBe('OK');
      expect(await live.admin.get(KEY)).toBe('v');
      expect(await live.admin.ttl(KEY)).toBeGreaterThan(3000);
    },
  );

  it('gives a TTL in the wrong spelling its effect', async () => {
    const text = source(`const result = await redis.set('${KEY}', 'v', { EX: 600, NX: true });`);
    expect(await run(runtime(), fixText(text, 'no-ignored-argument'))).toBe('OK');
    expect(await live.admin.ttl(KEY)).toBeGreaterThan(300);
    expect(await run(runtime(), fixText(text, 'no-ignored-argument'))).toBeNull();
  });

  it('SCAN finds what KEYS finds', async () => {
    const wanted = Array.from({ length: 3000 }, (_, index) => `shop:item:${index}`).sort();
    await live.admin.mset(wanted.flatMap((key) => [key, 1, `other:${key}`, 1]));
    const text = source(`const find = (pattern: string) => redis.${keys};
const result = [];
for (const pattern of ['shop:*', 'shop:item:1?', 'nothing:*', '']) result.push((await find(pattern)).sort());`);
    const after = await run(runtime(), fixText(text, 'no-keys'));
    expect(after).toEqual(await run(runtime(), text));
    expect(after[0]).toEqual(wanted);
  });

  it('does with an object what the message says', async () => {
    const text = source(`const put = async () => redis.set('${KEY}', { a: 1 });
const result = await put().then(() => redis.get('${KEY}'), () => 'refuses it');`);
    const { message } = lintText(text).findings.find(({ rule }) => rule === 'no-unserialized-value');
    expect(message).toContain(await run(runtime(), text));
  });
});

it.each([`{ EX: 60 }`, `'EX', 60`, '60'])('GLIDE drops %s', async (options) => {
  expect(await run(process.execPath, glideSource(`const result = await redis.set('${KEY}', 'v', ${options});`))).toBe(
    'OK',
  );
  expect(await live.admin.ttl(KEY)).toBe(-1);
});

it.each([`{ EX: 60 }`, '60'])('Bun refuses %s', async (options) => {
  const code = `const result = await (async () => redis.set('${KEY}', 'v', ${options}))().catch(() => 'refused');`;
  expect(await run(bunBinary(), bunSource(code))).toBe('refused');
});
