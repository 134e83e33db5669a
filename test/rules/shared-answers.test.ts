import { expect, it } from 'vitest';
import { lintText } from '../support/lint';

const TWO_SERVERS = `import Redis from 'ioredis';
const a = new Redis(process.env.OLD_URL);
const b = new Redis(process.env.NEW_URL);
const alsoA = new Redis(process.env.OLD_URL);
const prefixed = new Redis(process.env.OLD_URL, { keyPrefix: 'other:' });
`;
const rulesOn = (body: string) =>
  lintText(`${TWO_SERVERS}export async function run(db, k) { ${body} }`).findings.map(({ rule }) => rule);

it.each([
  ['another server', 'b'],
  ['another prefix', 'prefixed'],
])('takes one name with %s for another key', (_, other) => {
  expect(rulesOn(`await a.set(k, 1); await ${other}.expire(k, 60);`)).toContain('require-ttl');
  expect(rulesOn(`const n = await a.get(k); await ${other}.set(k, n * 100, 'EX', 60);`)).not.toContain(
    'no-racy-update',
  );
});

it('takes one name on two connections to one server for one key', () => {
  expect(rulesOn(`await a.set(k, 1); await alsoA.expire(k, 60);`)).not.toContain('require-ttl');
  expect(rulesOn(`const n = await a.get(k); await alsoA.set(k, n * 100, 'EX', 60);`)).toContain('no-racy-update');
});

it("takes a transaction's callback for the same piece of work, and a listener for another", () => {
  expect(rulesOn(`await a.set(k, 1); await db.transaction(async () => a.expire(k, 60));`)).not.toContain('require-ttl');
  expect(rulesOn(`await a.set(k, 1); db.on('idle', () => a.expire(k, 60));`)).toContain('require-ttl');
});
