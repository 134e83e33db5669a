import { ANY_TEXT } from '../../keyspace/globs';
import type { KeyUse } from '../../keyspace/key-use';
import type { KeyEntry } from '../../keyspace/keyspace';
import { messages } from '../../messages';
import { perAnalysis, type SourceContext } from '../../model/context';
import type { Key } from '../../model/operation';
import { keyspaceId, mayShareKeys } from '../../model/sameness';
import { addTo } from '../../syntax/nodes';
import type { Related } from '../../syntax/span';

const MAX_LINKS = 5;

/** This file's uses of keys with fixed text, by shape, each with what the workspace knows of that shape. */
export const ownEntries = perAnalysis(({ workspace, file }): { entry: KeyEntry; own: KeyUse[] }[] => {
  const groups = new Map<KeyEntry, KeyUse[]>();
  for (const use of workspace?.keyspace.usesIn(file.fileName) ?? []) {
    const entry = use.isSearch ? undefined : workspace?.keyspace.entry(use.id);
    if (entry) addTo(groups, entry, use);
  }
  return Array.from(groups, ([entry, own]) => ({ entry, own }));
});

/** What the workspace knows of a key's shape. */
export function entryOf({ workspace }: SourceContext, key: Key): KeyEntry | undefined {
  return workspace?.keyspace.entry(keyspaceId(key.parts));
}

/** The uses of a key's shape in other files, where it may be the same key. */
export function usesElsewhere(context: SourceContext, key: Key): KeyUse[] {
  const uses = entryOf(context, key)?.uses ?? [];
  return uses.filter((use) => use.file !== context.file.fileName && mayShareKeys(use, key.client));
}

/** Whether two uses of one shape are surely of the same keys: no part of it may stand for several segments. */
export function areOfOneKind(a: KeyUse, b: KeyUse): boolean {
  const isPlain = ({ glob, isFromLibrary, isOneOff }: KeyUse): boolean =>
    !glob.endsWith(ANY_TEXT) && !isFromLibrary && !isOneOff;
  return isPlain(a) && isPlain(b) && a.glob === b.glob && mayShareKeys(a, b);
}

export function linksTo(uses: KeyUse[]): Related[] {
  return uses.slice(0, MAX_LINKS).map(({ file, line, column, command, shape = '' }) => ({
    file,
    line,
    column,
    message: messages().keyspace.usedHere({ command, key: shape }),
  }));
}
