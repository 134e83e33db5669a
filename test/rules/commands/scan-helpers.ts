import { fixText } from '../../support/lint';

/** Modules whose `findKeys(client, pattern)` gives the keys as Redis does, on a client of no library's type. */
const SCAN_HELPERS = {
  'the fix of no-keys': fixText(
    `import type Redis from 'ioredis';\nexport const findKeys = (client: Redis, pattern: string) => client.keys(pattern);\n`,
    'no-keys',
  ),
  'a cursor loop': `export async function findKeys(client: any, pattern: string) {
    let found: string[] = [];
    let cursor = '0';
    do {
      const reply = await client.scan(cursor, 'MATCH', pattern);
      cursor = reply[0];
      found = found.concat(reply[1]);
    } while (cursor !== '0');
    return found;
  }`,
  'a stream in a promise': `export function findKeys(client: any, match: string) {
    return new Promise<string[]>((resolve) => {
      const found: string[] = [];
      client.scanStream({ match }).on('data', (page: string[]) => found.push(...page)).on('end', () => resolve(found));
    });
  }`,
};

/** One hit for each helper, in which `body` has the `keys` that it found. */
export function helperHits(body: string, fixed: string) {
  const code = `import Redis from 'ioredis';
import { findKeys } from './find';
const redis = new Redis({ keyPrefix: 'shop:' });
export async function run() {
  const keys = await findKeys(redis, 'shop:*');
  ${body}
}`;
  return Object.fromEntries(
    Object.entries(SCAN_HELPERS).map(([name, helper]) => [
      `keys from ${name}`,
      { code, fixed, files: { 'find.ts': helper } },
    ]),
  );
}
