import { expect, it, onTestFinished, vi } from 'vitest';
import { check } from '../../server/src/cli/check';
import { noKeys } from '../../server/src/rules/commands/no-keys';
import { makeWorkspace, usingRedis } from '../support/workspace';

it('names a rule that throws and its file, reports the rest, and exits 2', async () => {
  const workspace = makeWorkspace({ 'a.ts': usingRedis(`redis.set('shop:a', 1);`) });
  const [output, errors] = ['log', 'error'].map((name) => vi.spyOn(console, name).mockImplementation(() => {}));
  vi.spyOn(noKeys, 'check').mockImplementation(() => {
    throw new Error('broken');
  });
  onTestFinished(() => void vi.restoreAllMocks());

  expect(await check([workspace.path('a.ts')], { format: 'json', failOn: 'warning' })).toBe(2);
  expect(errors.mock.calls).toEqual([[expect.stringMatching(/the rule no-keys failed on .*a\.ts: Error: broken/)]]);
  expect(JSON.parse(output.mock.calls[0][0]).findings).toMatchObject([{ rule: 'require-ttl' }]);
});
