import { expect, it } from 'vitest';
import { namesLock, namesRateLimit } from '../../server/src/patterns/vocabulary/data-names';
import { timeOfName } from '../../server/src/patterns/vocabulary/time-names';
import { sourceFor } from '../support/clients';
import { lintText } from '../support/lint';

it.each([
  ['otp', ['warning']],
  ['验证码', ['warning']],
  ['短信验证码', ['warning']],
  ['cache', []],
  ['缓存', []],
])('judges a value under %s that is read and then deleted', (word, severities) => {
  const code = `export async function handle(id: string, given: string) {
    const value = await redis.get(\`shop:${word}:\${id}\`);
    if (value !== given) return false;
    await redis.del(\`shop:${word}:\${id}\`);
    return true;
  }`;
  const findings = lintText(sourceFor('ioredis5', code)).findings.filter(({ rule }) => rule === 'no-racy-update');
  expect(findings.map(({ severity }) => severity)).toEqual(severities);
});

it('finds English words whole, and Chinese words inside a run', () => {
  expect(['jobLocks', '订单锁:1', 'block', '连锁店'].map(namesLock)).toEqual([true, true, false, false]);
  expect(['api:接口限流', '流水'].map(namesRateLimit)).toEqual([true, false]);
});

it('reads the unit at the end of a Chinese name', () => {
  const units = ['过期毫秒', '过期秒数', '缓存分钟', '十秒', '秒杀'].map((name) => timeOfName(name).unit);
  expect(units).toEqual([1, 1000, 60_000, undefined, undefined]);
});
