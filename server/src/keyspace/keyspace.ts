import { type DataType, does, type KeyAccess } from '../commands/table';
import { addTo } from '../syntax/nodes';
import type { FilePlace } from '../syntax/span';
import { type Fill, lastingFills } from './copies';
import { ANY_TEXT, GlobSet, headOf, mayOverlap } from './globs';
import type { KeyLiteral, KeyUse } from './key-use';
import { type Lifetime, lifetimeOf } from './lifetime';
import { outermost } from './outermost';
import { byRedis, compareRedis, mayBeSameRedis, mayShareDatabase, type Redis } from './redis';
import { WriteIndex } from './write-index';

/** All that is known of the keys with one fixed text, on one Redis. */
export interface KeyEntry {
  id: string;
  shape: string;
  /** What stands before the shape in Redis, with its unknown parts named. Nothing when it cannot be seen. */
  prefix: string | undefined;
  /** The folder of the package that uses it, or when several do, of the one that makes their client. */
  service: string;
  /** The library that writes it on the application's behalf. */
  library: string | undefined;
  type: Exclude<DataType, 'none'> | null;
  readonly expiry: Lifetime;
  ttlSeconds: number[];
  /** By file and position. */
  uses: KeyUse[];
}

/** A use, with the keys that it may be of. */
interface Reach {
  glob: string;
  use: KeyUse;
}

/** The keys of one workspace, worked out from the facts of its files. */
export class Keyspace {
  /** By shape. */
  readonly entries: KeyEntry[];
  /** Every use: those of the entries, and the two kinds below. */
  readonly uses: KeyUse[];
  /** The uses whose key has no fixed text. */
  readonly unknown: KeyUse[];
  readonly searches: KeyUse[];
  /** The application's own that may create a key. */
  readonly writes: KeyUse[];
  /** Those that keep a copy of a database's record for long. */
  readonly fills: Fill[];
  private readonly ofLibraries: KeyUse[];
  private readonly byId = new Map<string, KeyEntry[]>();
  private readonly byUse = new Map<KeyUse, KeyEntry>();
  private readonly byFile = new Map<string, KeyUse[]>();
  private readonly everyByFile = new Map<string, KeyUse[]>();
  private readonly searchesByHome = new Map<string, KeyUse[]>();
  private byPlace: Map<string, KeyUse[]> | undefined;
  private reaching: Reach[] | undefined;
  private reachingSet: GlobSet<Reach> | undefined;
  private indexedWrites: WriteIndex | undefined;

  constructor(uses: KeyUse[]) {
    for (const use of uses) addTo(this.everyByFile, use.file, use);
    const all = outermost(uses).sort(compareUses);
    const groups = new Map<string | undefined, KeyUse[]>();
    for (const use of all) {
      addTo(this.byFile, use.file, use);
      if (!use.isSearch) addTo(groups, use.id, use);
    }
    this.unknown = groups.get(undefined) ?? [];
    this.searches = all.filter(({ isSearch }) => isSearch);
    for (const search of this.searches) addTo(this.searchesByHome, search.nesting.home, search);
    this.writes = all.filter(({ creates, library }) => creates && !library);
    this.fills = lastingFills(uses).sort(compareUses);
    this.ofLibraries = all.filter(({ library }) => library);
    this.entries = this.withLiteralsJoined(groups).flatMap(([id, group]) =>
      byRedis(group).map((own) => this.newEntry(id, own)),
    );
    this.entries.sort((a, b) => compareText(a.shape, b.shape) || compareText(a.service, b.service));
    this.uses = [...this.entries.flatMap((entry) => entry.uses), ...this.unknown, ...this.searches];
    for (const entry of this.entries) {
      for (const id of new Set([entry.id, ...entry.uses.map((use) => use.id ?? '')])) addTo(this.byId, id, entry);
      for (const use of entry.uses) this.byUse.set(use, entry);
    }
  }

  get writeIndex(): WriteIndex {
    return (this.indexedWrites ??= new WriteIndex([...this.writes, ...this.ofLibraries]));
  }

  /** The key that a use, or a key of this fixed text on this Redis, is. */
  entryOf(use: KeyUse | { id: string | undefined; redis: Redis }): KeyEntry | undefined {
    const isSame = ({ redis }: KeyUse): boolean => compareRedis(redis, use.redis) === 'same';
    return this.byUse.get(use as KeyUse) ?? this.entriesWith(use.id).find(({ uses }) => uses.some(isSame));
  }

  /** On whichever Redis. */
  entriesWith(id: string | undefined): KeyEntry[] {
    return id === undefined ? [] : (this.byId.get(id) ?? []);
  }

  /** The other keys of this fixed text whose Redis may be this one's. */
  lookAlikesOf(entry: KeyEntry): KeyEntry[] {
    const mayBeSame = (use: KeyUse): boolean => entry.uses.some((own) => mayBeSameRedis(own, use));
    return this.entriesWith(entry.id).filter((other) => other !== entry && other.uses.some(mayBeSame));
  }

  usesIn(file: string): KeyUse[] {
    return this.byFile.get(file) ?? [];
  }

  /** The uses that stand at a place, or that go through it on the way to their command. */
  usesThrough(place: FilePlace): KeyUse[] {
    const idOf = ({ file, line, column }: FilePlace): string => `${line} ${column} ${file}`;
    if (!this.byPlace) {
      this.byPlace = new Map();
      for (const use of this.uses) for (const id of new Set([use, ...use.via].map(idOf))) addTo(this.byPlace, id, use);
    }
    return this.byPlace.get(idOf(place)) ?? [];
  }

  /** With those that stand at their callers, or inside their wrappers. */
  everyUseIn(file: string): KeyUse[] {
    return this.everyByFile.get(file) ?? [];
  }

  /** The literals in a file that keys are made from, wherever those keys are used. */
  literalsIn(file: string): { literal: KeyLiteral; entry: KeyEntry }[] {
    return this.entries.flatMap((entry) =>
      entry.uses.flatMap(({ literals }) =>
        literals.filter((each) => each.file === file).map((literal) => ({ literal, entry })),
      ),
    );
  }

  /** The KEYS and the SCANs whose pattern spells the start of a key, and finds it. */
  searchesFor({ id, uses }: KeyEntry): KeyUse[] {
    const finds = (search: KeyUse): boolean =>
      uses.some((use) => mayBeSameRedis(use, search) && mayOverlap(use.glob, search.glob));
    return this.searches.filter((search) => search.id?.[0] === id[0] && finds(search));
  }

  /** False only when nothing can read a key: by its shape, a wider one, a search, or a key that cannot be told. */
  isRead(entry: KeyEntry): boolean {
    const fits = ({ id, type }: KeyUse): boolean => id !== undefined || type === 'none' || type === entry.type;
    return entry.uses.some(isReading) || this.usesAround(entry.uses).some((use) => isReading(use) && fits(use));
  }

  /** Whether some code is seen to read a key, by its shape or by one that fits it. */
  hasReader({ uses }: KeyEntry): boolean {
    const isSeenToRead = (use: KeyUse): boolean => use.id !== undefined && isReading(use);
    return uses.some(isSeenToRead) || this.usesAround(uses).some(isSeenToRead);
  }

  /** The other uses that may be of the same keys as some. */
  private usesAround(uses: KeyUse[]): KeyUse[] {
    const reaching = (this.reaching ??= this.reachingUses());
    this.reachingSet ??= new GlobSet(reaching);
    const own = new Set(uses);
    const near = [...new Set(uses.map(({ glob }) => glob))].flatMap(
      (glob) => this.reachingSet?.overlapping(glob) ?? [],
    );
    const unseen = new Set(uses.flatMap(({ prefix, glob }) => (prefix === undefined ? glob : [])));
    for (const glob of unseen) near.push(...reachingUnderPrefix(reaching, glob));
    // `user:count`, with a writer of its own, is no case of `user:<id>`.
    const isOtherKind = (use: KeyUse): boolean =>
      use.id?.includes('\0') === false &&
      !uses.some(({ id, glob }) => id === use.id || glob === use.glob) &&
      this.byUse.get(use)?.uses.some(({ creates }) => creates) === true;
    return near.flatMap(({ use }) =>
      !own.has(use) && !isOtherKind(use) && uses.some((each) => mayShareDatabase(each, use)) ? use : [],
    );
  }

  /** Whether a use is of the keys that a search beside it finds. */
  private readonly isSweep = ({ id, nesting }: KeyUse): boolean =>
    id === undefined && this.searchesByHome.has(nesting.home);

  /** Each use, with the keys that it may be of. A wrapper that nothing calls is of none, and a sweep of those that it finds. */
  private reachingUses(): Reach[] {
    const called = new Set([...this.everyByFile.values()].flat().map(({ nesting }) => nesting.callee));
    return [...this.byFile.values()].flat().flatMap((use) => {
      if (use.id !== undefined) return { glob: use.glob, use };
      if (use.nesting.isOpen && !called.has(use.nesting.home)) return [];
      return (this.searchesByHome.get(use.nesting.home) ?? [use]).map(({ glob }) => ({ glob, use }));
    });
  }

  /** A literal that nothing writes, such as `user:1`, is a case of the one written shape that it fits. */
  private withLiteralsJoined(groups: Map<string | undefined, KeyUse[]>): [string, KeyUse[]][] {
    const joined = new Map<string, KeyUse[]>();
    for (const [id, uses] of groups) {
      if (id === undefined) continue;
      const isLiteral = !id.includes('\0') && !uses.some(({ creates }) => creates);
      const fits = (write: KeyUse): boolean =>
        !write.glob.includes(ANY_TEXT) &&
        !write.isFromLibrary &&
        uses.every((use) => mayBeSameRedis(use, write) && (use.type === 'none' || use.type === write.type));
      const writes = isLiteral && uses[0] ? this.writeIndex.overlapping(uses[0]).filter(fits) : [];
      const [home = id, ...others] = new Set(writes.map((write) => write.id));
      for (const use of uses) addTo(joined, others.length === 0 ? home : id, use);
    }
    return Array.from(joined, ([id, uses]) => [id, uses.sort(compareUses)]);
  }

  private newEntry(id: string, uses: KeyUse[]): KeyEntry {
    const writes = uses.filter(({ creates }) => creates);
    const telling = writes.length > 0 ? writes : uses;
    const typed = [writes, uses]
      .map((some) => some.filter(({ type }) => type !== 'none'))
      .find(({ length }) => length > 0);
    // The first in the alphabet, so that moving code about leaves each name as it is.
    const first = (names: (string | undefined)[]): string | undefined =>
      names.flatMap((name) => name ?? []).sort(compareText)[0];
    const packages = new Set(uses.map((use) => use.package));
    let expiry: Lifetime | undefined;
    const lifetime = (): Lifetime => (expiry ??= lifetimeOf(uses, () => this.usesAround(uses), this.isSweep));
    return {
      id,
      shape: first(telling.map(({ shape }) => shape)) ?? '',
      prefix: first(telling.map(({ prefix }) => prefix)) ?? first(uses.map(({ prefix }) => prefix)),
      service: first(packages.size === 1 ? [...packages] : telling.map(({ redis }) => redis.package)) ?? '',
      library: first(uses.map(({ library }) => library)),
      type: typed ? (commonest(typed.map(({ type }) => type)) as KeyEntry['type']) : null,
      get expiry() {
        return lifetime();
      },
      ttlSeconds: [...new Set(uses.flatMap(({ ttlSeconds }) => ttlSeconds ?? []))].sort((a, b) => a - b),
      uses,
    };
  }
}

/** The uses that spell a key as Redis stores it, and may mean one whose prefix is out of sight. */
function reachingUnderPrefix(reaching: Reach[], glob: string): Reach[] {
  const [word = ''] = headOf(glob).split(':');
  return reaching.filter((other) => {
    const isSweepByOtherClient = other.glob !== other.use.glob && other.use.prefix !== undefined;
    const isSpelt = word !== '' && other.glob.includes(word, 1);
    return (isSweepByOtherClient || isSpelt) && mayOverlap(ANY_TEXT + glob, other.glob);
  });
}

function compareUses(a: KeyUse, b: KeyUse): number {
  return compareText(a.file, b.file) || a.name.start - b.name.start;
}

function isReading({ access, command, isReplyRead, library }: KeyUse): boolean {
  return (
    access === 'read' || library !== undefined || isReplyRead || does(command, 'take', 'move', 'increment', 'script')
  );
}

/** Of several, the first in the alphabet, so that the order of the values plays no part. */
export function commonest<T extends string>(values: T[]): T | undefined {
  return allCommonest(values)[0];
}

/** More than one in a tie. */
export function allCommonest<T extends string>(values: T[]): T[] {
  const counts = new Map<T, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  const most = Math.max(...counts.values());
  return [...counts.keys()].filter((value) => counts.get(value) === most).sort(compareText);
}

/** By code unit, so that the order is the same on every machine. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

export function countUses({ uses }: Pick<KeyEntry, 'uses'>): Record<KeyAccess, number> {
  const counts = { write: 0, read: 0, expire: 0, delete: 0 };
  for (const { access } of uses) counts[access]++;
  return counts;
}

/** A key as Redis stores it. */
export function storedShape({ prefix = '', shape }: Pick<KeyEntry, 'prefix' | 'shape'>): string {
  return prefix + shape;
}
