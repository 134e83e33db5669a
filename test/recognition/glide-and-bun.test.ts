import { expect, it } from 'vitest';
import { applyEdits } from '../../server/src/fixes/edits/edit';
import { joinPath } from '../../server/src/workspace/paths';
import { bunSource, glideSource } from '../support/glide-and-bun';
import { fixText, lintText, SAMPLES } from '../support/lint';
import { typeErrors } from '../support/type-check';

type Row = [code: string, rules: string[], fixed?: string];

const KEY = `'shop:page:home'`;
const TTL = 'expiry: { type: TimeUnit.Seconds, count: 60 }';

const GLIDE: Row[] = [
  [`await redis.set(${KEY}, 'v');`, ['require-ttl'], `'v', { expiry: { type: TimeUnit.Seconds, count: 3600 } })`],
  [`await redis.set(${KEY}, 'v', { conditionalSet: 'onlyIfDoesNotExist' });`, ['require-ttl'], `Exist', expiry: {`],
  [`await redis.set(${KEY}, 'v', { ${TTL} });`, []],
  [`const unit = TimeUnit.Seconds;\nawait redis.set(${KEY}, 'v', { expiry: { type: unit, count: 60 } });`, []],
  [`await redis.set(${KEY}, 'v', { expiry: 'keepExisting', conditionalSet: 'onlyIfExists' });`, []],
  [`export const put = (type: TimeUnit) => redis.set(${KEY}, 'v', { expiry: { type, count: 1 } });`, []],
  [`await redis.set(${KEY}, 'v', { EX: 60 });`, ['no-ignored-argument'], `'v', { ${TTL} })`],
  [`await redis.set(${KEY}, 'v', 'EX', 60);`, ['no-ignored-argument'], `'v', { ${TTL} })`],
  [`await redis.set(${KEY}, 'v', { expiry: { type: TimeUnit.Seconds, count: 0 } });`, ['no-invalid-ttl']],
  [
    `await redis.set(${KEY}, 'v', { expiry: { type: TimeUnit.Seconds, count: Date.now() } });`,
    ['no-ttl-unit-mismatch'],
  ],
  [`await redis.set(${KEY}, 'v');\nawait redis.expire(${KEY}, 60);`, ['require-atomic-expire'], `'v', { ${TTL} })`],
  [`await redis.incr(${KEY});\nawait redis.expire(${KEY}, 60);`, ['require-atomic-expire']],
  [`await redis.exec(new Batch(true).set(${KEY}, 'v').expire(${KEY}, 60), true);`, []],
  [`await redis.customCommand(['KEYS', 'shop:*']);`, ['no-keys'], `scanKeys(redis, 'shop:*')`],
  [`await redis.flushall();`, ['no-flush']],
  [`await redis.hset(${KEY}, [{ field: 'a', value: 'b' }, { field: 'c', value: 'd' }]);`, []],
  [`await redis.hset(${KEY}, [{ field: 'a', value: { b: 1 } }]);`, ['no-unserialized-value'], 'JSON.stringify({ b'],
  [`await redis.xadd(${KEY}, [['a', 'b']], { trim: { method: 'maxlen', threshold: 9, exact: false } });`, []],
  [`await redis.xadd(${KEY}, [['a', 'b']]);`, []],
  [
    `export async function f(ids: string[]) {\n  for (const id of ids) await redis.incr(id);\n}`,
    ['no-command-in-loop'],
  ],
];

const BUN: Row[] = [
  [`await redis.set(${KEY}, 'v');`, ['require-ttl'], `'v', 'EX', 3600)`],
  [`await redis.set(${KEY}, 'v', 'NX');`, ['require-ttl'], `'v', 'EX', '3600', 'NX')`],
  [`await redis.send('SET', [${KEY}, 'v']);`, ['require-ttl'], `'v', 'EX', '3600'])`],
  [`export const put = (words: string[]) => redis.send('SET', words);`, []],
  [`await redis.set(${KEY}, 'v', 'EX', 60);`, []],
  [`await redis.setex(${KEY}, 60, 'v');`, []],
  [`await redis.set(${KEY}, 'v', { EX: 60 });`, ['no-ignored-argument'], `'v', 'EX', 60)`],
  [`await redis.keys('shop:*');`, ['no-keys'], `scanKeys(redis, 'shop:*')`],
  [`await redis.send('KEYS', ['shop:*']);`, ['no-keys'], `scanKeys(redis, 'shop:*')`],
  [`await redis.send('FLUSHALL', []);`, ['no-flush']],
  [`await redis.incr(${KEY});\nawait redis.expire(${KEY}, 60);`, ['require-atomic-expire']],
  [`await redis.subscribe('news', () => {});\nawait redis.get(${KEY});`, ['require-dedicated-connection']],
  [`await (await redis.duplicate()).subscribe('news', () => {});\nawait redis.get(${KEY});`, []],
];

const samples = [
  ...GLIDE.map(([code, rules, fixed]) => {
    const names = ['Batch', 'TimeUnit'].filter((name) => code.includes(name));
    return { client: 'GLIDE', code, text: glideSource(code, ...names), rules, fixed };
  }),
  ...BUN.map(([code, rules, fixed]) => ({ client: 'Bun', code, text: bunSource(code), rules, fixed })),
];

it.each(samples)('$client: $code', ({ text, rules, fixed }) => {
  const { calls, findings } = lintText(text);
  expect(calls).not.toEqual([]);
  const serious = findings.filter(
    ({ rule, severity }) => severity !== 'hint' && (severity !== 'info' || rules.includes(rule)),
  );
  expect(serious.map(({ rule }) => rule)).toEqual(rules);
  const [fix] = serious.flatMap((finding) => finding.fixes());
  if (fixed) expect(applyEdits(text, fix.edits)).toContain(fixed);
  else expect(fix).toBeUndefined();
});

it('writes only fixes that compile against the real typings', () => {
  const fixed = samples.flatMap(({ text }) => {
    const { findings } = lintText(text, { config: { preset: 'strict' } });
    return findings.flatMap((finding) => finding.fixes().map(({ edits }) => applyEdits(text, edits)));
  });
  expect(fixed.length).toBeGreaterThan(15);
  expect(typeErrors(new Map(fixed.map((text, index) => [joinPath(SAMPLES, `${index}.ts`), text])))).toEqual([]);
});

it("imports GLIDE's enum only where it is needed and its name is free", () => {
  const typed = `import type { GlideClient } from '@valkey/valkey-glide';
export const put = (redis: GlideClient) => redis.set(${KEY}, 'v');`;
  expect(fixText(typed, 'require-ttl')).toContain(`import { TimeUnit } from '@valkey/valkey-glide';`);
  const write = `await redis.set(${KEY}, 'v');`;
  expect(fixText(glideSource(write, 'TimeUnit'), 'require-ttl')).toContain('import { GlideClient, TimeUnit } from');
  expect(fixText(glideSource(write), 'require-ttl', { file: 'sample.mjs' })).toContain(`{ type: 'EX', count: 3600 }`);
  const { findings } = lintText(glideSource(`enum TimeUnit {}\n${write}`));
  expect(findings.find(({ rule }) => rule === 'require-ttl').fixes()).toEqual([]);
});

it("sees Bun's shared client, and takes no other `send` for a command", () => {
  const text = `import { redis, serve } from 'bun';\nredis.get('a');\nserve({}).send('GET', ['a']);`;
  expect(lintText(text).calls.map(({ node }) => node.getText())).toEqual([`redis.get('a')`]);
});
