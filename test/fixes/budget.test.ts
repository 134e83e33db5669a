import { expect, it, onTestFinished, vi } from 'vitest';
import { fixAll } from '../../server/src/fixer';
import { lintFile } from '../../server/src/linter';
import { sourceFor } from '../support/clients';
import { SAMPLES, sampleProject } from '../support/lint';

it.each([
  [600, 1],
  [1100, 0],
])('starts a pass only if it can be analysed in time, at %d ms for an analysis', async (analysisMs, fixCount) => {
  const clock = vi.spyOn(performance, 'now').mockReturnValue(0);
  onTestFinished(() => clock.mockRestore());
  const [project, file] = [sampleProject(), `${SAMPLES}/sample.ts`];
  project.setBuffer(file, sourceFor('ioredis5', `await redis.flushdb();`));
  const fixed = await fixAll(project, file, {}, lintFile(project, file), { budgetMs: 2000, analysisMs });
  expect(fixed.fixCount).toBe(fixCount);
});
