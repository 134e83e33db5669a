import fs from 'node:fs';
import path from 'node:path';
import { normalizePath } from './paths';

export const MAX_FILE_BYTES = 2 * 1024 * 1024;

export type Problem =
  | 'tooLarge'
  | 'irregular'
  | 'unreadable'
  | 'binary'
  | 'minified'
  | 'tooDeepToParse'
  | 'tooDeepToAnalyse'
  | 'endlessChain'
  | 'failed'
  | 'measuredByLater'
  | 'measuredDamaged';

/** Why a file was not looked at. It fails the run, unless the file is past a stated limit. */
export interface Unread {
  problem: Problem;
  /** The error, or the limit that was passed. */
  detail?: string;
  isFailure?: boolean;
}

export type Contents = { text: string } | Unread;
export type EntryKind = 'file' | 'folder' | 'missing';

const decoder = new TextDecoder();

export function readFromDisk(file: string, maxBytes = MAX_FILE_BYTES): Contents {
  try {
    const stats = fs.statSync(file);
    if (!stats.isFile()) return { problem: 'irregular' };
    if (stats.size > maxBytes) return { problem: 'tooLarge' };
    return { text: decoder.decode(fs.readFileSync(file)) };
  } catch (error) {
    return unreadable(error);
  }
}

export function unreadable(error: unknown): Unread {
  return { problem: 'unreadable', detail: (error as NodeJS.ErrnoException).code, isFailure: true };
}

/** Differs whenever the file has been written. */
export function stampOnDisk(file: string): string {
  try {
    const { size, mtimeMs } = fs.statSync(file);
    return `${size} ${mtimeMs}`;
  } catch {
    return '';
  }
}

/** Whether a file has been written, moved or deleted since a time. */
export function isTouchedSince(file: string, time: number): boolean {
  try {
    return fs.statSync(file).ctimeMs >= time;
  } catch {
    return true;
  }
}

export function kindOnDisk(file: string): EntryKind {
  try {
    const stats = fs.statSync(file, { throwIfNoEntry: false });
    if (!stats) return 'missing';
    return stats.isDirectory() ? 'folder' : 'file';
  } catch {
    // A symlink loop or a folder that may not be entered holds nothing that can be used.
    return 'missing';
  }
}

/** Whether a file is an image, an archive or the like, told without reading all of it. */
export function startsAsBinary(file: string): boolean {
  if (kindOnDisk(file) !== 'file' || !fs.statSync(file).isFile()) return true;
  const start = Buffer.alloc(8000);
  try {
    const handle = fs.openSync(file, 'r');
    try {
      return start.subarray(0, fs.readSync(handle, start)).includes(0);
    } finally {
      fs.closeSync(handle);
    }
  } catch {
    return false;
  }
}

/** A path as the disk spells it, where the disk ignores case. The folders above `known` are taken as they are. */
export function spellingOnDisk(file: string, known = ''): string {
  const [above, name] = [path.posix.dirname(file), path.posix.basename(file)];
  if (!file.includes('/') || name === '' || known.startsWith(`${file}/`)) return file;
  const folder = spellingOnDisk(above, known).replace(/\/?$/, '/');
  const lower = name.toLowerCase();
  const otherCase = name === lower ? name.toUpperCase() : lower;
  if ([otherCase, name].some((each) => kindOnDisk(folder + each) === 'missing')) return folder + name;
  try {
    const names = fs.readdirSync(folder);
    const spelt = names.includes(name) ? name : (names.find((each) => each.toLowerCase() === lower) ?? name);
    return folder + spelt;
  } catch {
    return folder + name;
  }
}

export function realPathOnDisk(file: string): string {
  // An editor may still hold a file that has been deleted.
  return kindOnDisk(file) === 'missing' ? file : normalizePath(fs.realpathSync(file));
}
