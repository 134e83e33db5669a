import fs from 'node:fs';
import path from 'node:path';
import { settingsFor } from '../config/discover';
import { indexesOf } from '../indexing/indexes';
import { jsonOrNothing, mayBeInDatabase, MEASURED_FILE_NAME } from '../keyspace/measured';
import { type Address, parseAddress } from '../measure/address';
import { parseShapes, type Shape, shapeOf } from '../measure/shapes';
import { messages, reasonFor } from '../messages';
import type { Settings } from '../settings/settings';
import { MAX_FILE_BYTES, readFromDisk } from '../workspace/disk';
import { field } from '../workspace/manifest';
import { joinPath, normalizePath } from '../workspace/paths';
import { Project } from '../workspace/project';
import { workspaceRoot } from '../workspace/root';
import { configError } from './run';
import { UsageError } from './usage-error';

export interface MeasureOptions {
  url?: string;
  urlEnv?: string;
  shapes?: string;
  prefix?: string;
  out?: string;
  rate?: number;
  ca?: string;
  word?: string[];
  allLengths?: boolean;
  allowBilled?: boolean;
  format: 'text' | 'json';
}

/** All that `measure` takes from this machine. A mistake in it is found before any connection is made. */
export function inputsOf(options: MeasureOptions): {
  address: Address;
  shapes: Shape[];
  settings: Settings;
  out: string;
} {
  const address = addressOf(options);
  const project = new Project();
  const here = normalizePath('.');
  const anyFile = joinPath(here, 'index.ts');
  const found = settingsFor(project, anyFile, {});
  if ('broken' in found) throw configError(found.broken);
  const out = normalizePath(options.out ?? joinPath(workspaceRoot(project, anyFile) ?? here, MEASURED_FILE_NAME));
  checkWritable(out);
  if (holdsOtherText(out)) throw new UsageError(messages().measured.otherFile);

  const indexes = indexesOf(project);
  indexes.opened = [here];
  const shapes =
    options.shapes === undefined
      ? (indexes.of(anyFile).workspace?.keyspace.entries ?? [])
          .filter((entry) => mayBeInDatabase(entry, address.database))
          .map(shapeOf)
      : parseShapes(textOf('--shapes', options.shapes));
  if (!shapes) throw new UsageError(messages().measured.badShapes);
  return { address, shapes, settings: found.settings, out };
}

export function writeError(error: unknown): UsageError {
  return new UsageError(messages().measured.unwritable({ reason: (error as NodeJS.ErrnoException).code ?? 'EIO' }));
}

/** No message repeats an argument: a password may have been given in the wrong place. */
function addressOf({ url, urlEnv, ca }: MeasureOptions): Address {
  const words = messages().measured;
  const text = urlEnv === undefined ? url : process.env[urlEnv];
  if (!text) throw new UsageError(urlEnv === undefined ? words.noAddress : words.emptyVariable);
  const address = parseAddress(text);
  if (!address) throw new UsageError(words.badAddress);
  if (ca === undefined) return address;
  if (!address.tls) throw new UsageError(words.caWithoutTls);
  return { ...address, tls: { ca: textOf('--ca', ca) } };
}

function textOf(flag: string, file: string): string {
  const contents = readFromDisk(file, 64 * MAX_FILE_BYTES);
  if ('problem' in contents)
    throw new UsageError(messages().measured.unreadable({ flag, reason: reasonFor(contents) }));
  return contents.text;
}

/** Under its own name, even a damaged file is ours to replace. */
function holdsOtherText(file: string): boolean {
  if (path.basename(file) === MEASURED_FILE_NAME || !fs.existsSync(file) || fs.statSync(file).size === 0) return false;
  return field(jsonOrNothing(textOf('--out', file)), 'measuredAt') === undefined;
}

function checkWritable(file: string): void {
  try {
    fs.accessSync(path.dirname(file), fs.constants.W_OK);
    const existing = fs.statSync(file, { throwIfNoEntry: false });
    if (!existing) return;
    // The file is replaced, which must not happen to a device, and which its being read-only would not stop.
    if (existing.isFile()) return fs.accessSync(file, fs.constants.W_OK);
  } catch (error) {
    throw writeError(error);
  }
  throw writeError({ code: 'EINVAL' });
}
