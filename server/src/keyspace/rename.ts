import { isDeepStrictEqual } from 'node:util';
import { sharedEnds } from '../syntax/shared-ends';
import type { FilePlace, Span } from '../syntax/span';
import { ANY_TEXT, mayOverlap } from './globs';
import type { KeyLiteral, KeyUse } from './key-use';
import { type KeyEntry, Keyspace } from './keyspace';
import { changedWords } from './mentions';
import { byRedis, mayBeSameRedis, mayShareDatabase } from './redis';

/** Characters that would end a literal, or mean something in a pattern. */
const NEEDS_ESCAPING = /[\s\p{Cc}'"`\\$*?[\]<>]/u;

export interface KeyEdit extends Span {
  file: string;
  text: string;
}

/** Why a key cannot be renamed, and the use that is in the way. */
export interface Refusal {
  reason:
    | 'parts'
    | 'characters'
    | 'taken'
    | 'overlap'
    | 'unwritable'
    | 'shared'
    | 'unknown'
    | 'otherRedis'
    | 'mentioned'
    | 'escapes';
  use?: FilePlace;
}

export interface Rename {
  edits: KeyEdit[];
  newId: string;
  /** The words of the old `id` that change. */
  words: Span[];
  /** The uses and the searches that are rewritten. */
  uses: KeyUse[];
}

/** A replacement of a stretch of a key's `id`. */
interface Change extends Span {
  text: string;
}

/** The edits that give every use of a key, and every search for it, another fixed text. */
export function renameKey(keyspace: Keyspace, entry: KeyEntry, newShape: string): Rename | Refusal {
  const newId = newShape.replace(/(?:<[^<>]*>)+/g, '\0');
  if (newId === entry.id) return { edits: [], newId, words: [], uses: [] };
  const ofLibrary = entry.uses.find(({ library }) => library);
  if (ofLibrary) return { reason: 'unwritable', use: ofLibrary };
  if (newId.split('\0').length !== entry.id.split('\0').length || !/[\p{L}\p{N}]/u.test(newId))
    return { reason: 'parts' };
  const changes = changesFrom(entry.id, newId);
  if (changes.some(({ text }) => NEEDS_ESCAPING.test(text))) return { reason: 'characters' };
  const isInReach = (use: KeyUse): boolean => entry.uses.some((own) => mayBeSameRedis(own, use));
  const lookAlike = keyspace.lookAlikesOf(entry)[0]?.uses[0];
  if (lookAlike) return { reason: 'otherRedis', use: lookAlike };
  const taken = keyspace
    .entriesWith(newId)
    .flatMap(({ uses }) => uses)
    .find(isInReach);
  if (taken) return { reason: 'taken', use: taken };
  const rival = unreadRival(keyspace, entry);
  if (rival) return { reason: 'overlap', use: rival };

  const searches = keyspace.searches.filter((search) => isInReach(search) && findsOnlyOld(search, entry, newId));
  const foreign = searches.find((search) => byRedis([search, ...entry.uses]).length > 1);
  if (foreign) return { reason: 'otherRedis', use: foreign };
  const renamed = new Set([...entry.uses, ...searches]);
  const others = [...keyspace.entries.flatMap(({ uses }) => uses), ...keyspace.searches].filter(
    (use) => !renamed.has(use),
  );
  const sharers = new Map(others.flatMap((use) => use.literals.map((literal) => [placeOf(literal), use] as const)));
  const isFree = (literal: KeyLiteral): boolean => !literal.isBareWord && !sharers.has(placeOf(literal));

  const editsByLiteral = new Map<string, KeyEdit[]>();
  for (const use of renamed) {
    const own = use.isSearch ? changesToPattern(keyspace, use, entry, changes, newId) : changes;
    // A literal case of the shape has the same text only up to the first part.
    const isAligned = use.isSearch || use.id === entry.id || changes.every(({ end }) => end <= entry.id.indexOf('\0'));
    const edits = own && isAligned && editsOf(use.literals, own, isFree);
    if (!edits) return { reason: 'unwritable', use };
    for (const [literal, each] of edits) {
      if (each.length > 0 && !isFree(literal)) return { reason: 'shared', use: sharers.get(placeOf(literal)) ?? use };
      // A literal that two uses share must come out the same for both.
      if (!isDeepStrictEqual(editsByLiteral.get(placeOf(literal)) ?? each, each)) return { reason: 'shared', use };
      editsByLiteral.set(placeOf(literal), each);
    }
  }
  return {
    edits: [...editsByLiteral.values()].flat(),
    newId,
    words: changedWords(entry.id, changes),
    uses: [...renamed],
  };
}

export function placeOf({ file, start }: Pick<KeyLiteral, 'file' | 'start'>): string {
  return `${file} ${start}`;
}

/** Word by word, so that a constant which holds one segment keeps to that segment. */
function changesFrom(oldId: string, newId: string): Change[] {
  const newRuns = newId.split('\0');
  let offset = 0;
  return oldId.split('\0').flatMap((run, index) => {
    const [before = [], after = []] = [run, newRuns[index] ?? ''].map((text) => text.match(/[^:]+|:/g) ?? []);
    const start = offset;
    const at = (words: number): number => start + before.slice(0, words).join('').length;
    offset += run.length + 1;
    if (before.length === after.length)
      return after.flatMap((text, word) => (text === before[word] ? [] : { start: at(word), end: at(word + 1), text }));
    const { head, tail } = sharedEnds(before, after);
    return { start: at(head), end: at(before.length - tail), text: after.slice(head, after.length - tail).join('') };
  });
}

/** A use that may be of this key, under a spelling that the rename would not reach. */
function unreadRival(keyspace: Keyspace, entry: KeyEntry): KeyUse | undefined {
  const mayBeSame = (use: KeyUse): boolean =>
    (use.type === 'none' || entry.type === null || use.type === entry.type) &&
    entry.uses.some((own) => mayShareDatabase(own, use) && mayOverlap(own.glob, use.glob));
  // What a function does with the keys that it has searched for follows from its pattern.
  const searchers = new Set(keyspace.searches.map(({ nesting }) => nesting.home));
  const holes = (id: string): number => id.split('\0').length;
  // `user:count`, with a writer of its own, is no case of `user:<id>`.
  const isOwnKind = ({ id, uses }: KeyEntry): boolean =>
    holes(id) < holes(entry.id) && uses.some(({ creates }) => creates);
  return [
    ...keyspace.unknown.filter(({ nesting }) => !searchers.has(nesting.home)),
    ...keyspace.searches.filter(({ id, literals }) => id === undefined && literals.length === 0),
    ...keyspace.entries.filter((other) => other !== entry && !isOwnKind(other)).flatMap(({ uses }) => uses),
  ].find(mayBeSame);
}

function globOfPattern(id: string): string {
  return id.replace(/[\0*?]|\[.*?\]/g, ANY_TEXT);
}

/** Whether a search finds the key today, and may not under its new name. */
function findsOnlyOld(search: KeyUse, entry: KeyEntry, newId: string): boolean {
  if (search.id === undefined) return false;
  const glob = globOfPattern(search.id);
  const findsOld = mayOverlap(glob, entry.id) || entry.uses.some((use) => mayOverlap(glob, use.glob));
  return findsOld && !startsAlike(search.id, newId);
}

/** Whether a pattern's fixed text, up to its first wildcard, is how a key starts. */
function startsAlike(pattern: string, id: string): boolean {
  return id.startsWith(pattern.split(/[\0*?[]/)[0] ?? '') && mayOverlap(globOfPattern(pattern), id);
}

/** Nothing when the pattern also finds other keys, or does not spell the changed text out. */
function changesToPattern(
  keyspace: Keyspace,
  search: KeyUse,
  entry: KeyEntry,
  changes: Change[],
  newId: string,
): Change[] | undefined {
  const pattern = search.id ?? '';
  if (keyspace.entries.some((other) => other !== entry && startsAlike(pattern, other.id))) return undefined;
  const { head } = sharedEnds(pattern.replaceAll('*', '\0'), entry.id);
  const own = changes.filter(({ end }) => end <= head);
  const changed = own.reduceRight(
    (text, change) => text.slice(0, change.start) + change.text + text.slice(change.end),
    pattern,
  );
  return startsAlike(changed, newId) ? own : undefined;
}

/** The edits in each literal of a use. Nothing when some changed text is not written in any. */
function editsOf(
  literals: KeyLiteral[],
  changes: Change[],
  isFree: (literal: KeyLiteral) => boolean,
): Map<KeyLiteral, KeyEdit[]> | undefined {
  const edits = new Map(literals.map((literal) => [literal, [] as KeyEdit[]]));
  const endOf = ({ at, start, end }: KeyLiteral): number => at + end - start;
  for (const { start, end, text } of changes) {
    const touching = literals.filter((literal) => literal.at <= end && endOf(literal) >= start);
    // New text between two literals may go into either.
    const either = touching.findLast(isFree) ?? touching[0];
    const covering =
      start === end ? [either ?? []].flat() : touching.filter((each) => each.at < end && endOf(each) > start);
    let covered = 0;
    for (const literal of covering) {
      const [from, to] = [Math.max(start, literal.at), Math.min(end, endOf(literal))];
      const shift = literal.start - literal.at;
      edits
        .get(literal)
        ?.push({ file: literal.file, start: from + shift, end: to + shift, text: literal === covering[0] ? text : '' });
      covered += to - from;
    }
    if (covering.length === 0 || covered !== end - start) return undefined;
  }
  return edits;
}
