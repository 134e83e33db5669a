import fs from 'node:fs';
import path from 'node:path';
import { foldersAbove, relativePath } from '../workspace/paths';

/** A file's path as a baseline stores it: relative to the baseline, whichever links either was reached through. */
export function storedPath(baselineFile: string, file: string): string {
  const home = path.dirname(realLocation(baselineFile));
  const given = path.resolve(file);
  // A link below the baseline's folder is part of the checkout, and where it leads may differ between machines.
  const homeAsGiven = [...foldersAbove(given)].find((folder) => realFolder(folder) === home);
  return homeAsGiven === undefined ? relativePath(home, realLocation(given)) : relativePath(homeAsGiven, given);
}

/** The real location of the file that a baseline's entry names. */
export function pathOfStored(baselineFile: string, stored: string): string {
  const file = path.resolve(path.dirname(realLocation(baselineFile)), stored);
  // An entry may also climb out of the link that its baseline was written through.
  return realLocation(fs.existsSync(file) ? file : path.resolve(path.dirname(baselineFile), stored));
}

/** One spelling for all the ways to a file. A file that is itself a link keeps its own name. */
export function realLocation(file: string): string {
  const absolute = path.resolve(file);
  return path.join(realFolder(path.dirname(absolute)), path.basename(absolute));
}

function realFolder(folder: string): string {
  try {
    return fs.realpathSync.native(folder);
  } catch {
    return folder;
  }
}
