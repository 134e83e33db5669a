import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Redis from 'ioredis';
import { expect, it } from 'vitest';
import { applyEdits } from '../../server/src/fixes/edits/edit';
import { bytesOf, readDirectives } from '../../server/src/conf/reader';
import { lintText } from '../support/lint';
import { useRedis } from '../support/live';
import { startRedis } from '../support/redis-server';

const live = useRedis();

const findingsIn = (text: string) => lintText(text, { file: 'redis.conf' }).findings;

/** The command line gives the port, the address and the folder, so no sample sets them. */
async function withServer(text: string, use: (client: Redis) => Promise<unknown>) {
  const folder = mkdtempSync(join(tmpdir(), 'redis-lint-conf-'));
  writeFileSync(join(folder, 'redis.conf'), text);
  const server = await startRedis(['--include', join(folder, 'redis.conf')]).finally(() =>
    rmSync(folder, { recursive: true }),
  );
  const client = new Redis(server.url);
  try {
    await use(client);
  } finally {
    client.disconnect();
    await server.stop();
  }
}

const setting = async (client: Redis, name: string) => (await client.config('GET', name))[1];

const FAULTY = [
  'MaxMemory "16GB"',
  'appendonly yes',
  "appendfsync 'always'",
  'repl-backlog-size 512kb',
  'client-output-buffer-limit normal 0 0 0 slave 16mb 4mb 60',
  'rename-command flushall ""',
];

it.each([
  ['a faulty file', () => `${FAULTY.join('\n')}\n`],
  ['CRLF and no last line end', () => FAULTY.toReversed().join('\r\n')],
  ['a replica', () => `slaveof 127.0.0.1 ${live.server.port}\nmaxmemory 1gb\nmaxmemory-policy noeviction\n# end`],
  ['an ACL that names a command', () => 'appendonly yes\nappendfsync no\nuser default on nopass ~* +@all +keys'],
])('starts after each fix of %s', async (_name, source) => {
  const text = source();
  const fixes = findingsIn(text).flatMap((finding) => finding.fixes());
  expect(fixes.length).toBeGreaterThan(1);
  for (const each of [text, ...fixes.map(({ edits }) => applyEdits(text, edits))]) {
    await withServer(each, async (client) => expect(await client.ping()).toBe('PONG'));
  }
});

it('runs with the promised settings after all the fixes', async () => {
  let text = FAULTY.join('\n');
  const nextFix = () => findingsIn(text).flatMap((finding) => finding.fixes())[0];
  for (let fix = nextFix(); fix; fix = nextFix()) text = applyEdits(text, fix.edits);
  await withServer(text, async (client) => {
    expect(await setting(client, 'maxmemory')).toBe(`${6 * 2 ** 30}`);
    expect(await setting(client, 'maxmemory-policy')).toBe('volatile-lru');
    expect(await setting(client, 'appendfsync')).toBe('everysec');
    expect(await setting(client, 'repl-backlog-size')).toBe(`${64 * 2 ** 20}`);
    expect(await setting(client, 'client-output-buffer-limit')).toContain(`${256 * 2 ** 20} ${64 * 2 ** 20} 60`);
    await expect(client.keys('*')).rejects.toThrow(/unknown command/);
    await expect(client.flushdb()).rejects.toThrow(/unknown command/);
  });
});

it.each(['3g', '3GB', '"\\x33mb"', "5'00m'"])('reads the size %s as the server does', async (size) => {
  const text = `maxmemory 1gb\n\tmaxmemory ${size} \r\n`;
  const bytes = bytesOf(readDirectives(text).at(-1).args[0]);
  await withServer(text, async (client) => expect(await setting(client, 'maxmemory')).toBe(`${bytes}`));
});

it.each(['+@all -@dangerous', '+@all -@keyspace +@read', '+@all -@write', '+@connection +@slow -flushdb', '+info'])(
  'reads the ACL %s as the server does',
  async (rules) => {
    const text = `user default on nopass ~* ${rules} +info`;
    const message = findingsIn(text).find(({ rule }) => rule === 'conf-dangerous-commands')?.message ?? '';
    await withServer(text, async (client) => {
      for (const [command, ...args] of [['KEYS', '*'], ['FLUSHALL'], ['FLUSHDB']]) {
        const [{ status }] = await Promise.allSettled([client.call(command, ...args)]);
        expect(message.includes(command), command).toBe(status === 'fulfilled');
      }
    });
  },
);
