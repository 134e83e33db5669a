import { isUtf8 } from 'node:buffer';
import fs from 'node:fs';
import path from 'node:path';
import type { ConfigSources } from '../config/discover';
import { fixAll, type Fixed, type FixOptions, unfixed } from '../fixer';
import { shareHelpers } from '../fixes/across-files/share-helpers';
import { lintFile } from '../linter';
import type { Checked } from '../linter/finding';
import { messages } from '../messages';
import type { Project } from '../workspace/project';
import { writeWhole } from './write';

const BOM = '\uFEFF';

export interface FixRequest extends FixOptions {
  /** When given, it gets each change of a file, and nothing is written. */
  preview?: (file: string, before: string, after: string) => void;
}

/** Fixes a file in place, and may put a helper in another of the `files`. Either both are written, or neither. */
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
  const obstacle = obstacleTo(project, file, first.text);
  // A patch can be shown for a file that is read-only.
  if (obstacle && !(obstacle.failure && request.preview)) return { ...unfixed(first), ...obstacle };
  const mayChange = (module: string): boolean =>
    files.has(module) && lintFile(project, module, sources).status === 'checked' && !obstacleTo(project, module);
  const texts = await shareHelpers(project, file, first, fixed.result.text, mayChange);
  const written: [file: string, original: string][] = [];
  // The helper's module comes first, so that no import ever leads nowhere.
  for (const [name, text] of [...texts].reverse()) {
    try {
      const original = project.text(name) ?? '';
      write(project, name, text, request);
      written.push([name, original]);
    } catch (error) {
      const left = written.filter(([each, original]) => !putBack(project, each, original));
      const failure =
        name === file ? unwritable(error) : messages().files.importUnwritable(path.basename(name), codeOf(error));
      return {
        ...unfixed(first),
        failure: failure + left.map(([each]) => messages().files.keepsHelper(path.basename(each))).join(''),
      };
    }
  }
  return fixed;
}

function putBack(project: Project, file: string, original: string): boolean {
  try {
    write(project, file, original, {});
    return true;
  } catch {
    return false;
  }
}

/** Why a file must not be written, if there is a reason. */
function obstacleTo(
  project: Project,
  file: string,
  known = project.text(file),
): Pick<Fixed, 'problem' | 'failure'> | undefined {
  try {
    if (project.isBuffered(file)) return undefined;
    const bytes = fs.readFileSync(file);
    if (!isUtf8(bytes)) return { problem: messages().files.notUtf8 };
    if (![known, BOM + known].includes(bytes.toString())) return { problem: messages().files.changed };
    // Renaming a new file over it would get round its being read-only.
    fs.accessSync(file, fs.constants.W_OK);
    return undefined;
  } catch (error) {
    return { failure: unwritable(error) };
  }
}

function write(project: Project, file: string, text: string, { preview }: FixRequest): void {
  const before = fs.readFileSync(file, 'utf8');
  const contents = before.startsWith(BOM) ? BOM + text : text;
  if (preview) {
    preview(file, before, contents);
    // Later files must see the fixed text in a preview too.
    project.setBuffer(file, text);
  } else {
    project.kind(file);
    writeWhole(file, contents);
    project.changed(file);
  }
}

function unwritable(error: unknown): string {
  return messages().files.unwritable(codeOf(error));
}

function codeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException).code;
}
