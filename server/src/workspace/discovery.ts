import fs from 'node:fs';
import path from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { kindOnDisk, readFromDisk } from './disk';
import { foldersAbove } from './paths';

const NEVER_ENTERED = new Set(['node_modules', '.git']);

interface IgnoreFile {
  folder: string;
  rules: Ignore;
}

export interface Discovered {
  files: string[];
  unreadable: { file: string; reason: string }[];
}

/** The wanted files under a folder, in a stable order, less what `.gitignore` files name. Links to folders are not followed. */
export function discoverFiles(root: string, isWanted: (file: string) => boolean): Discovered {
  const found: Discovered = { files: [], unreadable: [] };
  const visit = (folder: string, inherited: IgnoreFile[]): void => {
    let entries: fs.Dirent[];
    try {
      entries = fs.readdirSync(folder, { withFileTypes: true });
    } catch (error) {
      found.unreadable.push({ file: folder, reason: `it cannot be read (${(error as NodeJS.ErrnoException).code})` });
      return;
    }
    const ignoreFiles = entries.some(({ name }) => name === '.gitignore')
      ? [...ignoreFileIn(folder), ...inherited]
      : inherited;
    for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const child = folder.replace(/\/?$/, '/') + entry.name;
      if (entry.isDirectory()) {
        if (!NEVER_ENTERED.has(entry.name) && !isIgnored(`${child}/`, ignoreFiles)) visit(child, ignoreFiles);
      } else if (
        isWanted(child) &&
        !isIgnored(child, ignoreFiles) &&
        (entry.isFile() || kindOnDisk(child) !== 'folder')
      ) {
        found.files.push(child);
      }
    }
  };
  // A folder that is named on purpose is checked even if it is ignored from above.
  const above = ignoreFilesAbove(root);
  visit(root, isIgnored(`${root}/`, above) ? [] : above);
  return found;
}

/** Those between a folder and the root of its repository, nearest first. Outside a repository there are none. */
function ignoreFilesAbove(root: string): IgnoreFile[] {
  const folders = [root, ...foldersAbove(root)];
  const top = folders.findIndex((folder) => kindOnDisk(path.join(folder, '.git')) !== 'missing');
  return folders.slice(1, top + 1).flatMap(ignoreFileIn);
}

function ignoreFileIn(folder: string): IgnoreFile[] {
  const contents = readFromDisk(path.join(folder, '.gitignore'));
  const options = { ignorecase: false, allowRelativePaths: true };
  return 'text' in contents ? [{ folder: folder.replace(/\/?$/, '/'), rules: ignore(options).add(contents.text) }] : [];
}

function isIgnored(file: string, nearestFirst: IgnoreFile[]): boolean {
  for (const { folder, rules } of nearestFirst) {
    const { ignored, unignored } = rules.test(file.slice(folder.length));
    if (ignored || unignored) return ignored;
  }
  return false;
}
