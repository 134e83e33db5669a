import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import type { ConfigSources } from '../config/discover';
import type { FixOptions } from '../fixer';
import { messages } from '../messages';
import { printable } from '../messages/wording';
import { realPathOnDisk } from '../workspace/disk';
import { expiryLines, noteLines } from './reporters/summary';
import { displayPath, lintPaths } from './run';
import { print } from './write';

/** `redis-lint check --diff`. Standard output gets the patch and nothing else. Returns the exit status. */
export async function printDiff(paths: string[], sources: ConfigSources, options: FixOptions): Promise<number> {
  const patches = new Map<string, string>();
  const preview = (file: string, before: string | undefined, after: string): void => {
    // Neither git nor patch writes through a link.
    const name = displayPath(realPathOnDisk(file));
    patches.set(name, patchOf(name, before, after));
  };
  const run = await lintPaths(paths, { sources, fix: { ...options, preview } }, () => undefined);

  const patch = [...patches.values()].join('');
  print(process.stdout.isTTY ? patch.replace(/[^\t\r\n]+|\r(?!\n)/g, printable) : patch);
  const summary = messages().output.wouldFix({ fixes: run.fixCount, files: patches.size });
  console.error([...noteLines(run), summary, ...expiryLines(run, true)].join('\n'));
  if (run.hasFailed) return 2;
  return patches.size > 0 ? 1 : 0;
}

function patchOf(name: string, before: string | undefined, after: string): string {
  // A name ends at its first space for `patch`, unless a tab and a label follow it.
  const [oldLabel, newLabel] = name.includes(' ') ? ['original', 'fixed'] : [];
  const options = { context: 3, headerOptions: FILE_HEADERS_ONLY };
  const oldName = before === undefined ? '/dev/null' : `a/${name}`;
  return createTwoFilesPatch(oldName, `b/${name}`, before ?? '', after, oldLabel, newLabel, options);
}
