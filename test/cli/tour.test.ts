import { execFileSync, spawnSync } from 'node:child_process';
import { expect, it, onTestFinished } from 'vitest';
import { checkout, copyExample, makeTempFolder, removeFolder } from '../editor/folders.mjs';
import { CLI } from '../support/workspace';

it('shows, at the end of npm start, exactly what the example gives on its own', () => {
  const scratch = makeTempFolder();
  onTestFinished(() => removeFolder(scratch));
  const options = { encoding: 'utf8', env: { ...process.env, FORCE_COLOR: undefined } } as const;
  const cwd = copyExample(scratch);
  const alone = (command: string) => spawnSync(process.execPath, [CLI, command], { ...options, cwd }).stdout;
  const tour = execFileSync(process.execPath, ['test/support/tour.mjs'], { ...options, cwd: checkout });
  const [findings, keys] = tour.replaceAll('test/example/', '').split(/\nIts keys:\n\n|\nInstall the extension/);
  expect(findings).toContain('no-keys');
  expect([findings, keys]).toEqual([alone('check'), alone('keys')]);
});
