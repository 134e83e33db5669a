import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { absentCacheMethods, CAMEL_CASE_METHODS, clientApi } from '../../server/src/clients/api';
import { STATE_PROPERTIES } from '../../server/src/clients/dialect';

const load = createRequire(import.meta.url);

function namesOf(object: object | null): string[] {
  return object ? [...Object.getOwnPropertyNames(object), ...namesOf(Object.getPrototypeOf(object))] : [];
}

/** A package's single client and then its other takers of commands. None of them connects. */
function takersOf(exports): object[] {
  if (exports.Redis?.fromEnv) {
    const client = new exports.Redis({ url: 'https://127.0.0.1', token: 'none', enableAutoPipelining: false });
    return [client, client.pipeline()];
  }
  if (exports.Pipeline)
    return [exports.prototype ?? exports.default.prototype, exports.Cluster.prototype, exports.Pipeline.prototype];
  if (exports.Multi) return [exports.RedisClient.prototype, exports.Multi.prototype];
  const client = exports.createClient();
  return [client, client.multi(), exports.createCluster({ rootNodes: [] })];
}

/** Not every package exports its manifest. */
function manifestOf(alias: string): { name: string; version: string } {
  return JSON.parse(readFileSync(new URL(`../node_modules/${alias}/package.json`, import.meta.url), 'utf8'));
}

/** The properties that a client has once it is made. Version 3 would connect, so its constructor is read. */
function statesOf(exports): string[] {
  if (exports.Multi) return STATE_PROPERTIES.filter((name) => String(exports.RedisClient).includes(`this.${name} =`));
  const client = exports.Cluster ? new (exports.default ?? exports)({ lazyConnect: true }) : takersOf(exports)[0];
  return STATE_PROPERTIES.filter((name) => name in client);
}

const ALIASES = ['redis3', 'redis4', 'redis', 'redis6', 'ioredis', 'ioredis6', 'iovalkey', '@upstash/redis'];
const PACKAGES = ALIASES.map((alias) => {
  const { name, version } = manifestOf(alias);
  const exports = load(alias);
  const [single, ...others] = takersOf(exports).map(namesOf);
  return { alias, exports, single, others, api: clientApi(name, { major: parseInt(version), minor: 0 })! };
});
const ALL_NAMES = [...new Set(PACKAGES.flatMap(({ single }) => single))];

describe.each(PACKAGES)('the table of $alias', ({ alias, exports, single, others, api }) => {
  it('calls no method absent that is there', () => {
    expect(single.filter((name) => api.absentMethod(name))).toEqual([]);
    expect(others.flat().filter((name) => api.absentMethod(name)?.isRespelling)).toEqual([]);
  });

  it('advises only methods that are there', () => {
    const advised = ALL_NAMES.flatMap((name) => api.absentMethod(name)?.own ?? []);
    expect(advised.length).toBeGreaterThan(100);
    // The older packages lack the newest commands in any spelling.
    const isNewer = (own: string) => /^(?:redis3|iovalkey)$/.test(alias) && CAMEL_CASE_METHODS.has(own);
    expect(advised.filter((own) => !single.includes(own) && !isNewer(own))).toEqual([]);
  });

  it('has the states right', () => {
    const states = statesOf(exports);
    expect(STATE_PROPERTIES.filter((name) => !api.absentProperties.has(name))).toEqual(states);
    expect([...api.absentProperties.values()].filter(({ own }) => own && !states.includes(own))).toEqual([]);
  });

  it('has the exports right', () => {
    expect([...api.absentExports.keys()].filter((name) => name in exports)).toEqual([]);
    expect([...api.absentExports.values()].filter(({ own }) => own && !(own in exports))).toEqual([]);
  });
});

describe.each(PACKAGES.filter(({ alias }) => /^redis[46]?$/.test(alias)))('$alias', ({ alias, exports, api }) => {
  it('emits none of the events that it is said to lack', () => {
    const folder = join(dirname(createRequire(load.resolve(alias)).resolve('@redis/client')), 'lib', 'client');
    const sources = readdirSync(folder).filter((file) => file.endsWith('.js'));
    const text = sources.map((file) => readFileSync(join(folder, file), 'utf8')).join('');
    const emitted = Array.from(text.matchAll(/emit\(['"]([\w-]+)/g), ([, event]) => event);
    expect(emitted).toContain('ready');
    expect(api.absentEvents).toContain('message');
    expect(api.absentEvents.filter((event) => emitted.includes(event))).toEqual([]);
  });

  it('takes a score only in an object', () => {
    const batch = exports.createClient().multi();
    expect(api.takesScoredObjects).toBe(true);
    expect(() => batch.zAdd('a', { score: 1, value: 'b' })).not.toThrow();
    expect(() => batch.zAdd('a', 1, 'b')).toThrow(TypeError);
    expect(() => batch.zAdd('a', [1, 'b'])).toThrow(TypeError);
  });
});

it.each([
  ['cache-manager4', (exports) => exports.caching({ store: 'memory' })],
  ['cache-manager5', (exports) => exports.caching('memory')],
  ['cache-manager6', (exports) => exports.createCache()],
  ['cache-manager7', (exports) => exports.createCache()],
  ['keyv4', (Keyv) => new Keyv()],
  ['keyv5', ({ Keyv }) => new Keyv()],
])('has the methods of %s right', async (alias, make) => {
  const { name, version } = manifestOf(alias);
  const cache = await make(load(alias));
  const absent = absentCacheMethods(name, { major: parseInt(version), minor: 0 })!;
  expect([...absent.keys()].filter((method) => method in cache)).toEqual([]);
  expect([...absent.values()].filter(({ own }) => own && !(own in cache))).toEqual([]);
});

it('says nothing of a version that is unknown or newer', () => {
  expect(clientApi('redis', undefined)).toBeUndefined();
  expect(clientApi('redis', { major: 7, minor: 0 })).toBeUndefined();
});
