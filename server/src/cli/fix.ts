import { isUtf8 } from 'node:buffer';
import fs from 'node:fs';
import writeFileAtomic from 'write-file-atomic';
import type { ConfigSources } from '../config/discover';
import { fixAll, type Fixed, type FixOptions } from '../fixer';
import type { Checked } from '../linter/finding';
import type { Project } from '../project/project';

const BOM = '\uFEFF';

/** Fixes a file in place. When it cannot be written, the result is that of the untouched file, with the reason. */
export function fixOnDisk(
  project: Project,
  file: string,
  sources: ConfigSources,
  first: Checked,
  options: FixOptions,
): Fixed {
  const fixed = fixAll(project, file, sources, first, options);
  if (fixed.passes.length === 0) return fixed;
  const problem = rewrite(file, first.text, fixed.result.text);
  if (problem) return { result: first, passes: [], fixCount: 0, problem };
  project.changed(file);
  return fixed;
}

function rewrite(file: string, before: string, after: string): string | undefined {
  try {
    const bytes = fs.readFileSync(file);
    if (!isUtf8(bytes)) return 'it is not UTF-8, so writing it back would damage its other characters';
    const current = bytes.toString();
    if (current !== before && current !== BOM + before) return 'it changed while it was being checked';
    // Renaming a new file over it would get round its being read-only.
    fs.accessSync(file, fs.constants.W_OK);
    writeFileAtomic.sync(file, current === before ? after : BOM + after);
    return undefined;
  } catch (error) {
    return `it cannot be written (${(error as NodeJS.ErrnoException).code})`;
  }
}
