import { createRequire } from 'node:module';
import { transformSync } from 'esbuild';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { storedShape } from '../../server/src/keyspace/keyspace';
import { keyspaceOf } from '../support/keyspace';
import { useRedis } from '../support/live';
import { applications, filesOf } from './keyspace-applications';

const live = useRedis();
const seed = Number(process.env.KEYSPACE_SEED ?? 1);
const numRuns = Number(process.env.KEYSPACE_RUNS ?? 25);
const requirePackage = createRequire(import.meta.url);

async function runService(files: Record<string, string>) {
  const define = { 'process.env.REDIS_PORT': `"${live.server.port}"` };
  const loaded = {};
  function load(specifier: string) {
    if (!specifier.startsWith('./')) return requirePackage(specifier);
    if (!loaded[specifier]) {
      const { code } = transformSync(files[`${specifier.slice(2)}.ts`], { loader: 'ts', format: 'cjs', define });
      new Function('module', 'require', code)((loaded[specifier] = { exports: {} }), load);
    }
    return loaded[specifier].exports;
  }
  try {
    for (const id of ['a', 'b']) await load('./main').run(id);
  } finally {
    const { redis, bare } = load('./clients');
    for (const client of [redis, bare]) client.disconnect();
  }
}

async function storedKeys(database: number, hasFieldTtl: boolean) {
  const { admin } = live;
  await admin.select(database);
  const describe = async (key: string) => {
    const type = await admin.type(key);
    const [ofField = -1] =
      type === 'hash' && hasFieldTtl ? ((await admin.call('HTTL', key, 'FIELDS', 1, 'field')) as number[]) : [];
    return { key, type, expires: (await admin.ttl(key)) > 0 || ofField > 0 };
  };
  return Promise.all((await admin.keys('*')).map(describe));
}

/** A prefix that is out of sight may be any. */
const matches = ({ prefix = '.*', shape }, key: string) =>
  new RegExp(`^${prefix}${shape.replace(/<\w+>/g, '[^:]+')}$`).test(key);

it('lists every key that a generated application stores, and says nothing of it that Redis contradicts', async () => {
  const [hexpire] = (await live.admin.call('COMMAND', 'INFO', 'HEXPIRE')) as unknown[];
  const said = new Set<string>();
  const property = fc.asyncProperty(applications(!!hexpire), async (services) => {
    await live.admin.flushall();
    const sources = services.map(filesOf);
    const files = sources.flatMap((own, at) => Object.entries(own).map(([name, text]) => [`app${at}/${name}`, text]));
    const { entries } = keyspaceOf(Object.fromEntries(files));
    for (const [database, own] of sources.entries()) {
      await runService(own);
      const written = entries.filter(
        ({ service, uses }) => service.endsWith(`app${database}`) && uses.some(({ creates }) => creates),
      );
      const stored = await storedKeys(database, !!hexpire);
      expect(stored.length).toBeGreaterThanOrEqual(services[database].features.length);
      for (const { key, type, expires } of stored) {
        const listed = written.filter((entry) => matches(entry, key));
        const context = `${key} among ${written.map(storedShape)}\n${own['shared.ts']}\n${own['main.ts']}\n`;
        expect(
          listed.map((entry) => entry.type),
          context,
        ).toEqual([type]);
        expect([services[database].prefix, undefined], context).toContain(listed[0].prefix);
        expect(listed[0].expiry, context).not.toBe(expires ? 'never' : 'always');
        said.add(listed[0].expiry);
      }
    }
  });
  await fc.assert(property, { seed, numRuns, includeErrorInReport: true });
  // "Unknown" is never contradicted, so it must not be all that is said.
  expect([...said]).toEqual(expect.arrayContaining(['always', 'never']));
}, 3_600_000);
