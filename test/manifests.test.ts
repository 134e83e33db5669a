import { expect, it } from 'vitest';
import root from '../package.json';
import tests from './package.json';

it('pins a package that both manifests have to one version', () => {
  const shared = Object.keys(tests.dependencies).filter((name) => name in root.devDependencies);
  expect(shared).toContain('ioredis');
  for (const name of shared) expect(tests.dependencies[name], name).toBe(root.devDependencies[name]);
});
