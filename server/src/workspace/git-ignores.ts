import path from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { kindOnDisk, readFromDisk } from './disk';
import { excludedPatterns, repositoryRoot, trackedPaths } from './git';
import { foldersAbove } from './paths';

const OPTIONS = { ignorecase: false, allowRelativePaths: true };

interface IgnoreFile {
  /** With a `/` at its end. */
  folder: string;
  rules: Ignore;
}

/** What git lists in one folder: the files that it tracks, and those that nothing ignores. */
export class GitIgnores {
  constructor(
    private readonly nearestFirst: IgnoreFile[] = [],
    private readonly isTracked: (entry: string) => boolean = () => false,
    private readonly isAllIgnored = false,
  ) {}

  /** What holds in the folder above this one. Outside a repository nothing does. */
  static above(folder: string): GitIgnores {
    const root = repositoryRoot(folder);
    const between = root === undefined ? [] : [...foldersAbove(folder)].filter(({ length }) => length >= root.length);
    return between.reduceRight(
      (outer, each) => outer.inside(each, (name) => kindOnDisk(path.join(each, name)) !== 'missing'),
      new GitIgnores(),
    );
  }

  /** A folder is written with a `/` at its end. */
  lists(entry: string): boolean {
    return !this.ignores(entry) || this.isTracked(entry);
  }

  /** What holds one folder down. `has` says whether that folder has an entry. */
  inside(name: string, has: (entry: string) => boolean): GitIgnores {
    const folder = name.replace(/\/?$/, '/');
    const contents = has('.gitignore') ? readFromDisk(`${folder}.gitignore`) : undefined;
    const own = contents && 'text' in contents ? [{ folder, rules: ignore(OPTIONS).add(contents.text) }] : [];
    if (has('.git')) {
      let tracked: Set<string> | undefined;
      const excluded = { folder, rules: ignore(OPTIONS).add(excludedPatterns(name)) };
      return new GitIgnores([...own, excluded], (entry) =>
        (tracked ??= trackedPaths(name)).has(entry.slice(folder.length)),
      );
    }
    if (this.ignores(folder)) return new GitIgnores([], this.isTracked, true);
    return new GitIgnores([...own, ...this.nearestFirst.map((file) => sparing(file, folder))], this.isTracked);
  }

  ignores(entry: string): boolean {
    for (const { folder, rules } of this.nearestFirst) {
      const { ignored, unignored } = rules.test(entry.slice(folder.length));
      if (ignored || unignored) return ignored;
    }
    return this.isAllIgnored;
  }
}

/** A file that ignores a folder would ignore all that is in it, even though a nearer file took the folder back. */
function sparing(file: IgnoreFile, folder: string): IgnoreFile {
  const relative = folder.slice(file.folder.length);
  if (!file.rules.ignores(relative)) return file;
  const exception = `!/${relative.replace(/[*?[\]\\]/g, '\\$&')}`;
  return { ...file, rules: ignore(OPTIONS).add(file.rules).add(exception) };
}
