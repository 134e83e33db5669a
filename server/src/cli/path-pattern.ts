import picomatch from 'picomatch';
import { type Discovered, listingOf } from '../workspace/discovery';
import { kindOnDisk } from '../workspace/disk';
import { foldersAbove, relativePath } from '../workspace/paths';
import type { Project } from '../workspace/project';

/**
 * What a pattern names, for a shell that did not expand it. Nothing is given for a path that is no pattern.
 * The folders that exist are taken literally, as in `app/[id]/*.ts`.
 */
export function expandPattern(project: Project, path: string): Discovered | undefined {
  const base = [...foldersAbove(path)].find((folder) => kindOnDisk(folder) === 'folder');
  const pattern = base === undefined ? '' : relativePath(base, path);
  if (base === undefined || !/[*?[{]/.test(pattern)) return undefined;

  const { files, unreadable } = listingOf(project, base);
  const namesOf = (file: string): string[] => leadingParts(relativePath(base, file));
  const isMatch = matcher([pattern]);
  const mayHoldMatch = matcher(leadingParts(pattern));
  // A folder that matches stands for all that is in it.
  const isNamed = (file: string): boolean => namesOf(file).some(isMatch);
  return {
    files: files.filter(isNamed),
    unreadable: unreadable.filter(
      ({ file }) => file === base || isNamed(file) || mayHoldMatch(relativePath(base, file)),
    ),
  };
}

/** `a`, `a/b` and `a/b/c`, for `a/b/c`. */
function leadingParts(path: string): string[] {
  return path.split('/').map((_, index, parts) => parts.slice(0, index + 1).join('/'));
}

function matcher(patterns: string[]): (name: string) => boolean {
  // Parentheses belong to the name, as in Next's `(shop)`, and would be read as a group.
  const escaped = patterns.map((pattern) => pattern.replace(/[()]/g, '\\$&'));
  const isMatch = picomatch(escaped, { nonegate: true, nocase: process.platform === 'win32' });
  return (name) => isMatch(name);
}
