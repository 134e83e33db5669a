import { createRequire } from 'node:module';
import { describe, expect, it } from 'vitest';
import { CAMEL_CASE_METHODS, clientApi } from '../../server/src/clients/api';

const load = createRequire(import.meta.url);

function namesOf(object: object | null): string[] {
  return object ? [...Object.getOwnPropertyNames(object), ...namesOf(Object.getPrototypeOf(object))] : [];
}

/** A package's single client and then its other takers of commands. None of them connects. */
function takersOf(exports): object[] {
  if (exports.Pipeline)
    return [exports.prototype ?? exports.default.prototype, exports.Cluster.prototype, exports.Pipeline.prototype];
  if (exports.Multi) return [exports.RedisClient.prototype, exports.Multi.prototype];
  const client = exports.createClient();
  return [client, client.multi(), exports.createCluster({ rootNodes: [] })];
}

const PACKAGES = ['redis3', 'redis4', 'redis', 'redis6', 'ioredis', 'ioredis6', 'iovalkey'].map((alias) => {
  const { name, version } = load(`${alias}/package.json`);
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

  it('has the exports right', () => {
    expect([...api.absentExports.keys()].filter((name) => name in exports)).toEqual([]);
    expect([...api.absentExports.values()].filter(({ own }) => own && !(own in exports))).toEqual([]);
  });
});

it('says nothing of a version that is unknown or newer', () => {
  expect(clientApi('redis', undefined)).toBeUndefined();
  expect(clientApi('redis', { major: 7, minor: 0 })).toBeUndefined();
});
