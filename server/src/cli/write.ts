import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { realPathOnDisk } from '../workspace/disk';

/**
 * Replaces a file only once all of its new text is on the disk, and otherwise throws. It keeps its mode, owner and links.
 * write-file-atomic is no use here: it takes a short write, as on a full disk, for a whole one.
 */
export function writeWhole(file: string, text: string): void {
  const target = realPathOnDisk(file);
  const original = fs.statSync(target, { throwIfNoEntry: false });
  const draft = path.join(path.dirname(target), `.redis-lint-${randomUUID()}`);
  try {
    fs.writeFileSync(draft, text, { flag: 'wx', flush: true, mode: original?.mode });
    // Only root may give a file away.
    if (original && process.getuid?.() === 0) fs.chownSync(draft, original.uid, original.gid);
    if (original) fs.chmodSync(draft, original.mode);
    fs.renameSync(draft, target);
  } finally {
    fs.rmSync(draft, { force: true });
  }
}

/** Prints a report or a patch. Node's own stream for a file would drop what does not fit, and say nothing. */
export function print(text: string): void {
  if (!fs.fstatSync(process.stdout.fd).isFile()) return void process.stdout.write(text);
  try {
    fs.writeFileSync(process.stdout.fd, text);
  } catch (error) {
    process.stdout.emit('error', error);
  }
}

export function printLine(text: string): void {
  print(`${text}\n`);
}
