import { expect, it } from 'vitest';
import { SAMPLES } from '../support/lint';
import { typeErrors } from '../support/type-check';
import { CLIENT_MODULE } from '../support/workspace';
import { editor, textsAfter, titled } from './support';

const capabilities = { workspace: { workspaceEdit: { documentChanges: true, resourceOperations: ['create'] } } };
const lines = (...each) => `${each.join('\n')}\n`;

async function offered(files, name) {
  const { open, actions, workspace, client } = await editor(files, { capabilities });
  await open(name);
  await client.connection.sendRequest('redisLint/keys');
  const menu = await actions(name);
  return (title) => textsAfter(workspace, titled(menu, title).edit);
}

it('edits a Next.js application beside its client, and imports by its alias', async () => {
  const textsOf = await offered(
    {
      'package.json': '{ "type": "module", "dependencies": { "ioredis": "5" } }',
      'tsconfig.json': '{ "compilerOptions": { "moduleResolution": "bundler", "paths": { "@/*": ["./*"] } } }',
      'lib/client.ts': CLIENT_MODULE,
      'lib/config.ts': `export const PREFIX = process.env.PREFIX ?? 'shop';`,
      'app/api/route.ts': lines(
        `import { redis } from '@/lib/client';`,
        `import { PREFIX } from '@/lib/config';`,
        'export const GET = (id: string) => redis.get(`${PREFIX}:page:${id}`);',
        `export const PUT = () => [redis.keys('shop:*'), redis.keys('till:*')];`,
      ),
      'lib/pages.ts': lines(
        `import { redis } from './client';`,
        `import { PREFIX } from './config';`,
        'export const drop = (id: number) => redis.del(`${PREFIX}:page:${id}`, PREFIX);',
      ),
    },
    'app/api/route.ts',
  );
  const moved = textsOf(/pageKey in "redis-keys.ts", and use it in 2 files/);
  expect(moved['lib/redis-keys.ts']).toBe(
    lines(
      `import { PREFIX } from '@/lib/config';`,
      '',
      'export function pageKey(id: string | number): string {',
      '  return `${PREFIX}:page:${id}`;',
      '}',
    ),
  );
  expect(moved['app/api/route.ts']).toContain(
    lines(
      `client';`,
      `import { pageKey } from '@/lib/redis-keys';`,
      'export const GET = (id: string) => redis.get(pageKey(id));',
    ),
  );
  expect(moved['lib/pages.ts']).toContain(
    lines(`import { PREFIX } from './config';`, `import { pageKey } from './redis-keys';`),
  );
  for (const title of [/with a shared helper/, /^Fix all.*no-keys/]) {
    const texts = textsOf(title);
    expect(texts['app/api/route.ts']).toContain(`import { redis, scanKeys } from '@/lib/client';`);
    expect(texts['lib/client.ts']).toContain('export async function scanKeys');
  }
});

it("passes a file's own constant to the builder, and keeps the extensions of imports", async () => {
  const using = (command) =>
    lines(
      `import { redis } from './redis.js';`,
      `const PREFIX = 'shop:page';`,
      `export const f = (url: URL) => redis.${command}(\`\${PREFIX}:host:\${url.host}\`);`,
    );
  const texts = (await offered({ 'a.ts': using('get'), 'b.ts': using('del') }, 'a.ts'))(/use it in 2 files/);
  expect(texts['b.ts']).toMatch(/from '.\/redis-keys.js';\n[^]*redis.del\(\w+Key\(PREFIX, url.host\)\)/);
  const files = Object.entries({ ...texts, 'redis.ts': CLIENT_MODULE.replace('REDIS_URL', 'REDIS_URL!') });
  expect(typeErrors(new Map(files.map(([name, text]) => [`${SAMPLES}/moved/${name}`, text])))).toEqual([]);
});

it('adds to a key module that is there, in CommonJS', async () => {
  const textsOf = await offered(
    {
      'db/client.js': `const Redis = require('ioredis');\nexports.redis = new Redis();\n`,
      'db/cache-keys.js': 'const cartKey = (id) => `shop:cart:${id}`;\n\nmodule.exports = { cartKey };\n',
      'a.js': lines(`const { redis } = require('./db/client');`, `exports.f = (id) => redis.get('shop:page:' + id);`),
    },
    'a.js',
  );
  const texts = textsOf(/pageKey in "cache-keys.js"/);
  expect(texts['a.js']).toContain(`const { pageKey } = require('./db/cache-keys');`);
  expect(texts['db/cache-keys.js']).toContain(`return 'shop:page:' + id;\n}\n\nmodule.exports = { cartKey, pageKey };`);
});
