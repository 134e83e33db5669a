import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer as createHttpServer } from 'node:http';
import { type AddressInfo, connect, createServer, type Server } from 'node:net';
import { pipeline } from 'node:stream';
import { format, inspect } from 'node:util';
import { transformSync } from 'esbuild';
import Redis from 'ioredis';
import { beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { expand, patternsFor, SNIPPET_CLIENTS } from '../snippets/expand';
import { useSnippets } from '../snippets/live';
import { freePort, runSentinel } from '../snippets/sentinel';
import { useCertificates } from '../snippets/tls';
import { TESTS } from '../support/lint';
import { startRedis } from '../support/redis-server';

const { live } = useSnippets();
const { tlsSettings, trustFile } = useCertificates();

const SECRET = 'hunter2';
const PASSWORD = `${SECRET}#/@,%`;
const LOGIN = `shop%40eu:${encodeURIComponent(PASSWORD)}`;
const USER = ['shop@eu', 'on', `>${PASSWORD}`, '~*', '&*', '+@all'];
const VARIABLES = { client: 'REDIS_URL', 'client-cluster': 'REDIS_CLUSTER_URLS', 'client-sentinel': 'REDIS_SENTINELS' };
const LABELS = { client: 'Redis', 'client-cluster': 'Redis Cluster', 'client-sentinel': 'Redis Sentinel' };
const TCP_CLIENTS = SNIPPET_CLIENTS.filter((client) => client !== 'upstash');
const STARTERS = TCP_CLIENTS.flatMap((client) =>
  patternsFor(client).flatMap((pattern) => (pattern in VARIABLES ? [[client, pattern]] : [])),
);

const soon = (check: () => unknown) => vi.waitFor(check, { timeout: 10_000, interval: 10 });
const asArguments = (settings: string[][]) => settings.flatMap(([name, ...values]) => [`--${name}`, ...values]);
const logged = () =>
  [console.log, console.warn, console.error]
    .flatMap((log) => vi.mocked(log).mock.calls.map((call) => format(...call)))
    .join('\n');

async function listen(server: Server): Promise<number> {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return (server.address() as AddressInfo).port;
}

/** Runs a client snippet in this process. */
function start(client, pattern: string, address: string) {
  const variable = client === 'upstash' ? 'UPSTASH_REDIS_REST_URL' : VARIABLES[pattern];
  return live.load(expand(client, pattern, ['redis']).replace(`process.env.${variable}`, JSON.stringify(address)));
}

/**
 * Runs all the client snippets of one client in a process of their own, since they reconnect for ever.
 * Waits until each has printed a line that matches, and gives all that was printed.
 */
async function runStarters(client, addressFor: (pattern: string) => string | Promise<string>, line: string) {
  const patterns = patternsFor(client).filter((pattern) => pattern in VARIABLES);
  const env = { NODE_EXTRA_CA_CERTS: trustFile() };
  for (const pattern of patterns) env[VARIABLES[pattern]] = await addressFor(pattern);
  const source = patterns.map(
    (pattern, index) => `${expand(client, pattern, [`shared${index}`])}
      setInterval(async () => {
        try {
          console.log('${LABELS[pattern]}:', await shared${index}.set('app:product:1', 'x'));
        } catch {}
      }, 50);`,
  );
  const { code } = transformSync(source.join('\n'), { loader: 'ts', format: 'cjs' });
  const child = spawn(process.execPath, ['--dns-result-order=ipv4first', '-e', code], { cwd: TESTS, env });
  onTestFinished(() => void child.kill('SIGKILL'));
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (data) => (output += data));
  for (const pattern of patterns) {
    await soon(() => expect(output).toMatch(new RegExp(`^${LABELS[pattern]}( node| is unreachable)?: ${line}`, 'm')));
  }
  return output;
}

describe('rediss://', () => {
  const ports = { client: 0, 'client-cluster': 0 };

  /** A server with a TLS port, which only USER may use. */
  async function startGuarded(settings: string[][]) {
    const server = await startRedis(asArguments([...settings, ['user', ...USER], ['user', 'default', 'off']]));
    return { ...server, url: server.url.replace('//', `//${LOGIN}@`) };
  }

  beforeAll(async () => {
    ports.client = await freePort();
    const single = await startGuarded(tlsSettings('address', ports.client));
    ports['client-cluster'] = await freePort();
    const node = await startGuarded([
      ...tlsSettings('name', ports['client-cluster']),
      ['tls-cluster', 'yes'],
      ['cluster-enabled', 'yes'],
      ['cluster-port', `${await freePort()}`],
      ['cluster-announce-hostname', 'localhost'],
      ['cluster-preferred-endpoint-type', 'hostname'],
    ]);
    const admin = new Redis(node.url);
    await admin.call('CLUSTER', 'ADDSLOTSRANGE', 0, 16383);
    await soon(async () => expect(await admin.cluster('INFO')).toContain('cluster_state:ok'));
    admin.disconnect();
    return () => Promise.all([single.stop(), node.stop()]);
  });

  async function addressFor(pattern: string): Promise<string> {
    if (pattern === 'client') return `127.0.0.1:${ports.client}`;
    if (pattern === 'client-cluster') {
      // The way in is another port, so the node itself is a discovered one.
      const proxy = createServer((socket) => pipeline(socket, connect(ports[pattern], '127.0.0.1'), socket, () => {}));
      return `localhost:${await listen(proxy)}`;
    }
    const port = await freePort();
    runSentinel([
      'bind 127.0.0.1',
      'port 0',
      ...tlsSettings('address', port).map(([name, value]) => `${name} ${JSON.stringify(value)}`),
      'tls-replication yes',
      `user ${USER.join(' ')}`,
      'user default off',
      `sentinel monitor mymaster 127.0.0.1 ${ports.client} 1`,
      `sentinel auth-user mymaster ${USER[0]}`,
      `sentinel auth-pass mymaster ${PASSWORD}`,
    ]);
    await soon(() => once(connect(port, '127.0.0.1').end(), 'connect'));
    return `127.0.0.1:${port}`;
  }

  test.each(TCP_CLIENTS)("%s: every node gets TLS and the URL's credentials", async (client) => {
    const output = await runStarters(client, async (pattern) => `rediss://${LOGIN}@${await addressFor(pattern)}`, 'OK');
    expect(output).not.toContain(SECRET);
  });

  test.each(TCP_CLIENTS)('%s: a plain listener gets only a TLS greeting', async (client) => {
    const received: Buffer[] = [];
    const record = (socket) =>
      socket.on('error', () => {}).once('data', (data: Buffer) => received.push(data) && socket.destroy());
    const [first, second] = [await listen(createServer(record)), await listen(createServer(record))];
    // A scheme has no case, and a list may mix the two.
    const secure = `REDISS://${LOGIN}@127.0.0.1:${second}`;
    const mixed = `redis://${LOGIN}@127.0.0.1:${first},${secure}`;
    const output = await runStarters(client, (pattern) => (pattern === 'client' ? secure : mixed), '');
    const TLS_HANDSHAKE = 0x16;
    expect(new Set(received.map((data) => data[0]))).toEqual(new Set([TLS_HANDSHAKE]));
    expect(Buffer.concat(received).toString() + output).not.toContain(SECRET);
  });
});

describe('the log', () => {
  test.each(TCP_CLIENTS)('%s: a rejected password is reported, and not shown', async (client) => {
    const server = await startRedis(['--requirepass', 'another']);
    onTestFinished(server.stop);
    const sentinelPort = await freePort();
    runSentinel(['bind 127.0.0.1', `port ${sentinelPort}`, 'requirepass another']);
    const urlFor = (pattern) =>
      `redis://${LOGIN}@127.0.0.1:${pattern === 'client-sentinel' ? sentinelPort : server.port}`;
    expect(await runStarters(client, urlFor, '.*(WRONGPASS|NOAUTH)')).not.toContain(SECRET);
  });

  test.each([...STARTERS, ['upstash', 'client']])(
    '%s %s: a bad URL is refused, and not shown',
    async (client, pattern) => {
      const host = `127.0.0.1:${live.server.port}`;
      // The second one parses, with the end of its password taken for a path.
      for (const url of [`rediss://:${SECRET}#1@${host}`, `rediss://:a@${host}/${SECRET}@${host}`]) {
        const error = await start(client, pattern, url).catch((error) => error);
        expect(error.message).toContain('password');
        expect(inspect(error) + logged()).not.toContain(SECRET);
      }
    },
  );

  /** Fails a SET, a DEL and a refresh, each of which is logged. */
  async function expectOnlyReason(client, error: unknown, reason: string) {
    const code = ['cache-aside', 'cache-refresh', 'invalidate'].map((pattern) => expand(client, pattern));
    const snippets = await live.load(code.join('\n'));
    const fail = () => Promise.reject(error);
    await snippets.createProductCache({ get: async () => null, set: fail }, async () => 1).get('1');
    await snippets.createProductRefreshingCache({ get: async () => '{"value":1}', ttl: async () => 1 }, fail).get('1');
    await snippets.writeProduct({ del: fail }, '1', async () => {});
    expect(logged().split('\n')).toEqual(Array(3).fill(expect.stringContaining(reason)));
    expect(logged()).not.toContain(SECRET);
  }

  test('an error with no message is told by its code', async () => {
    // Node's error when each address of a host has refused.
    const error = Object.assign(new AggregateError([]), { code: 'ECONNREFUSED' });
    await expectOnlyReason('ioredis5', error, 'ECONNREFUSED');
  });

  test("a loader's error does not show its URL", () =>
    expectOnlyReason('redis5', new Error(`No answer from postgres://shop:${SECRET}@db`), 'No answer from'));

  test.each(TCP_CLIENTS)('%s: a reply that quotes the command does not show the value', async (client) => {
    const server = await startRedis(['--rename-command', 'SET', '']);
    onTestFinished(server.stop);
    const { redis, redisReady } = await start(client, 'client', server.url);
    await redisReady;
    const { createProductCache } = await live.load(expand(client, 'cache-aside'));
    await createProductCache(redis, async () => SECRET).get('1');
    expect(logged()).toContain('ERR unknown command');
    expect(logged()).not.toContain(SECRET);
  });

  test.each([
    ['a refusal', '{"error":"ERR max request size exceeded"}', 'max request size exceeded'],
    ['a reply that is cut short', `{"result":"${SECRET}`, 'Unable to parse'],
  ])('upstash: %s does not show the value', async (_, body, reason) => {
    const port = await listen(createHttpServer((_, response) => response.writeHead(400).end(body)));
    const { redis } = await start('upstash', 'client', `http://127.0.0.1:${port}`);
    const error = await redis.set('app:product:1', SECRET).catch((error) => error);
    expect(error.message).toContain(SECRET);
    await expectOnlyReason('upstash', error, reason);
  });
});
