import { format, resolveConfig } from 'prettier';
import { expect, test } from 'vitest';
import { SAMPLES } from '../support/lint';
import { typeErrors } from '../support/type-check';
import { expand, patternsFor, SNIPPET_CLIENTS } from './expand';

const inBothLanguages = (name: string, code: string): [string, string][] => [
  [`${SAMPLES}/${name}.ts`, code],
  [`${SAMPLES}/${name}-view.tsx`, code],
];

/** Hands the clients that the snippets make to the snippets that take one. */
function usage(patterns: string[]): string {
  const others = ['cluster', 'sentinel'].filter((form) => patterns.includes(`client-${form}`));
  const singleKey = ['redis', ...others].map(
    (client) => `
      createProductCache(${client}, load).get('1') satisfies Promise<{ name: string } | null>;
      createProductLockedCache(${client}, load).get('1');
      createProductRefreshingCache(${client}, load).get('1');
      createProductLocalCache(${client}, load).get('1');
      createProductGzipCache(${client}, load).get('1');
      warmProductCache(${client}, ['1'], loadMany);
      writeProduct(${client}, '1', async () => 1) satisfies Promise<number>;`,
  );
  return `
    declare function load(id: string): Promise<{ name: string } | undefined>;
    declare function loadMany(ids: string[]): Promise<Map<string, number>>;
    ${singleKey.join('')}
    createProductBatchCache(redis, loadMany).getMany(['1']) satisfies Promise<(number | null)[]>;
    createProductBuckets<number>(redis).get('1') satisfies Promise<number | undefined>;
    deleteProductEntries(redis, '*');
    redis.get(productKey(1));`;
}

test.each(SNIPPET_CLIENTS)('%s: the snippets compile alone and together, in .ts and .tsx', (client) => {
  const patterns = patternsFor(client);
  const together = patterns.map((pattern) => expand(client, pattern)).join('\n') + usage(patterns);
  const files = new Map([
    ...patterns.flatMap((pattern) => inBothLanguages(pattern, expand(client, pattern))),
    ...inBothLanguages('together', together),
  ]);
  expect(typeErrors(files)).toEqual([]);
});

test.each(['ioredis5', 'redis5', 'upstash'])('%s: Prettier has nothing to change', async (client) => {
  const options = { ...(await resolveConfig(`${SAMPLES}/sample.ts`)), parser: 'typescript' };
  for (const code of patternsFor(client).map((pattern) => expand(client, pattern))) {
    // A signature that fits on one line for one client keeps the line breaks that the others need.
    const withoutSignature = (text: string) => text.replace(/^export .*function [^]*?\{\n/m, '');
    expect(withoutSignature(await format(code, options))).toBe(withoutSignature(code));
  }
});

test('an entity with a dash in its name compiles', () => {
  const patterns = patternsFor('ioredis5').filter((pattern) => !pattern.startsWith('client'));
  const files = patterns.map((pattern) => [
    `${SAMPLES}/dashed-${pattern}.ts`,
    expand('ioredis5', pattern, ['user-profile']),
  ]);
  expect(files[0][1]).toContain('UserProfile');
  expect(typeErrors(new Map(files))).toEqual([]);
});
