import { type BrokenConfig, type ConfigSources, problemLines, settingsFor } from '../config/discover';
import { hasBareReturns } from '../conf/reader';
import { isLintable, lintFile } from '../linter';
import { type Checked, countCalls } from '../linter/finding';
import { messages, reasonFor } from '../messages';
import { printable } from '../messages/wording';
import { MAX_WORKSPACE_FILES } from '../indexing/workspace-index';
import { indexesOf } from '../indexing/indexes';
import type { FilePlace } from '../syntax/span';
import { type Discovered, listingOf } from '../workspace/discovery';
import { kindOnDisk } from '../workspace/disk';
import { isRedisConfPath, normalizePath, relativePath } from '../workspace/paths';
import { Project } from '../workspace/project';
import { fixOnDisk, type FixRequest } from './fix';
import { expandPattern } from './path-pattern';
import { Progress } from './progress';
import { UsageError } from './usage-error';

export interface FileNote {
  file: string;
  reason: string;
}

export interface Run {
  fileCount: number;
  /** Those of the files that are not a redis.conf. */
  sourceCount: number;
  parsedCount: number;
  callCount: number;
  /** The calls that only Redis has, on receivers that cannot be proved. */
  uncheckedCount: number;
  fixCount: number;
  /** The key shapes to which a fix gave a TTL. */
  expiringKeys: { file: string; key: string }[];
  skipped: FileNote[];
  /** The files that have fixes left which could not be applied. */
  notFixed: FileNote[];
  /** What is wrong with a checked file as a whole, and is no rule's finding. */
  notes: FileNote[];
  /** Whether something could not be read, analysed or written. The exit status is then 2. */
  hasFailed: boolean;
}

export function displayPath(file: string): string {
  return relativePath(process.cwd(), file);
}

/** Lints the files under some paths one at a time. `visit` must take what it needs: a result holds the file's whole tree. */
export async function lintPaths(
  paths: string[],
  { sources = {}, fix }: { sources?: ConfigSources; fix?: FixRequest },
  visit: (file: string, result: Checked) => void,
): Promise<Run> {
  const project = new Project();
  const run: Run = {
    fileCount: 0,
    sourceCount: 0,
    parsedCount: 0,
    callCount: 0,
    uncheckedCount: 0,
    fixCount: 0,
    expiringKeys: [],
    skipped: [],
    notFixed: [],
    notes: [],
    hasFailed: false,
  };
  const files = filesUnder(project, paths, sources, run);
  // A bad configuration stops the run before any file has been rewritten.
  for (const file of fix ? files : []) {
    const found = settingsFor(project, file, sources);
    if ('broken' in found) throw configError(found.broken);
  }

  const progress = new Progress(files.size * (fix ? 2 : 1));
  try {
    // A fix may change other files, and what is found in them, so all are fixed before any is reported.
    for (const file of fix ? files : []) {
      progress.step();
      const result = project.inPassing(file, () => lintFile(project, file, sources));
      if (!fix || result.status !== 'checked') continue;
      const fixed = await fixOnDisk(project, file, files, sources, result, fix);
      const reason = fixed.failure ?? fixed.problem;
      if (reason) run.notFixed.push({ file: displayPath(file), reason });
      run.hasFailed ||= fixed.failure !== undefined;
      run.fixCount += fixed.fixCount;
      for (const key of new Set(fixed.expiringKeys)) run.expiringKeys.push({ file: displayPath(file), key });
    }
    for (const file of files) {
      progress.step();
      const result = project.inPassing(file, () => lintFile(project, file, sources));
      if (result.status === 'misconfigured') throw configError(result.config);
      if (result.status === 'skipped') run.skipped.push({ file: displayPath(file), reason: result.reason });
      run.hasFailed ||= result.status === 'skipped' && result.isFailure === true;
      if (result.status !== 'checked') continue;
      run.fileCount++;
      if (!isRedisConfPath(file)) run.sourceCount++;
      else if (hasBareReturns(result.text))
        run.notes.push({ file: displayPath(file), reason: messages().files.bareReturns });
      run.callCount += countCalls(result);
      run.uncheckedCount += result.uncheckedCalls;
      visit(file, result);
      for (const { rule, error } of result.failures) {
        run.hasFailed = true;
        progress.clear();
        console.error(
          printable(`redis-lint: ${messages().output.failed({ file: displayPath(file), rule })}: ${error}`),
        );
      }
    }
  } finally {
    progress.clear();
  }
  run.skipped.push(...workspaceNotes(project));
  run.parsedCount = project.parsedFiles.size;
  return run;
}

export function workspaceNotes(project: Project): FileNote[] {
  return indexesOf(project)
    .all()
    .flatMap(({ isTooLarge, root, unusableMeasured }) =>
      isTooLarge
        ? { file: root, reason: messages().files.workspaceTooLarge(MAX_WORKSPACE_FILES) }
        : (unusableMeasured ?? []),
    )
    .map(({ file, reason }) => ({ file: displayPath(file) || '.', reason }));
}

export function filesUnder(
  project: Project,
  paths: string[],
  sources: ConfigSources,
  run: Pick<Run, 'skipped' | 'hasFailed'>,
): Set<string> {
  const named = [...paths, '.'].map((each) => normalizePath(each));
  indexesOf(project).opened = named.filter((each) => kindOnDisk(each) === 'folder');
  const isIgnored = (file: string): boolean => {
    const found = settingsFor(project, file, sources);
    return 'settings' in found && found.settings.isIgnored;
  };
  const files = (paths.length > 0 ? paths : ['.']).flatMap((given) => {
    const path = normalizePath(given);
    const kind = kindOnDisk(path);
    if (kind === 'file') {
      if (!isLintable(path)) run.skipped.push({ file: displayPath(path), reason: messages().files.otherKind });
      else if (isIgnored(path)) run.skipped.push({ file: displayPath(path), reason: messages().files.ignored });
      return [path];
    }
    const { files, unreadable } = kind === 'folder' ? listingOf(project, path) : matchesOf(project, given);
    for (const { file: folder, ...unread } of unreadable) {
      if (isIgnored(`${folder}/any.ts`)) continue;
      run.skipped.push({ file: displayPath(folder), reason: reasonFor(unread) });
      run.hasFailed = true;
    }
    return files.filter(isLintable);
  });
  indexesOf(project).include(files.filter(isLintable), sources);
  return new Set(files);
}

function matchesOf(project: Project, given: string): Discovered {
  const found = expandPattern(project, normalizePath(given));
  if (!found) throw new UsageError(printable(messages().usage.noSuchPath(given)));
  if (!found.files.some(isLintable) && found.unreadable.length === 0)
    throw new UsageError(printable(messages().usage.noMatch(given)));
  return found;
}

export function configError(config: BrokenConfig): UsageError {
  return new UsageError(problemLines(config, displayPath(config.file)));
}

export interface Link {
  file: string;
  line: number;
}

export function linkTo({ file, line }: FilePlace): Link {
  return { file: displayPath(file), line };
}
