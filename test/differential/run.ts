import assert from 'node:assert';
import { createRequire } from 'node:module';
import { inspect } from 'node:util';
import { transformSync } from 'esbuild';
import type Redis from 'ioredis';
import { close } from '../support/live';

/** Far longer than any program takes. It only ends one that would run for ever. */
const PATIENCE_MS = 5000;
/** Clients word and wrap an error in their own ways, so only its reason is compared. Programs' own start with "app:". */
const REASON = /app: .*|WRONGTYPE|not an integer|invalid expire time|wrong number of arguments|syntax error|is not \w+/;

/** Runs a program on an empty Redis, and gives all that can be seen of it. */
export async function runProgram(text: string, other: Redis, env: Record<string, string>) {
  await other.flushall();
  const output: string[] = [];
  const log = (...values: unknown[]) => output.push(inspect(values, { depth: null }));
  const module = { exports: {} as { main(): Promise<void>; redis?: unknown } };
  const globals = {
    module,
    require: createRequire(import.meta.url),
    process: { env },
    console: { log, error() {} },
    assert,
    other,
  };
  const { code } = transformSync(text, { loader: 'ts', format: 'cjs' });

  let timer: NodeJS.Timeout | undefined;
  let error: string | undefined;
  try {
    new Function(...Object.keys(globals), code)(...Object.values(globals));
    await new Promise((resolve, reject) => {
      timer = setTimeout(() => reject(new Error('app: never ends')), PATIENCE_MS);
      module.exports.main().then(resolve, reject);
    });
  } catch (thrown) {
    const { message } = thrown.replies?.find((reply) => reply instanceof Error) ?? thrown;
    error = REASON.exec(message)?.[0] ?? 'refused';
  }
  clearTimeout(timer);
  if (module.exports.redis) await close(module.exports.redis);
  return { output, error, stored: await storedIn(other) };
}

const READS = {
  string: ['GET'],
  hash: ['HGETALL'],
  list: ['LRANGE', 0, -1],
  set: ['SORT', 'ALPHA'],
};

/** TTLs are given in minutes, which the time that a run takes does not change. */
async function storedIn(redis: Redis) {
  const entries = (await redis.keys('*')).map(async (key) => {
    const [command, ...rest] = READS[await redis.type(key)] ?? ['DUMP'];
    const [value, ttl] = await Promise.all([redis.call(command, key, ...rest), redis.ttl(key)]);
    return [key, { value, minutes: ttl < 0 ? 'for ever' : Math.round(ttl / 60) }];
  });
  return Object.fromEntries(await Promise.all(entries));
}
