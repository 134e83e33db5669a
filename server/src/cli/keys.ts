import { settingsFor } from '../config/discover';
import type { KeyUse } from '../keyspace/key-use';
import { compareText } from '../keyspace/keyspace';
import { indexesOf } from '../indexing/indexes';
import { reasonFor } from '../messages';
import { isSourcePath } from '../workspace/paths';
import { Project } from '../workspace/project';
import { keyJson, keyRegistry, keyTree } from './reporters/keys';
import { noteLines } from './reporters/summary';
import { configError, displayPath, filesUnder, type Run, workspaceNotes } from './run';
import { printLine } from './write';

const FORMATS = { text: keyTree, json: keyJson, markdown: keyRegistry };

/** `redis-lint keys`. Returns the exit status. */
export function listKeys(paths: string[], { format }: { format: keyof typeof FORMATS }): number {
  const project = new Project();
  const notes: Pick<Run, 'skipped' | 'notFixed' | 'notes' | 'hasFailed'> = {
    skipped: [],
    notFixed: [],
    notes: [],
    hasFailed: false,
  };
  const asked = new Set<string>();
  for (const file of filesUnder(project, paths, {}, notes)) {
    const found = settingsFor(project, file, {});
    if ('broken' in found) throw configError(found.broken);
    if (found.settings.isIgnored || !isSourcePath(file)) continue;
    const unread = indexesOf(project).of(file).problemOf(file);
    if (unread) notes.skipped.push({ file: displayPath(file), reason: reasonFor(unread) });
    notes.hasFailed ||= unread?.isFailure === true;
    asked.add(file);
  }
  notes.skipped.push(...workspaceNotes(project));

  // The paths choose which keys are listed. What is said of each rests on its whole workspace.
  const isAsked = (use: KeyUse): boolean => [use, ...use.via].some(({ file }) => asked.has(file));
  const workspaces = indexesOf(project)
    .all()
    .flatMap(({ workspace }) => workspace ?? []);
  const keys = workspaces.flatMap(({ keyspace, measured }) =>
    keyspace.entries
      .filter(({ uses }) => uses.some(isAsked))
      .map((entry) => ({
        ...entry,
        isRead: () => keyspace.isRead(entry),
        lookAlikes: keyspace.lookAlikesOf(entry),
        measured: measured?.of(entry),
      })),
  );
  keys.sort((a, b) => compareText(a.shape, b.shape));
  printLine(FORMATS[format]({ keys, unknown: workspaces.flatMap(({ keyspace }) => keyspace.unknown.filter(isAsked)) }));
  for (const line of noteLines(notes)) console.error(line);
  return notes.hasFailed ? 2 : 0;
}
