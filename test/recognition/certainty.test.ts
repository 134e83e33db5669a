import { expect, it } from 'vitest';
import { lintText } from '../support/lint';

const HEAD = `import Redis from 'ioredis';\nconst redis = new Redis();\n`;
const USE = `await store.keys('shop:*');`;

function isFixedInBulk(code: string) {
  const finding = lintText(HEAD + code).findings.find(({ rule }) => rule === 'no-keys');
  expect(finding?.fixes(), 'fixes in the editor').not.toEqual([]);
  return finding.fixes().some(({ isManual }) => !isManual);
}

it.each([
  `const store = redis; ${USE}`,
  `let store = null; export async function f() { store = store ?? new Redis(); ${USE} }`,
  `export async function f(store: Redis | undefined) { ${USE} }`,
  `export async function f(store: Redis & { claim(): void }) { ${USE} }`,
  `async function f(store) { ${USE} } f(redis); f(new Redis());`,
  `const open = async () => (url ? new Redis(url) : null); const store = await open(); ${USE}`,
  `class A { constructor() { this.client = null; } open() { this.client = redis; } async f() { const store = this.client; ${USE} } }`,
])('fixes in bulk where the receiver must be a client: %s', (code) => expect(isFixedInBulk(code)).toBe(true));

it.each([
  `const store = globalThis.fake ?? redis; ${USE}`,
  `export async function f(store = redis) { ${USE} }`,
  `async function f(store) { ${USE} } f(redis); export const g = (other) => f(other);`,
  `async function f(store) { ${USE} } f(redis); stores.forEach(f);`,
  `class Memory { keys() {} } const store = url ? redis : new Memory(); ${USE}`,
  `const store = url ? redis : { keys: async () => [] }; ${USE}`,
  `const store: Redis = url ? redis : (new Map() as any); ${USE}`,
  `import { LRUCache } from 'lru-cache'; const store = url ? redis : new LRUCache(); ${USE}`,
  `const store = await Promise.resolve(redis).catch(() => new Map()); ${USE}`,
  `let store = redis; export const use = (other) => (store = other); ${USE}`,
  `class A { constructor(options) { this.client = options.client || redis; } async f() { const store = this.client; ${USE} } }`,
  `for (const store of [redis, ...others]) ${USE}`,
])('leaves to the editor a receiver that may be something else: %s', (code) => expect(isFixedInBulk(code)).toBe(false));

it.each([
  `const load = async (page) => { try { return await get(page); } catch { return load(page); } };`,
  `const load = (page) => get(page).then((rows) => rows ?? load(page + 1));`,
  `const load = (page) => new Promise((resolve) => resolve(page ? load(page) : load(1)));`,
  `type Rows = Promise<Rows>; declare function load(page: number): Rows;`,
])('follows a loader that calls itself: %s', (loader) => {
  const { operations } = lintText(
    `${HEAD}${loader}\nfor (const row of await load(1)) await redis.del(\`shop:\${row.id}\`);`,
  );
  expect(operations.map(({ key }) => key.shape)).toEqual(['shop:<id>']);
});
