import path from 'node:path';
import { findNodeAtLocation, parseTree } from 'jsonc-parser';
import { type ConfigSources, settingsFor } from '../../config/discover';
import type { Settings } from '../../settings/settings';
import { applyEdits } from '../../fixes/edits/edit';
import { passesGate } from '../../fixes/gate';
import { ANY_TEXT, mayOverlap } from '../../keyspace/globs';
import type { KeyEntry, Keyspace } from '../../keyspace/keyspace';
import type { Refusal, Rename } from '../../keyspace/rename';
import { Recogniser } from '../../model/recogniser';
import { Lines } from '../../syntax/lines';
import { type FilePlace, textSpanOf } from '../../syntax/span';
import { discoverFiles } from '../../workspace/discovery';
import { MAX_FILE_BYTES, readFromDisk, realPathOnDisk, startsAsBinary } from '../../workspace/disk';
import { isSourcePath } from '../../workspace/paths';
import type { Project } from '../../workspace/project';
import type { Session } from '../session';
import { keyEscape } from './key-escape';
import type { Renaming } from './renaming';
import { strayMention, textsIn } from './stray-mention';

/** Nothing runs prose, and secrets are not ours to read. */
const NOT_READ = /\.(?:md|markdown|rst|adoc)$|(?:^|\.)env(?:rc)?(?:\.(?![cm]?[jt]sx?$)|$)/i;
const MAX_TEXT_BYTES = 16 * MAX_FILE_BYTES;

interface Asked {
  file: string;
  sources: ConfigSources;
  keyspace: Keyspace;
  entry: KeyEntry;
}

/** What keeps a rename from being shown harmless, if anything. */
export async function objectionTo(session: Session, asked: Asked, rename: Rename): Promise<Refusal | undefined> {
  const { project } = session;
  const { file, sources, keyspace, entry } = asked;
  const index = session.indexer.indexes.of(file);
  const unknown = (each: string): Refusal => ({ reason: 'unknown', use: { file: each, line: 1, column: 1 } });
  const settings = new Map<string, Settings>();
  for (const each of index.listedFiles()) {
    const found = settingsFor(project, each, sources);
    if ('broken' in found) return unknown(found.broken.file);
    // A bundle that the user has set aside is no one's source.
    if (found.settings.isIgnored && project.inPassing(each, () => !project.tree(each))) continue;
    if (index.problemOf(each) !== undefined) return unknown(each);
    settings.set(each, found.settings);
  }
  const [own, tree] = [settings.get(file), project.tree(file)];
  if (!own || !tree) return unknown(file);
  const texts = textsUnder(project, index.root, [...settings.keys()]);
  if (typeof texts === 'string') return unknown(texts);

  const { edits, newId, words, uses } = rename;
  const files = [...new Set(edits.map((edit) => edit.file))];
  const editsIn = (each: string): Rename['edits'] => edits.filter((edit) => edit.file === each);
  const tokens = files.flatMap((each) =>
    textsIn(project.tree(each)).filter((token) => {
      const { start, end } = textSpanOf(token);
      return editsIn(each).some((edit) => start <= edit.start && edit.end <= end);
    }),
  );
  const renaming: Renaming = {
    project,
    keyspace,
    entry,
    newId,
    words,
    tokens,
    recogniser: new Recogniser(project, tree, own),
    filesWith: (test) => [...texts].flatMap(([each, text]) => (test(text) ? each : [])),
    textOf: (each) => texts.get(each) ?? '',
    isTest: (each) => settings.get(each)?.isTestFile ?? false,
  };
  const because = (reason: Refusal['reason'], use: FilePlace | undefined): Refusal | undefined =>
    use && { reason, use };
  const refusal =
    because(
      'mentioned',
      declaration(
        renaming,
        uses.flatMap((use) => settings.get(use.file) ?? []),
      ),
    ) ??
    because('mentioned', strayMention(renaming)) ??
    because('escapes', keyEscape(renaming));
  if (refusal) return refusal;

  for (const each of files) {
    const before = renaming.textOf(each);
    if (!(await passesGate(each, before, applyEdits(before, editsIn(each)))))
      return because('unwritable', { file: each, ...new Lines(before).placeOf(editsIn(each)[0]?.start ?? 0) });
  }
  return undefined;
}

/** The text of every file that may hold code or data, or else the first that cannot be read. */
function textsUnder(project: Project, root: string, sourceFiles: string[]): Map<string, string> | string {
  const isRead = (file: string): boolean => !NOT_READ.test(path.basename(file));
  const { files, unreadable } = discoverFiles(root, (file) => !isSourcePath(file) && isRead(file));
  if (unreadable[0]) return unreadable[0].file;
  const texts = new Map<string, string>();
  for (const file of [...sourceFiles, ...files]) {
    const isKnown = isSourcePath(file) || project.isBuffered(file);
    if (!isKnown && (!isRead(realPathOnDisk(file)) || startsAsBinary(file))) continue;
    const contents = isKnown ? project.inPassing(file, () => project.load(file)) : readFromDisk(file, MAX_TEXT_BYTES);
    if ('problem' in contents) return file;
    texts.set(file, path.basename(file) === 'package.json' ? runPartsOf(contents.text) : contents.text);
  }
  return texts;
}

/** A manifest describes its package, and only its scripts and their settings are run. The rest is blanked. */
function runPartsOf(manifest: string): string {
  const root = parseTree(manifest);
  const parts = ['scripts', 'config'].flatMap((name) => (root && findNodeAtLocation(root, [name])) ?? []);
  const isRun = (at: number): boolean => parts.some(({ offset, length }) => offset <= at && at < offset + length);
  return manifest.replace(/./g, (character, at: number) => (isRun(at) ? character : ' '));
}

/** A pattern in the configuration that says that another service writes the key, or that would stop covering it. */
function declaration({ entry, newId, textOf }: Renaming, settings: Settings[]): FilePlace | undefined {
  const covers = (pattern: string, id: string): boolean => mayOverlap(pattern.replaceAll('*', ANY_TEXT), id);
  for (const { file, persistentKeys, externalKeys } of settings) {
    const pattern =
      externalKeys.find((each) => covers(each, entry.id)) ??
      persistentKeys.find((each) => covers(each, entry.id) && !covers(each, newId));
    if (file !== undefined && pattern !== undefined)
      return { file, ...new Lines(textOf(file)).placeOf(Math.max(0, textOf(file).indexOf(pattern))) };
  }
  return undefined;
}
