import { Redis } from 'ioredis';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { factsOf } from '../../server/src/commands/table';
import { type RedisServer, startRedis } from '../support/redis-server';

const TYPES = {
  ...{ string: 'string', bitmap: 'string', hash: 'hash', list: 'list', set: 'set', stream: 'stream' },
  ...{ 'sorted-set': 'zset', geo: 'zset', hyperloglog: 'other', generic: 'none' },
};

let server: RedisServer;
let redis: Redis;
let documented: { command: string; group: string; since: string }[];

beforeAll(async () => {
  server = await startRedis();
  redis = new Redis(server.url);
  const docs = (await redis.call('COMMAND', 'DOCS')) as (string | string[])[];
  documented = docs.flatMap((fields, index) => {
    if (typeof fields === 'string') return [];
    const field = (name: string) => fields[fields.indexOf(name) + 1];
    return { command: String(docs[index - 1]).toUpperCase(), group: field('group'), since: field('since') };
  });
  // Newer servers keep adding commands, and the internal ones have no user.
  documented = documented.filter(
    ({ command, group, since }) =>
      group in TYPES && parseFloat(since) <= 7 && !['PFSELFTEST', 'PFDEBUG'].includes(command),
  );
});

afterAll(async () => {
  redis.disconnect();
  await server.stop();
});

it('gives each command the data type and the version that the server documents', () => {
  expect(documented.length).toBeGreaterThan(150);
  expect(documented.map(({ command }) => [command, factsOf(command).type, factsOf(command).since])).toEqual(
    documented.map(({ command, group, since }) => [
      command,
      TYPES[group],
      parseFloat(since) >= 4 ? since.slice(0, 3) : undefined,
    ]),
  );
});

it.each([
  ['SET k v', 'write'],
  ['INCR k', 'write'],
  ['APPEND k v', 'write'],
  ['HINCRBY k f 1', 'write'],
  ['LPUSH k v', 'write'],
  ['LPUSHX k v', 'write'],
  ['SREM k v', 'write'],
  ['XADD k * f v', 'write'],
  ['PFADD k v', 'write'],
  ['GETEX k', 'read'],
  ['ZCARD k', 'read'],
  ['EXPIRE k 5', 'expire'],
  ['GETDEL k', 'delete'],
  ['UNLINK k', 'delete'],
])('knows whether %s creates its key', async (line, access) => {
  const [command, ...args] = line.split(' ');
  await redis.del('k');
  await redis.call(command, ...args);
  expect(factsOf(command)).toMatchObject({ access, creates: (await redis.exists('k')) === 1 });
});

it('judges a command outside the table by its flags and its name', () => {
  expect(factsOf('INFO')).toMatchObject({ type: 'none', access: undefined });
  expect(factsOf('VCARD')).toMatchObject({ type: 'other', access: 'read' });
  expect(factsOf('JSON.GET')).toMatchObject({ type: 'other', access: 'read' });
});
