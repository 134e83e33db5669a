import { rmSync } from 'node:fs';
import { expect, it } from 'vitest';
import { MEASURED, measuredFile } from '../measure/support';
import { usingRedis } from '../support/workspace';
import { editor, eventually } from './support';

const SAVE = "export const save = (id: string, cart: string) => redis.set(`shop:cart:${id}`, cart, 'EX', 60);";

it('follows the measured file as it comes, breaks and goes', async () => {
  const { client, open, shows, workspace } = await editor({ 'a.ts': usingRedis(SAVE, 'await redis.flushall();') });
  const write = (text: string) => {
    workspace.write(MEASURED, text);
    return client.changedOnDisk(workspace.uri(MEASURED));
  };
  const told = () =>
    client.notifications.flatMap(({ method, params }) => (method === 'window/showMessage' ? params.message : []));
  const big = measuredFile({ shape: 'shop:cart:<id>', bytes: 3 * 2 ** 20, longestString: 50_000 });
  await open('a.ts');
  await shows('a.ts', ['no-flush']);

  await write(big);
  await shows('a.ts', ['measured-big-key', 'no-flush']);
  const position = { line: 1, character: SAVE.indexOf('shop:') + 1 };
  const hover = await client.ask('textDocument/hover', workspace.uri('a.ts'), { position });
  expect(hover.contents.value).toContain('4,000 keys, 3 MB on 2026-03-02');
  const { keys } = await client.connection.sendRequest('redisLint/keys');
  expect(keys).toMatchObject([{ measured: { keys: 4000, bytes: 3 * 2 ** 20 } }]);

  await write(big.replace('"version":1', '"version":2'));
  await shows('a.ts', ['no-flush']);
  await eventually(told).toEqual([expect.stringMatching(/redis-lint-measured\.json.*later version/)]);

  await write(big);
  await shows('a.ts', ['measured-big-key', 'no-flush']);
  rmSync(workspace.path(MEASURED));
  await client.changedOnDisk(workspace.uri(MEASURED));
  await shows('a.ts', ['no-flush']);
});
