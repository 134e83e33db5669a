import path from 'node:path';
import { repositoryRoot } from '../../workspace/git';
import { normalizePath, relativePath } from '../../workspace/paths';

/** A reported path as a code host knows it: from the repository's root, wherever the job ran. */
export function repositoryPath(reported: string): string {
  const file = normalizePath(reported);
  // A checkout that was downloaded as an archive has no `.git`.
  const checkout = process.env.GITHUB_WORKSPACE && normalizePath(process.env.GITHUB_WORKSPACE);
  const roots = [repositoryRoot(normalizePath('.')), repositoryRoot(path.dirname(file)), checkout];
  const root = roots.find((each) => each && file.startsWith(`${each}/`));
  return root ? relativePath(root, file) : reported;
}
