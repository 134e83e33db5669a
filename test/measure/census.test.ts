import { describe, expect, it } from 'vitest';
import { parseAddress } from '../../server/src/measure/address';
import { Census } from '../../server/src/measure/census';
import { Tally } from '../../server/src/measure/tally';
import { shapesOf } from './support';

function censusOf(shapes, names: (string | Buffer)[], options = {}) {
  const census = new Census(shapes, options);
  for (const name of names) census.add(census.homeOf(Buffer.from(name)), { bytes: 10, ttlMs: -1, seenAt: 0 });
  return census;
}
const counts = (census, isComplete = true) =>
  Object.fromEntries(census.shapes(isComplete).map(({ shape, keys }) => [shape, keys]));
const patterns = (census) => census.unmatched().map(({ pattern }) => pattern);

describe('matching', () => {
  it.each([
    [['user:<id>', 'user:<id>:cart'], 'user:1:cart', 'user:<id>:cart'],
    [['user:<id>', 'user:count'], 'user:count', 'user:count'],
    [['ip:<address>'], 'ip:::1', 'ip:<address>'],
    [['<tenant>:cart'], 'acme:cart', '<tenant>:cart'],
    [['用户:<id>'], '用户:1', '用户:<id>'],
    [['a:<x><y>'], 'a:1', 'a:<x><y>'],
    [['a:<x>:<y>', 'a::<y>'], 'a::1:2', 'a::<y>'],
    [['bin:<id>'], Buffer.from('bin:\xff\0', 'latin1'), 'bin:<id>'],
    [['user:<id>'], 'user:', undefined],
    [['a:<x>:a'], 'a::a', undefined],
    [['user:count'], 'user:counts', undefined],
    [['<a>:<b>'], 'user:1', undefined],
  ])('among %j gives %s to %s', (shapes, name, expected) => {
    for (const order of [shapes, shapes.toReversed()])
      expect(counts(censusOf(shapesOf(...order), [name]), false)).toEqual(expected ? { [expected]: 1 } : {});
  });

  it('counts a tie once, for no shape, and calls neither shape empty', () => {
    const census = censusOf(shapesOf('a:<x>:b', 'a:b:<x>', 'c:<x>'), ['a:b:b']);
    expect([counts(census), census.ambiguous.keys]).toEqual([{ 'c:<x>': 0 }, 1]);
  });

  it('keeps apart the keys that have more segments', () => {
    const [row] = censusOf(shapesOf('user:<id>'), ['user:1', 'user:1:avatar']).shapes(true);
    expect(row).toMatchObject({ keys: 2, certain: { keys: 1 } });
  });

  it('puts a run-time prefix where the source shows none, and does not record it', () => {
    const shapes = [{ ...shapesOf('user:<id>')[0], prefix: null }, ...shapesOf('job:<id>')];
    const names = ['acme:user:1', 'job:1', 'acme:other'];
    const census = censusOf(shapes, names, { prefix: 'acme:' });
    expect(counts(census)).toEqual({ 'user:<id>': 1, 'job:<id>': 1 });
    expect(JSON.stringify([census.shapes(true), census.unmatched()])).not.toContain('acme');
    expect(counts(censusOf(shapes, names))).toEqual({ 'job:<id>': 1 });
  });
});

describe('unexplained keys', () => {
  it('show only the words of the code, of libraries and of the user', () => {
    const names = ['acme:user:bob', 'bull:mail:7', 'user_bob@x.org', 'legacy:bob:a:b:user', 'bob', '42:user'];
    const census = censusOf(shapesOf('user:42:<id>'), names, { words: ['legacy'] });
    expect(patterns(census)).toEqual(['*', '*:user', '*:user:*', 'bull:*', 'legacy:*', 'user_*']);
  });

  it('make at most 200 groups, and lose no key', () => {
    const words = Array.from({ length: 300 }, (_, index) => `w${index}`);
    const groups = censusOf([], words, { words }).unmatched();
    expect([groups.length, groups.reduce((sum, { keys }) => sum + keys, 0)]).toEqual([200, 300]);
  });
});

describe('keys that lapse together', () => {
  const together = (sightOf) => {
    const tally = new Tally();
    for (let index = 0; index < 10_000; index++) tally.add({ seenAt: 0, ...sightOf(index) });
    return tally.figures().expiringTogether;
  };

  it('are found although the scan takes minutes', () => {
    expect(together((index) => ({ seenAt: index * 60, ttlMs: 3_600_000 - index * 60 }))).toBe(10_000);
  });

  it('are found among thousands of other deadlines', () => {
    const found = together((index) => ({ ttlMs: index % 2 ? 3_600_000 : 1e7 + index * 60_000 }));
    expect(found).toBeGreaterThan(4950);
    expect(found).toBeLessThanOrEqual(5000);
  });

  it.each([10, 60, 110, 3600])('are at most a tenth under steady traffic with a TTL of %i s', (seconds) => {
    expect(together((index) => ({ ttlMs: (seconds * index) / 10 }))).toBeLessThanOrEqual(1000);
  });
});

it('takes an address only when it names its host, and sets nothing else', () => {
  for (const text of [
    '',
    '6379',
    'redis://',
    'redis:///1',
    'http://a',
    'redis://a?port=1',
    'redis://a/x',
    'redis://:%@a',
  ])
    expect(parseAddress(text), text).toBeUndefined();
  expect(parseAddress('rediss://me:p%40ss@[::1]:7000/2')).toEqual({
    host: '::1',
    port: 7000,
    username: 'me',
    password: 'p@ss',
    database: 2,
    tls: {},
  });
});
