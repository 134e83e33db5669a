import { expect, it } from 'vitest';
import { IOREDIS, MODERN, NODE_REDIS, sourceFor, UPSTASH } from '../support/clients';
import { fixText, lintText } from '../support/lint';
import { useRedis } from '../support/live';

const live = useRedis({ cluster: true });

const isReported = (code: string, rule: string) => lintText(code).findings.some((finding) => finding.rule === rule);

function onCluster(client, code: string) {
  const preamble = IOREDIS.includes(client)
    ? `import { Cluster } from 'ioredis';\nconst redis = new Cluster([process.env.CLUSTER_URL]);`
    : `import { createCluster } from 'redis';\nconst redis = createCluster({ rootNodes: [{ url: process.env.CLUSTER_URL }] });`;
  return sourceFor(client, `${preamble}\n${code}`);
}

it.each([...IOREDIS, ...NODE_REDIS])('no-cross-slot reports exactly what a cluster refuses with %s', async (client) => {
  const [mget, mset] = IOREDIS.includes(client) ? ['mget', 'mset'] : ['mGet', 'mSet'];
  const refused = [];
  for (const tag of ['${id}', '{${id}}']) {
    const [a, b] = ['cart', 'coupon'].map((kind) => `\`shop:${kind}:${tag}\``);
    for (const command of [
      ...['del', 'unlink', 'exists', 'touch', mget].map((method) => `${method}([${a}, ${b}])`),
      `${mset}({ [${a}]: '1', [${b}]: '2' })`,
      `copy(${a}, ${b})`,
      `multi().del(${a}).del(${b}).exec()`,
    ]) {
      const code = onCluster(client, `export const run = (id: string) => redis.${command};`);
      const { run } = await live.load(code);
      const fails = await run('7').then(
        () => false,
        () => true,
      );
      expect(isReported(code, 'no-cross-slot'), command).toBe(fails);
      refused.push(fails);
    }
  }
  expect(refused).toContain(true);
  expect(refused.slice(refused.length / 2)).not.toContain(true);
});

it.each([...IOREDIS, ...NODE_REDIS])('a pipeline over several nodes fails with %s, and is reported', async (client) => {
  const [open, send] = IOREDIS.includes(client) ? ['pipeline', 'exec'] : ['multi', 'execAsPipeline'];
  const reading = (key: string) =>
    onCluster(
      client,
      `export async function run(ids: string[]) {
        const batch = redis.${open}();
        for (const id of ids) batch.get(\`${key}\`);
        return batch.${send}();
      }`,
    );
  const ids = Array.from({ length: 20 }, (_, index) => `${index}`);
  const [scattered, tagged] = ['shop:cart:${id}', 'shop:{cart}:${id}'].map(reading);
  await expect((await live.load(scattered)).run(ids)).rejects.toThrow(/same slots|MOVED/);
  expect(await (await live.load(tagged)).run(ids)).toHaveLength(ids.length);
  expect([scattered, tagged].map((code) => isReported(code, 'no-cross-slot'))).toEqual([true, false]);
});

const CLEAR = `export const clear = () => redis.del('cart:*');`;
const prefixed = `import Redis from 'ioredis';\nconst redis = new Redis(process.env.REDIS_URL, { keyPrefix: 'shop:' });`;

it.each([
  ...MODERN.map((client) => [client, sourceFor(client, CLEAR), 'admin', '']),
  ...IOREDIS.map((client) => [`${client} and a prefix`, sourceFor(client, `${prefixed}\n${CLEAR}`), 'admin', 'shop:']),
  ...[...IOREDIS, ...NODE_REDIS].map((client) => [`a ${client} cluster`, onCluster(client, CLEAR), 'cluster', '']),
])('a pattern deletes nothing until it is scanned with %s', async (_name, code, server, prefix) => {
  const keys = Array.from({ length: 250 }, (_, index) => `${prefix}cart:${index}`);
  await Promise.all([...keys, `${prefix}coupon:1`].map((key) => live[server].set(key, 1)));
  expect(await (await live.load(code)).clear()).toBe(0);

  const { clear } = await live.load(fixText(code, 'no-wildcard-key'));
  expect(await clear()).toBe(keys.length);
  expect(await Promise.all(keys.map((key) => live[server].exists(key)))).not.toContain(1);
  expect(await live[server].exists(`${prefix}coupon:1`)).toBe(1);
  expect(await clear()).toBe(0);
});

it.each(MODERN)('guests share one key until the part is guarded with %s', async (client) => {
  const counter = (guard: string) =>
    sourceFor(
      client,
      `export async function count(visit) {\n  ${guard}\n  return redis.incr(\`shop:views:\${visit.user?.id}\`);\n}`,
    );
  for (const [code, reported, keys] of [
    [counter(''), true, ['shop:views:7', 'shop:views:undefined']],
    [counter('if (!visit.user) return 0;'), false, ['shop:views:7']],
  ] as const) {
    await live.admin.flushall();
    const { count } = await live.load(code);
    for (const visit of [{}, {}, { user: { id: 7 } }]) await count(visit);
    expect((await live.admin.keys('*')).sort()).toEqual(keys);
    expect(isReported(code, 'no-undefined-in-key')).toBe(reported);
  }
});

const saving = (client, command: string) =>
  sourceFor(
    client,
    `const size = { width: 2 };\nconst parcel = { size };\nconst sizes = [size];\nexport const save = async () => redis.${command};`,
  );

it.each([...IOREDIS, ...NODE_REDIS])('an object is lost or refused until it is serialised with %s', async (client) => {
  const [hset, rpush] = IOREDIS.includes(client) ? ['hset', 'rpush'] : ['hSet', 'rPush'];
  for (const [command, read] of [
    [`set('shop:a', size)`, () => live.admin.get('shop:a')],
    [`${hset}('shop:b', parcel)`, () => live.admin.hget('shop:b', 'size')],
    [`${rpush}('shop:c', sizes.slice())`, () => live.admin.lindex('shop:c', -1)],
  ] as const) {
    const code = saving(client, command);
    const { save } = await live.load(code);
    if (IOREDIS.includes(client)) expect(await save().then(read)).toBe('[object Object]');
    else await expect(save()).rejects.toThrow(TypeError);

    await (await live.load(fixText(code, 'no-unserialized-value'))).save();
    expect(await read()).toBe('{"width":2}');
  }
});

it.each(UPSTASH)('%s serialises an object itself', async (client) => {
  const code = saving(client, `set('shop:a', size)`);
  await (await live.load(code)).save();
  expect(await live.admin.get('shop:a')).toBe('{"width":2}');
  expect(isReported(code, 'no-unserialized-value')).toBe(false);
});
