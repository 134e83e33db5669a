import { distance } from 'fastest-levenshtein';
import { addTo } from '../syntax/nodes';
import { ANY_TEXT, GlobSet } from './globs';
import type { KeyUse } from './key-use';
import { byRedis, mayShareDatabase } from './redis';

/** Finds the writes that have to do with a read, without trying each of thousands. */
export class WriteIndex {
  private readonly globs: GlobSet<{ glob: string; write: KeyUse }>;
  /** By their digits and their number of variable parts: `v1` beside `v2` is no slip. */
  private readonly spellings = new Map<string, { letters: string; write: KeyUse }[]>();

  constructor(writes: KeyUse[]) {
    // A cache library may put a prefix of its own before the key.
    this.globs = new GlobSet(
      writes.map((write) => ({ glob: (write.isFromLibrary ? ANY_TEXT : '') + write.glob, write })),
    );
    for (const write of writes) {
      if (write.id !== undefined && !write.library)
        addTo(this.spellings, skeletonOf(write.id), { letters: lettersOf(write.id), write });
    }
  }

  /** The writes that may make the key that is read. */
  overlapping(read: KeyUse): KeyUse[] {
    const isOtherType = ({ id, type }: KeyUse): boolean =>
      id === undefined && type !== read.type && type !== 'none' && read.type !== 'none';
    return this.globs
      .overlapping(read.glob)
      .flatMap(({ write }) => (isOtherType(write) || !mayShareDatabase(read, write) ? [] : write));
  }

  /** A written key that differs only in its separators, its case, a plural or a slip of one letter. */
  nearlyEqual(read: KeyUse): KeyUse | undefined {
    const { id = '', type } = read;
    return readingsOf(id)
      .flatMap((reading) => {
        const own = lettersOf(reading);
        const near = this.spellings.get(skeletonOf(reading))?.find(({ letters, write }) => {
          const fits = (write.type === type || type === 'none') && Math.abs(letters.length - own.length) <= 1;
          const slips = Number(Math.max(own.length, letters.length) > 5);
          const endsAlike = reading === id || write.id?.endsWith(':\0');
          return fits && endsAlike && mayBeMeant(read, write) && distance(letters, own) <= slips;
        });
        return near?.write ?? [];
      })
      .at(0);
  }
}

/** A read may spell out the last segment, which the write leaves variable. */
function readingsOf(id: string): string[] {
  return [...new Set([id, id.replace(/:[^:\0]+$/, ':\0')])];
}

/** Another service's key is no sign of a slip in this one. */
function mayBeMeant(read: KeyUse, write: KeyUse): boolean {
  return byRedis([read, write]).length === 1;
}

function lettersOf(id: string): string {
  return id.toLowerCase().replace(/[^\p{L}\p{N}\0]/gu, '');
}

function skeletonOf(id: string): string {
  return `${id.replace(/\D/g, '')} ${id.split('\0').length}`;
}
