import fs from 'node:fs';
import path from 'node:path';
import { kindOnDisk, readFromDisk } from './disk';
import { foldersAbove, normalizePath } from './paths';

// Git's files are read directly: the `git` command may be missing, and runs programs that a repository's settings name.

/** The nearest folder, from this one up, that has a `.git`. */
export function repositoryRoot(folder: string): string | undefined {
  return [folder, ...foldersAbove(folder)].find((each) => kindOnDisk(path.join(each, '.git')) !== 'missing');
}

/** The patterns in a repository's `info/exclude`. */
export function excludedPatterns(root: string): string {
  return textOf(path.join(gitFolders(root).common, 'info/exclude'));
}

/** The paths in a repository's index, from its root, and each folder that holds one, with a `/` at its end. */
export function trackedPaths(root: string): Set<string> {
  const { own, common } = gitFolders(root);
  const hashBytes = /objectformat\s*=\s*sha256/i.test(textOf(path.join(common, 'config'))) ? 32 : 20;
  const paths = new Set<string>();
  try {
    const index = path.join(own, 'index');
    if (!fs.statSync(index).isFile()) return paths;
    for (const file of namesInIndex(fs.readFileSync(index), hashBytes)) {
      for (let name = file; name && !paths.has(name); name = name.slice(0, name.lastIndexOf('/', name.length - 2) + 1))
        paths.add(name);
    }
  } catch {
    // A new repository has no index, and a damaged one gives the entries before the damage.
  }
  return paths;
}

/** Versions 2 to 4 of the format that `git help gitformat-index` describes. */
function* namesInIndex(index: Buffer, hashBytes: number): Generator<string> {
  if (index.toString('latin1', 0, 4) !== 'DIRC') return;
  const isCompressed = index.readUInt32BE(4) === 4;
  let name: Buffer = Buffer.alloc(0);
  for (let left = index.readUInt32BE(8), start = 12; left > 0; left--) {
    const flagsAt = start + 40 + hashBytes;
    let at = flagsAt + (index.readUInt16BE(flagsAt) & 0x4000 ? 4 : 2);
    // A compressed name starts with how many bytes to take off the end of the one before.
    let dropped = -1;
    for (let more = isCompressed; more; more = index.readUInt8(at++) > 127)
      dropped = (dropped + 1) * 128 + (index.readUInt8(at) & 127);
    const end = index.indexOf(0, at);
    if (end === -1) return;
    const rest = index.subarray(at, end);
    name = isCompressed ? Buffer.concat([name.subarray(0, name.length - dropped), rest]) : rest;
    start = isCompressed ? end + 1 : start + ((end - start + 8) & ~7);
    if (name[0] !== '/'.charCodeAt(0)) yield name.toString();
  }
}

/** In a submodule or a linked work tree, `.git` is a file that names the real folder. */
function gitFolders(root: string): { own: string; common: string } {
  const link = /^gitdir: (.+)/.exec(textOf(path.join(root, '.git')))?.[1];
  const own = normalizePath(path.resolve(root, link ?? '.git'));
  return { own, common: path.resolve(own, textOf(path.join(own, 'commondir')).trim()) };
}

function textOf(file: string): string {
  const contents = readFromDisk(file);
  return 'text' in contents ? contents.text : '';
}
