import type { ts } from 'ts-morph';
import { ANY_TEXT, mayOverlap } from '../../keyspace/globs';
import type { KeyUse } from '../../keyspace/key-use';
import type { KeyEntry } from '../../keyspace/keyspace';
import { mayBeSameRedis, mayShareDatabase } from '../../keyspace/redis';
import { messages } from '../../messages';
import { perAnalysis, type SourceContext } from '../../model/context';
import type { Key, Operation } from '../../model/operation';
import { redisOf } from '../../model/redis-of';
import { keyspaceId } from '../../model/sameness';
import { addTo, perNode } from '../../syntax/nodes';
import { type FilePlace, placeIn, type Related } from '../../syntax/span';

const MAX_LINKS = 5;

/** This file's uses of keys with fixed text, by shape, each with what the workspace knows of that shape. */
export const ownEntries = perAnalysis(({ workspace, file }): { entry: KeyEntry; own: KeyUse[] }[] => {
  const groups = new Map<KeyEntry, KeyUse[]>();
  for (const use of workspace?.keyspace.usesIn(file.fileName) ?? []) {
    const entry = use.isSearch || use.library ? undefined : workspace?.keyspace.entryOf(use);
    if (entry) addTo(groups, entry, use);
  }
  return Array.from(groups, ([entry, own]) => ({ entry, own }));
});

/** What the workspace knows of a key. */
export function entryOf({ workspace, usage }: SourceContext, key: Key): KeyEntry | undefined {
  return workspace?.keyspace.entryOf({ id: keyspaceId(key.parts), redis: redisOf(usage, key.client) });
}

/** The keys that a call's own is, or in a wrapper, that its callers make of it. */
export function entriesThrough(context: SourceContext, call: Operation, key: Key): KeyEntry[] {
  const own = entryOf(context, key);
  if (own) return [own];
  const keyed = usesThrough(context, call).filter(({ isSearch }) => !isSearch);
  return [...new Set(keyed.flatMap((use) => context.workspace?.keyspace.entryOf(use) ?? []))];
}

/** Of the uses that share one fault, the first has the finding. Gives the others when that is this call, and else nothing. */
export function othersIfFirst(call: Operation, uses: KeyUse[]): KeyUse[] | undefined {
  const [first] = uses;
  const others = uses.filter((use) => !goesThrough(use, call));
  return !first || goesThrough(first, call) || others.length === uses.length ? others : undefined;
}

/** The uses of a key's shape in other files, where it may be the same key. They can excuse a call. */
export function usesElsewhere({ workspace, usage, file }: SourceContext, key: Key): KeyUse[] {
  const own = { redis: redisOf(usage, key.client) };
  const uses = workspace?.keyspace.entriesWith(keyspaceId(key.parts)).flatMap((entry) => entry.uses) ?? [];
  return uses.filter((use) => use.file !== file.fileName && !use.library && mayBeSameRedis(use, own));
}

/** Those of them that are on the same Redis. Only they can accuse a call. */
export function sureUsesElsewhere(context: SourceContext, key: Key): KeyUse[] {
  return entryOf(context, key)?.uses.filter((use) => use.file !== context.file.fileName && !use.library) ?? [];
}

/** The uses that are a call's own, or those of callers above it. */
export function usesThrough({ workspace }: SourceContext, { name }: Operation): KeyUse[] {
  return workspace?.keyspace.usesThrough(placeOfName(name)) ?? [];
}

const placeOfName = perNode((name: ts.Node) => placeIn(name.getSourceFile(), name.getStart()));

export function isPlaceOf({ name }: Operation, place: FilePlace): boolean {
  const here = placeOfName(name);
  return place.file === here.file && place.line === here.line && place.column === here.column;
}

/** Whether a use is a call's own, or that of a caller above it. */
export function goesThrough(use: KeyUse, call: Operation): boolean {
  return [use, ...use.via].some((place) => isPlaceOf(call, place));
}

export function mayMeet(one: KeyUse, other: KeyUse): boolean {
  // A cache library may put a prefix of its own before the key.
  const globOf = ({ glob, isFromLibrary }: KeyUse): string => (isFromLibrary ? ANY_TEXT + glob : glob);
  return mayShareDatabase(one, other) && mayOverlap(globOf(one), globOf(other));
}

/** The workspace's other uses that may be of a call's keys: by their shape, by a pattern, or by a key that cannot be read. */
export function usesMeeting(context: SourceContext, call: Operation): KeyUse[] {
  const own = usesThrough(context, call);
  return (context.workspace?.keyspace.uses ?? []).filter(
    (other) => !own.includes(other) && own.some((use) => mayMeet(use, other)),
  );
}

/** Whether two uses of one entry are surely of the same keys: no part of it may stand for several segments. */
export function areOfOneKind(a: KeyUse, b: KeyUse): boolean {
  const isPlain = ({ glob, isFromLibrary, isOneOff }: KeyUse): boolean =>
    !glob.endsWith(ANY_TEXT) && !isFromLibrary && !isOneOff;
  return isPlain(a) && isPlain(b) && a.id === b.id;
}

export function linksTo(uses: KeyUse[]): Related[] {
  return uses.slice(0, MAX_LINKS).map(({ file, line, column, command, shape = '' }) => ({
    file,
    line,
    column,
    message: messages().keyspace.usedHere({ command, key: shape }),
  }));
}
