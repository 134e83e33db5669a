import { isUtf8 } from 'node:buffer';
import fs from 'node:fs';
import writeFileAtomic from 'write-file-atomic';
import type { ConfigSources } from '../config/discover';
import { fixAll, type Fixed, type FixOptions, unfixed } from '../fixer';
import type { Checked } from '../linter/finding';
import type { Project } from '../workspace/project';

const BOM = '\uFEFF';

export interface FixRequest extends FixOptions {
  /** When given, it gets each file's change, and nothing is written. */
  preview?: (file: string, before: string, after: string) => void;
}

/** Fixes a file in place. When it cannot be written, the result is that of the untouched file, with the reason. */
export async function fixOnDisk(
  project: Project,
  file: string,
  sources: ConfigSources,
  first: Checked,
  request: FixRequest,
): Promise<Fixed> {
  const fixed = await fixAll(project, file, sources, first, request);
  if (fixed.fixCount === 0) return fixed;
  const problem = rewrite(file, first.text, fixed.result.text, request);
  if (problem) return unfixed(first, problem);
  // Later files must see the fixed text in a preview too.
  if (request.preview) project.setBuffer(file, fixed.result.text);
  else project.changed(file);
  return fixed;
}

function rewrite(file: string, before: string, after: string, { preview }: FixRequest): string | undefined {
  try {
    const bytes = fs.readFileSync(file);
    if (!isUtf8(bytes)) return 'it is not UTF-8, so writing it back would damage its other characters';
    const current = bytes.toString();
    if (current !== before && current !== BOM + before) return 'it changed while it was being checked';
    // Renaming a new file over it would get round its being read-only.
    fs.accessSync(file, fs.constants.W_OK);
    const contents = current === before ? after : BOM + after;
    if (preview) preview(file, current, contents);
    else writeFileAtomic.sync(file, contents);
    return undefined;
  } catch (error) {
    return `it cannot be written (${(error as NodeJS.ErrnoException).code})`;
  }
}
