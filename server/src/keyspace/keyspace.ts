import { type DataType, does, type KeyAccess } from '../commands/table';
import { addTo } from '../syntax/nodes';
import { GlobSet } from './globs';
import type { KeyLiteral, KeyUse } from './key-use';
import { outermost } from './outermost';
import { WriteIndex } from './write-index';

/** All that is known of the keys with one fixed text. */
export interface KeyEntry {
  id: string;
  shape: string;
  type: Exclude<DataType, 'none'> | null;
  expiry: 'always' | 'sometimes' | 'never' | 'unknown';
  ttlSeconds: number[];
  /** By file and position. */
  uses: KeyUse[];
}

/** The keys of one workspace, worked out from the facts of its files. */
export class Keyspace {
  /** By shape. */
  readonly entries: KeyEntry[];
  /** The uses whose key has no fixed text. */
  readonly unknown: KeyUse[];
  readonly searches: KeyUse[];
  /** Those that may create a key. */
  readonly writes: KeyUse[];
  private readonly byId = new Map<string, KeyEntry>();
  private readonly byFile = new Map<string, KeyUse[]>();
  private readonly everyByFile = new Map<string, KeyUse[]>();
  private reads: GlobSet<KeyUse> | undefined;
  private indexedWrites: WriteIndex | undefined;

  constructor(uses: KeyUse[]) {
    for (const use of uses) addTo(this.everyByFile, use.file, use);
    const all = outermost(uses).sort((a, b) => compareText(a.file, b.file) || a.name.start - b.name.start);
    const groups = new Map<string | undefined, KeyUse[]>();
    for (const use of all) {
      addTo(this.byFile, use.file, use);
      if (!use.isSearch) addTo(groups, use.id, use);
    }
    for (const [id, group] of groups) if (id !== undefined) this.byId.set(id, entryOf(id, group));
    this.entries = [...this.byId.values()].sort((a, b) => compareText(a.shape, b.shape));
    this.unknown = groups.get(undefined) ?? [];
    this.searches = all.filter(({ isSearch }) => isSearch);
    this.writes = all.filter(({ creates }) => creates);
  }

  get writeIndex(): WriteIndex {
    return (this.indexedWrites ??= new WriteIndex(this.writes));
  }

  entry(id: string | undefined): KeyEntry | undefined {
    return id === undefined ? undefined : this.byId.get(id);
  }

  usesIn(file: string): KeyUse[] {
    return this.byFile.get(file) ?? [];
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

  /** Whether anything reads a key: by its shape, by a wider one, or by a search for it. */
  isRead({ uses }: KeyEntry): boolean {
    if (uses.some(isReading)) return true;
    this.reads ??= new GlobSet(
      [...this.byFile.values()].flat().filter((use) => use.id !== undefined && isReading(use)),
    );
    return this.reads.overlapping(uses[0]?.glob ?? '').length > 0;
  }
}

/** A counter's or a claim's reply is its read, and so is what a pop gives. */
function isReading({ access, command }: KeyUse): boolean {
  return access === 'read' || does(command, 'take', 'move', 'increment', 'script') || command === 'SETNX';
}

function entryOf(id: string, uses: KeyUse[]): KeyEntry {
  const writes = uses.filter(({ creates }) => creates);
  const telling = writes.length > 0 ? writes : uses;
  const typed = [writes, uses]
    .map((some) => some.filter(({ type }) => type !== 'none'))
    .find(({ length }) => length > 0);
  return {
    id,
    // The first in the alphabet, so that moving code about leaves the name as it is.
    shape: telling.map(({ shape = '' }) => shape).sort(compareText)[0] ?? '',
    type: typed ? (commonest(typed.map(({ type }) => type)) as KeyEntry['type']) : null,
    expiry: expiryOf(writes, uses),
    ttlSeconds: [...new Set(uses.flatMap(({ ttlSeconds }) => ttlSeconds ?? []))].sort((a, b) => a - b),
    uses,
  };
}

function expiryOf(writes: KeyUse[], uses: KeyUse[]): KeyEntry['expiry'] {
  const has = (expiry: KeyUse['expiry']): boolean => writes.some((write) => write.expiry === expiry);
  const isTimed = has('set') || uses.some(({ command }) => does(command, 'expire'));
  if (!isTimed) return has('none') && !has('unknown') ? 'never' : 'unknown';
  if (has('none') || uses.some(({ command }) => does(command, 'persist'))) return 'sometimes';
  return has('set') && !has('unknown') ? 'always' : 'unknown';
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
