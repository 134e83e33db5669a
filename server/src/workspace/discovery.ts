import fs from 'node:fs';
import { kindOnDisk, type Unread, unreadable } from './disk';
import { GitIgnores } from './git-ignores';
import { isRedisConfPath, isSourcePath } from './paths';
import type { Project } from './project';

const NEVER_ENTERED = new Set(['node_modules', '.git']);

export interface Discovered {
  files: string[];
  unreadable: (Unread & { file: string })[];
}

/** The source files and the redis.conf files under a folder. A check lists its folder once, for itself and the index. */
export function listingOf(project: Project, folder: string): Discovered {
  const isWanted = (file: string): boolean => isSourcePath(file) || isRedisConfPath(file);
  return project.layoutFact(`listing ${folder}`, () => discoverFiles(folder, isWanted));
}

/** The wanted files under a folder that git would list, in a stable order. Links to folders are not followed. */
export function discoverFiles(root: string, isWanted: (file: string) => boolean, { isDeep = true } = {}): Discovered {
  const found: Discovered = { files: [], unreadable: [] };
  const visit = (folder: string, outer: GitIgnores): void => {
    let entries: fs.Dirent[];
    try {
      entries = fs.readdirSync(folder, { withFileTypes: true });
    } catch (error) {
      found.unreadable.push({ file: folder, ...unreadable(error) });
      return;
    }
    const ignores = outer.inside(folder, (name) => entries.some((entry) => entry.name === name));
    for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const child = folder.replace(/\/?$/, '/') + entry.name;
      if (entry.isDirectory()) {
        if (isDeep && !NEVER_ENTERED.has(entry.name) && ignores.lists(`${child}/`)) visit(child, ignores);
      } else if (isWanted(child) && ignores.lists(child) && (entry.isFile() || kindOnDisk(child) !== 'folder')) {
        found.files.push(child);
      }
    }
  };
  // A folder that is named on purpose is checked even if it is ignored from above.
  const above = GitIgnores.above(root);
  visit(root, above.ignores(`${root}/`) ? new GitIgnores() : above);
  return found;
}
