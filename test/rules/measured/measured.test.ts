import { describe, expect, it } from 'vitest';
import { MEASURED, measuredFile } from '../../measure/support';
import { lintText } from '../../support/lint';

const client = (options = 'process.env.REDIS_URL') =>
  `import Redis from 'ioredis';\nconst redis = new Redis(${options});\n`;
const using = (body: string) =>
  `export async function run(id, value, load) {\n${body.replaceAll('KEY', '`shop:item:${id}`')}\n}`;
const SET = "await redis.set(KEY, value, 'EX', 600);";
const FILL = `const cached = await redis.get(KEY);\nif (cached) return cached;\nconst loaded = await load(id);\nawait redis.set(KEY, loaded, 'EX', 600);\nreturn loaded;`;

function found(body: string, figures: object, { options = undefined, rest = {}, config = {}, files = {} } = {}) {
  const text = client(options) + using(body);
  const measured = measuredFile({ shape: 'shop:item:<id>', ...figures }, rest);
  const { findings } = lintText(text, { config, files: { [MEASURED]: measured, ...files } });
  return findings
    .filter(({ rule }) => rule.startsWith('measured-'))
    .map(({ rule, severity, start, end, message }) => `${severity} ${rule} at ${text.slice(start, end)}: ${message}`);
}
const only = (pattern: RegExp) => [expect.stringMatching(pattern)];
const LONG = { longestString: 10_241 };

describe('measured-big-key', () => {
  it('marks the first write, with the figures and their date', () => {
    expect(found(`await redis.get(KEY);${SET}${SET}`, LONG)).toEqual(
      only(/^warning measured-big-key at set: On 2026-03-02 .* 10,241 bytes, over the limit of 10,240/),
    );
    expect(found('await redis.rpush(KEY, value);', { mostElements: 2001 })).toEqual(only(/at rpush: .*2,001 elements/));
  });

  it('goes by length and the configured limit, never by memory', () => {
    expect(found(SET, { longestString: 10_240, bytes: 1e9 })).toEqual([]);
    expect(found(SET, { longestString: null, bytes: 1e9 })).toEqual([]);
    expect(found(SET, LONG, { config: { limits: { maxValueBytes: 20_000 } } })).toEqual([]);
  });

  it('blames no reader, no writer of another type, and no HyperLogLog', () => {
    for (const body of ['await redis.get(KEY);', 'await redis.rpush(KEY, value);', 'await redis.pfadd(KEY, value);'])
      expect(found(body, LONG)).toEqual([]);
  });

  it('outlives the renaming of a variable', () => {
    expect(found(SET, { ...LONG, shape: 'shop:item:<itemId>' })).toHaveLength(1);
  });

  it('tells clients apart by prefix and by database', () => {
    expect(found(SET, LONG, { options: "{ keyPrefix: 'a:' }" })).toEqual([]);
    expect(found(SET, { ...LONG, prefix: 'a:' }, { options: "{ keyPrefix: 'a:' }" })).toHaveLength(1);
    expect(found(SET, LONG, { options: '{ db: 2 }', rest: { server: { database: 0 } } })).toEqual([]);
    expect(found(SET, LONG, { options: '{ db: 2 }', rest: { server: { database: 2 } } })).toHaveLength(1);
  });

  it("is info when the key may be other code's", () => {
    expect(found(SET, { ...LONG, certain: { keys: 1, longestString: 9 } })).toEqual(only(/^info .*more segments/));
    const files = { 'other.ts': client('process.env.OTHER_URL') + using(SET) };
    expect(found(SET, LONG, { files })).toEqual(only(/^info .*Another client/));
  });
});

describe('measured-missing-ttl', () => {
  it('reports keys with none, when the code always gives one', () => {
    expect(found(SET, { withoutTtl: 12 })).toEqual(only(/^warning measured-missing-ttl .*12 of 4,000 keys/));
  });

  it('is quiet when there are none, when that is unknown, and when the code explains them', () => {
    for (const withoutTtl of [0, null]) expect(found(SET, { withoutTtl })).toEqual([]);
    const fields = "await redis.hset(KEY, 'a', value); await redis.hexpire(KEY, 60, 'FIELDS', 1, 'a');";
    for (const body of ['await redis.set(KEY, value);', `${SET} await redis.persist(KEY);`, fields])
      expect(found(body, { withoutTtl: 12 })).toEqual([]);
  });
});

describe('measured-mass-expiry', () => {
  it('reports a cache', () => {
    expect(found(FILL, { expiringTogether: 1000 })).toEqual(only(/^warning measured-mass-expiry .*1,000 of 4,000/));
  });

  it('is quiet on few keys, on a small share, and on what is no cache', () => {
    expect(found(FILL, { keys: 999, expiringTogether: 999 })).toEqual([]);
    expect(found(FILL, { keys: 4001, expiringTogether: 1000 })).toEqual([]);
    expect(found(SET, { expiringTogether: 4000 })).toEqual([]);
  });
});

it('calls a suppression unused only where there is a measured file', () => {
  const text = client() + using(`// redis-lint-disable-next-line measured-big-key\n${SET}`);
  const rules = (files) => lintText(text, { files }).findings.map(({ rule }) => rule);
  expect(rules({})).not.toContain('unused-suppression');
  expect(rules({ [MEASURED]: measuredFile({ shape: 'shop:item:<id>' }) })).toContain('unused-suppression');
});
