import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { transformSync } from 'esbuild';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { expand, SNIPPET_CLIENTS } from '../snippets/expand';
import { eventually, heldLoader, skipAhead, useSnippets } from '../snippets/live';
import { TESTS } from '../support/lint';

const { live, open, timesRun } = useSnippets();
const LOCK = 'app:product-lock:1';

/** Reads one id when told to, and finishes its load when told to. */
const WORKER = `
  const told = () => new Promise((resolve) => process.once('message', resolve));
  const load = () => (process.send('loading'), told());
  while (await redis.get('app:probe:1').then(() => false, () => true)) await new Promise((go) => setTimeout(go, 20));
  process.send('ready');
  await told();
  process.send(await createProductLockedCache(redis, load).get('1'));`;

describe.each(SNIPPET_CLIENTS)('%s', (client) => {
  async function startProcess() {
    const source = [expand(client, 'client'), expand(client, 'cache-lock'), WORKER].join('\n');
    const args = ['--input-type=module', '--eval', transformSync(source, { loader: 'ts' }).code];
    const env = { ...process.env, ...live.env };
    const child = spawn(process.execPath, args, { cwd: TESTS, env, stdio: ['ignore', 'ignore', 'inherit', 'ipc'] });
    onTestFinished(() => void child.kill());
    await once(child, 'message');
    const said = [];
    return { said, child: child.on('message', (message) => said.push(message)) };
  }

  async function reader(load) {
    const { redis, createProductLockedCache } = await open(client, ['cache-lock']);
    return { redis, read: () => createProductLockedCache(redis, load).get('1') };
  }

  test('two processes behind the lock load once', async () => {
    const [first, second] = await Promise.all([startProcess(), startProcess()]);
    first.child.send('read');
    await eventually(() => expect(first.said).toEqual(['loading']));
    expect(await live.admin.pttl(LOCK)).toSatisfy((ms) => ms > 0 && ms <= 5000);

    const setsBefore = await timesRun('set');
    second.child.send('read');
    await eventually(async () => expect(await timesRun('set')).toBeGreaterThan(setsBefore));
    first.child.send('the record');
    await eventually(() => expect([first.said, second.said]).toEqual([['loading', 'the record'], ['the record']]));
    expect(await live.admin.exists(LOCK)).toBe(0);
  });

  test("an expired holder cannot release the next holder's lock", async () => {
    const [slow, next] = [heldLoader(), heldLoader()];
    const slowRead = (await reader(slow.load)).read();
    await eventually(() => expect(slow.load).toHaveBeenCalled());
    await live.admin.pexpire(LOCK, 1);
    const nextRead = (await reader(next.load)).read();
    await eventually(() => expect(next.load).toHaveBeenCalled());
    const token = await live.admin.get(LOCK);

    slow.finish('slow');
    await slowRead;
    expect(await live.admin.mget(LOCK)).toEqual([expect.stringContaining(token)]);
    next.finish('next');
    await nextRead;
    expect(await live.admin.exists(LOCK)).toBe(0);
  });

  test('an entry filled between the miss and the lock is not loaded again', async () => {
    const { redis, createProductLockedCache } = await open(client, ['cache-lock']);
    const overtaken = {
      get: (key) => redis.get(key).finally(() => live.admin.set(key, '{"value":"theirs"}')),
      set: (...args) => redis.set(...args),
      eval: (...args) => redis.eval(...args),
    };
    const load = vi.fn();
    expect(await createProductLockedCache(overtaken, load).get('1')).toBe('theirs');
    expect(load).not.toHaveBeenCalled();
  });

  test('a waiter gives up on a lock that is never released, and reads the source', async () => {
    await live.admin.set(LOCK, 'another');
    const { read } = await reader(async () => 'source');
    const result = read();
    skipAhead(performance, 36_000);
    expect(await result).toBe('source');
    expect(await live.admin.get(LOCK)).toBe('another');
  });
});
