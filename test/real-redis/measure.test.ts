import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { Cluster, Redis } from 'ioredis';
import { describe, expect, it, onTestFinished } from 'vitest';
import { parseAddress } from '../../server/src/measure/address';
import { Census } from '../../server/src/measure/census';
import { connector } from '../../server/src/measure/connect';
import { scan } from '../../server/src/measure/scan';
import { survey } from '../../server/src/measure/survey';
import { MEASURED, shapesOf } from '../measure/support';
import { useCertificates } from '../snippets/tls';
import { ROOT } from '../support/lint';
import { freePorts, startCluster, startRedis, startValkey } from '../support/redis-server';
import { CLI, makeWorkspace, usingRedis } from '../support/workspace';

const SMALLEST_ACL = /PASSWORD (~\* .*)/.exec(readFileSync(`${ROOT}/docs/measure.md`, 'utf8'))![1].split(' ');
const SHAPES = { 'shapes.json': JSON.stringify({ version: 1, keys: shapesOf('item:<id>') }) };
const APPLICATION = usingRedis(
  "export const saveCart = (id, cart) => redis.set(`shop:cart:${id}`, cart, 'EX', 600);",
  'export const addEvent = (id, event) => redis.rpush(`shop:events:${id}`, event);',
  "export const saveCoupon = (id) => redis.set(`shop:coupon:${id}`, 1, 'EX', 600);",
  'export async function product(id, load) {',
  '  const cached = await redis.get(`shop:product:${id}`);',
  '  if (cached) return cached;',
  '  const loaded = await load(id);',
  "  await redis.set(`shop:product:${id}`, loaded, 'EX', 3600);",
  '  return loaded;',
  '}',
);

const range = (length: number) => Array.from({ length }, (_, index) => index);

async function serverWith(items: number, starting = startRedis()) {
  const server = await starting;
  const redis = new Redis(server.url, { retryStrategy: () => null });
  onTestFinished(() => (redis.disconnect(), server.stop()));
  if (items > 0) await redis.mset(range(items).flatMap((id) => [`item:${id}`, 'x']));
  const as = async (...rules: string[]) => {
    await redis.acl('SETUSER', 'PRIVATE-user', 'reset', 'on', '>PRIVATE-password-é', ...rules);
    return server.url.replace('//', '//PRIVATE-user:PRIVATE-password-%C3%A9@');
  };
  const commands = async () => (await redis.info('commandstats')).match(/(?<=cmdstat_)[^:]+/g) ?? [];
  return { server, redis, as, commands };
}

async function measured(url: string, { tls = undefined, connect = connector(), ...options } = {}) {
  const address = { ...parseAddress(url)!, ...(tls && { tls }) };
  const all = { bigBytes: 2000, rate: 1e9, signal: new AbortController().signal, ...options };
  return scan(connect, await survey(connect, address), new Census(shapesOf('item:<id>', 'none:<id>')), all);
}

function start(root: string, args: string[], env = {}) {
  const child = spawn(process.execPath, [CLI, 'measure', ...args], { cwd: root, env: { ...process.env, ...env } });
  onTestFinished(() => void child.kill('SIGKILL'));
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (output += chunk));
  return { child, ended: once(child, 'close').then(([status]) => ({ status, output })) };
}

describe('the command', () => {
  it('shows the live data at the lines that write it, under the smallest ACL, and leaks nothing', async () => {
    const { server, redis, as, commands } = await serverWith(0);
    const batch = redis.pipeline();
    for (const id of range(1200)) batch.set(`shop:product:PRIVATE${id}`, 'PRIVATE', 'EX', 3600);
    for (const id of range(60)) batch.set(`PRIVATE:tenant:${id}`, 'PRIVATE').set(`sess:PRIVATE${id}`, 1);
    batch.set('shop:cart:PRIVATE', 'PRIVATE'.repeat(5000), 'EX', 600).set(Buffer.from('shop:cart:\xff', 'latin1'), 1);
    await batch.rpush('shop:events:PRIVATE', ...range(2001)).exec();
    await redis.config('SET', 'masterauth', 'PRIVATE');
    const url = await as(...SMALLEST_ACL);
    const workspace = makeWorkspace({ 'shop.ts': APPLICATION });
    await redis.config('RESETSTAT');

    const { status, output } = await start(workspace.root, ['--url-env', 'AT'], { AT: url, DEBUG: '*' }).ended;
    expect(status, output).toBe(0);
    expect(output + workspace.read(MEASURED)).not.toMatch(new RegExp(`PRIVATE|tenant|127\\.0\\.0\\.1|:${server.port}`));
    expect(output).toMatch(/shop:cart:<id> +2 +[\d.]+ KB +█+ +34.2 KB +50%/);
    expect(output).toMatch(/no keys\n {2}shop:coupon:<id>\n[^]*conf-maxmemory/);
    expect(output.match(/conf-[a-z-]+/g)).toEqual(['conf-maxmemory']);
    const sent = (await commands()).filter((name) => !/^(?:config|client)/.test(name));
    expect(sent.sort()).toEqual(['auth', 'info', 'llen', 'memory|usage', 'pttl', 'scan', 'strlen', 'type']);
    expect(JSON.parse(workspace.read(MEASURED))).toMatchObject({
      isComplete: true,
      shapes: [
        { shape: 'shop:cart:<id>', prefix: '', keys: 2, longestString: 35_000, withoutTtl: 1 },
        { shape: 'shop:coupon:<id>', keys: 0 },
        { shape: 'shop:events:<id>', keys: 1, mostElements: 2001 },
        { shape: 'shop:product:<id>', keys: 1200, withoutTtl: 0, expiringTogether: 1200 },
      ],
      unmatched: [
        { pattern: '*', keys: 60 },
        { pattern: 'sess:*', keys: 60, withoutTtl: 60 },
      ],
    });

    const findings = workspace.json('check').findings.filter(({ rule }) => rule.startsWith('measured-'));
    expect(findings.map(({ line, rule }) => `${line} ${rule}`)).toEqual([
      '2 measured-big-key',
      '2 measured-missing-ttl',
      '3 measured-big-key',
      '9 measured-mass-expiry',
    ]);
    const listed = workspace.run('keys', '--format', 'json').stdout;
    expect(JSON.parse(listed).keys[0].measured).toMatchObject({ keys: 2 });

    const host = makeWorkspace({ 'shapes.json': listed });
    const elsewhere = host.json('measure', '--url', url, '--shapes', 'shapes.json');
    expect(elsewhere.shapes).toEqual(JSON.parse(workspace.read(MEASURED)).shapes);

    workspace.write(MEASURED, '{ PRIVATE');
    workspace.write('more.ts', usingRedis("await redis.keys('*');"));
    const damaged = workspace.run('check');
    expect(damaged.stdout + damaged.stderr).toMatch(/redis-lint-measured\.json: skipped: it is damaged/);
    expect([damaged.status, damaged.stdout]).toEqual([1, expect.stringContaining('no-keys')]);
  });

  it('keeps a partial result after Ctrl+C, and the last file after a lost connection', async () => {
    const { server, redis, commands } = await serverWith(5000);
    const workspace = makeWorkspace(SHAPES);
    const scanning = async () => {
      await redis.config('RESETSTAT');
      const run = start(workspace.root, ['--url', server.url, '--shapes', 'shapes.json', '--rate', '20']);
      await expect.poll(commands, { timeout: 30_000 }).toContain('pttl');
      return run;
    };
    const first = await scanning();
    first.child.kill('SIGINT');
    expect(await first.ended).toMatchObject({ status: 130, output: expect.stringContaining('partial') });
    const partial = workspace.read(MEASURED);
    expect(JSON.parse(partial)).toMatchObject({ isComplete: false, shapes: [{ shape: 'item:<id>' }] });

    const second = await scanning();
    await server.stop();
    expect(await second.ended).toMatchObject({ status: 2, output: expect.stringContaining('connection was lost') });
    expect(workspace.read(MEASURED)).toBe(partial);
  });

  it.each([
    [[], /--url or --url-env/],
    [['--uri=redis://:PRIVATE@127.0.0.1:1'], /unknown option/],
    [['--url-env', 'redis://:PRIVATE@127.0.0.1:1'], /not set/],
  ])('refuses %j without repeating it', (args, message) => {
    const { status, stderr } = makeWorkspace().run('measure', ...args);
    expect([status, stderr]).toEqual([2, expect.stringMatching(message)]);
    expect(stderr).not.toContain('PRIVATE');
  });

  it('gives an estimate, and scans nothing, where commands are billed', async () => {
    const info = 'upstash_version:1.0\r\ncluster_enabled:0\r\ndb0:keys=1000000,expires=0\r\n';
    let received = '';
    const service = createServer((socket) =>
      socket
        .on('error', () => socket.destroy())
        .on('data', (request) => {
          received += request;
          socket.write(request.includes('INFO') ? `$${info.length}\r\n${info}\r\n` : '*0\r\n');
        }),
    ).listen(0, '127.0.0.1');
    onTestFinished(() => void service.close());
    await once(service, 'listening');
    const url = `redis://127.0.0.1:${(service.address() as AddressInfo).port}`;
    const { status, output } = await start(makeWorkspace(SHAPES).root, ['--url', url, '--shapes', 'shapes.json']).ended;
    expect([status, output]).toEqual([2, expect.stringMatching(/2,000,000 commands, about \$4\.00.*--allow-billed/)]);
    expect(received).not.toContain('SCAN');
  });
});

describe('the scan', () => {
  const { tlsSettings, trustFile } = useCertificates();

  it('names each way of failing', async () => {
    const { server, redis, as } = await serverWith(1);
    const fails = (url, kind, options = {}) => expect(measured(url, options)).rejects.toMatchObject({ kind });
    await fails((await as('~*', '+@all')).replace('password', 'wrong'), 'password');
    await fails(await as('~*', '+@all', '-scan'), 'scan');
    await fails(`${server.url}/99`, 'database');
    await redis.config('SET', 'requirepass', 'PRIVATE');
    await fails(server.url, 'password');
    server.pause();
    await fails(server.url, 'silent', { connect: connector(200) });
    await server.stop();
    await fails(server.url, 'unreachable');
  });

  it('takes a refused fact for unknown, and touches every key only when allowed to', async () => {
    const { as } = await serverWith(300);
    const unknown = { keys: 300, bytes: null, longestString: null, withoutTtl: null, expiringTogether: null };
    for (const rules of [
      ['~*', '+scan'],
      ['~other:*', '+@all'],
    ])
      expect((await measured(await as(...rules))).file.shapes[0]).toMatchObject(unknown);

    const url = await as(...SMALLEST_ACL, '-memory|usage');
    const { file, gaps } = await measured(url);
    expect(file.shapes[0]).toMatchObject({ keys: 300, bytes: null, longestString: null, withoutTtl: 300 });
    expect(gaps).toMatchObject({ refused: new Set(['MEMORY USAGE']), hasLeftLengths: true });
    expect((await measured(url, { mayTouchAll: true })).file.shapes[0]).toMatchObject({ longestString: 1 });
  });

  it('does not count a key that was caught before its EXPIRE, nor another database', async () => {
    const { server, redis } = await serverWith(5);
    await redis.select(3);
    await redis.mset('item:a', 1, 'item:b', 1);
    const { file } = await measured(`${server.url}/3`, { onProgress: () => void redis.expire('item:a', 600) });
    expect(file).toMatchObject({ server: { database: 3 }, shapes: [{ keys: 2, withoutTtl: 1 }, { keys: 0 }] });
  });

  it('covers every shard of a cluster, and is partial when it cannot list them', async () => {
    const { ports, stop } = await startCluster();
    const cluster = new Cluster([{ host: '127.0.0.1', port: ports[0] }]);
    onTestFinished(() => (cluster.disconnect(), stop()));
    await Promise.all(range(300).map((id) => cluster.set(`item:${id}`, 'x'.repeat(id), 'EX', 600)));
    const url = `redis://127.0.0.1:${ports[1]}`;
    const { file } = await measured(url);
    expect(file).toMatchObject({ isComplete: true, server: { shards: 3 }, shapes: [{ keys: 300 }, { keys: 0 }] });

    await Promise.all(cluster.nodes().map((node) => node.acl('SETUSER', 'few', 'on', '>few', ...SMALLEST_ACL)));
    const partial = await measured(url.replace('//', '//few:few@'));
    expect(partial.file).toMatchObject({ isComplete: false, shapes: [{ shape: 'item:<id>' }] });
  });

  it('speaks TLS, to a server whose certificate it can verify', async () => {
    const { redis } = await serverWith(3);
    const [port] = await freePorts(1);
    await redis.call('CONFIG', 'SET', ...tlsSettings('address', port).flat());
    const url = `rediss://127.0.0.1:${port}`;
    await expect(measured(url)).rejects.toMatchObject({ kind: 'untrusted' });
    const { file } = await measured(url, { tls: { ca: readFileSync(trustFile(), 'utf8') } });
    expect(file.shapes[0].keys).toBe(3);
  });

  it('measures Valkey, and leaves its keys looking unused', async () => {
    const { server, redis } = await serverWith(0, startValkey());
    await redis.hset('item:big', Object.fromEntries(range(2500).map((field) => [field, 1])));
    await redis.restore('item:big', 0, await redis.dumpBuffer('item:big'), 'REPLACE', 'IDLETIME', 5000);
    const { file } = await measured(server.url);
    expect(file).toMatchObject({ server: { product: 'valkey' }, shapes: [{ mostElements: 2500 }, { keys: 0 }] });
    expect(await redis.object('IDLETIME', 'item:big')).toBeGreaterThan(4000);
  });
});

it('does not blame a shape for a small key of another type that has no TTL', async () => {
  const { server, redis } = await serverWith(0);
  await redis.multi().set('item:1', 'x'.repeat(900), 'EX', 600).hset('item:2', 'a', 1).exec();
  const [connect, census] = [connector(), new Census([{ ...shapesOf('item:<id>')[0], type: 'string' }])];
  // The heavy key is known already, so the hash is not asked for its length.
  census.homeOf(Buffer.from('item:1')).certain!.heaviest = 900;
  const options = { bigBytes: 2000, signal: new AbortController().signal };
  const { file } = await scan(connect, await survey(connect, parseAddress(server.url)!), census, options);
  expect(file.shapes).toMatchObject([{ withoutTtl: 1, certain: { keys: 1, withoutTtl: 0 } }]);
});
