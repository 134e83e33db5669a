import { expect, it } from 'vitest';
import { fixText, lintText, SAMPLES } from '../support/lint';
import { useRedis } from '../support/live';
import { typeErrors } from '../support/type-check';

const live = useRedis();

const withClient = (body: string) => `import { Queue } from 'bullmq';
export async function run() {
  const queue = new Queue('mail', { connection: { host: '127.0.0.1', port: Number(process.env.REDIS_PORT) } });
  try {
    const client = await queue.client;
    ${body}
  } finally {
    await queue.close();
  }
}
`;
const OWN_SPELLING = withClient(`await client.set('shop:cache:a', 'one', { EX: 60 });
    await client.xadd('shop:events:all', '*', { kind: 'sent' }, { MAXLEN: 100 });
    let cursor = '0';
    const found: string[] = [];
    do {
      const [next, page] = await client.scan(cursor, { MATCH: 'shop:cache:*', COUNT: 100 });
      found.push(...page);
      cursor = next;
    } while (cursor !== '0');
    return found;`);
const NO_TTL = withClient(`await client.set('shop:cache:a', 'one');`);

const serious = (text: string, setting = {}, folder = SAMPLES) =>
  lintText(text, setting, folder).findings.filter(({ severity }) => severity !== 'info');
const declaring = (range: string) => ({
  files: { 'package.json': JSON.stringify({ dependencies: { bullmq: range } }) },
});
const NOTHING_INSTALLED = '/shop';

it("leaves the adapter's own spelling alone, which works", async () => {
  expect(serious(OWN_SPELLING).map(({ message }) => message)).toEqual([]);
  expect(await (await live.load(OWN_SPELLING)).run()).toEqual(['shop:cache:a']);
  expect(await live.admin.ttl('shop:cache:a')).toBeGreaterThan(0);
});

it('adds a TTL that compiles and takes effect', async () => {
  const fixed = fixText(NO_TTL, 'require-ttl');
  expect(typeErrors(new Map([[`${SAMPLES}/queue.ts`, fixed]]))).toEqual([]);
  await (await live.load(fixed)).run();
  expect(await live.admin.ttl('shop:cache:a')).toBeGreaterThan(0);
});

it('reports the NX that the adapter drops, with no fix', async () => {
  const text = withClient(`await client.set('shop:cache:a', 'new', { EX: 60, NX: true });`);
  expect(serious(text).map((finding) => [finding.rule, finding.fixes()])).toEqual([['no-ignored-argument', []]]);
  await live.admin.set('shop:cache:a', 'old');
  await (await live.load(text)).run();
  expect(await live.admin.get('shop:cache:a')).toBe('new');
});

it('takes an older version for plain ioredis', () => {
  expect(serious(OWN_SPELLING, declaring('5.76.0'), NOTHING_INSTALLED).map(({ rule }) => rule)).toContain(
    'no-ignored-argument',
  );
});

it('judges and writes no spelling when the range allows either', () => {
  expect(serious(OWN_SPELLING, declaring('^5.10.0'), NOTHING_INSTALLED)).toEqual([]);
  const { findings } = lintText(NO_TTL, declaring('^5.10.0'), NOTHING_INSTALLED);
  expect(findings.find(({ rule }) => rule === 'require-ttl')?.fixes()).toEqual([]);
});
