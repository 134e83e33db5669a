import { isUtf8 } from 'node:buffer';
import fs from 'node:fs';
import path from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import type { ConfigSources } from '../config/discover';
import { fixAll, type Fixed, type FixOptions, unfixed } from '../fixer';
import { shareHelpers } from '../fixes/across-files/share-helpers';
import type { Checked } from '../linter/finding';
import { surveysOf } from '../survey/surveys';
import type { Project } from '../workspace/project';

const BOM = '\uFEFF';

export interface FixRequest extends FixOptions {
  /** When given, it gets each change of a file, and nothing is written. A new file has no text before. */
  preview?: (file: string, before: string | undefined, after: string) => void;
}

/** Fixes a file in place, and may move a helper out of it and of other `files`. Either all are written, or none. */
export async function fixOnDisk(
  project: Project,
  file: string,
  files: ReadonlySet<string>,
  sources: ConfigSources,
  first: Checked,
  request: FixRequest,
): Promise<Fixed> {
  const fixed = await fixAll(project, file, sources, first, request);
  if (fixed.fixCount === 0) return fixed;
  const others = (word: string): string[] =>
    (surveysOf(project).of(file, sources).workspace?.filesMentioning(word) ?? []).filter(
      (each) => files.has(each) && !obstacleTo(project, each),
    );
  const problem = obstacleTo(project, file, first.text);
  if (problem) return unfixed(first, problem);
  const shared = await shareHelpers(project, file, first.text, fixed.result.text, others);
  const isBlocked = [...shared.keys()].some((each) => obstacleTo(project, each));
  const texts = isBlocked ? new Map([[file, fixed.result.text]]) : shared;
  // A new module comes first, so that a failure leaves no import that leads nowhere.
  for (const [name, text] of [...texts].sort(
    ([a], [b]) => Number(fs.existsSync(a)) - Number(fs.existsSync(b)) || Number(a === file) - Number(b === file),
  )) {
    try {
      write(project, name, text, request);
    } catch (error) {
      return unfixed(first, unwritable(error));
    }
  }
  return fixed;
}

/** Why a file must not be written, if there is a reason. */
function obstacleTo(project: Project, file: string, known = project.text(file)): string | undefined {
  try {
    if (project.isBuffered(file)) return undefined;
    if (!fs.existsSync(file)) return void fs.accessSync(path.dirname(file), fs.constants.W_OK);
    const bytes = fs.readFileSync(file);
    if (!isUtf8(bytes)) return 'it is not UTF-8, so writing it back would damage its other characters';
    if (![known, BOM + known].includes(bytes.toString())) return 'it changed while it was being checked';
    // Renaming a new file over it would get round its being read-only.
    fs.accessSync(file, fs.constants.W_OK);
    return undefined;
  } catch (error) {
    return unwritable(error);
  }
}

function write(project: Project, file: string, text: string, { preview }: FixRequest): void {
  const before = fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : undefined;
  const contents = before?.startsWith(BOM) ? BOM + text : text;
  if (preview) {
    preview(file, before, contents);
    // Later files must see the fixed text in a preview too.
    project.setBuffer(file, text);
  } else {
    project.kind(file);
    writeFileAtomic.sync(file, contents);
    project.changed(file);
  }
}

function unwritable(error: unknown): string {
  return `it cannot be written (${(error as NodeJS.ErrnoException).code})`;
}
