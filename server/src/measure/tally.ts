import { type Figures, TOGETHER_SECONDS } from '../keyspace/measured';

/** Two that touch make the time in which keys lapse together. */
const BUCKET_MS = (TOGETHER_SECONDS * 1000) / 2;
/** Under steady traffic, all the keys with a short TTL lapse soon. That is no burst. */
const MIN_TTL_MS = TOGETHER_SECONDS * 1000 * 10;
const MAX_BUCKETS = 256;

export const NO_TTL = -1;

/** What was learnt of one key. A fact that the server refused is missing. */
export interface Sighting {
  bytes?: number;
  ttlMs?: number;
  /** When the TTL was given. */
  seenAt: number;
  type?: string;
  length?: number;
}

/** The figures of a group of keys, in a fixed amount of memory. */
export class Tally {
  keys = 0;
  withoutTtl: number | null = 0;
  /** The most memory that one key was said to take. */
  heaviest = 0;
  private bytes: number | null = 0;
  private longestString: number | null = null;
  private mostElements: number | null = null;
  private readonly deadlines = new Map<number, number>();

  add({ bytes, ttlMs, seenAt, type, length }: Sighting): void {
    this.keys++;
    this.bytes = bytes === undefined || this.bytes === null ? null : this.bytes + bytes;
    if (ttlMs === undefined) this.withoutTtl = null;
    else if (ttlMs === NO_TTL && this.withoutTtl !== null) this.withoutTtl++;
    else if (ttlMs >= MIN_TTL_MS) this.addDeadline(Math.floor((seenAt + ttlMs) / BUCKET_MS));
    if (length === undefined) return;
    if (type === 'string') this.longestString = Math.max(length, this.longestString ?? 0);
    else this.mostElements = Math.max(length, this.mostElements ?? 0);
  }

  /** For a key that was caught between its write and its EXPIRE. */
  gotTtl(): void {
    if (this.withoutTtl) this.withoutTtl--;
  }

  figures(): Figures {
    const { keys, bytes, longestString, mostElements, withoutTtl, deadlines } = this;
    const windows = Array.from(deadlines, ([bucket, count]) => count + (deadlines.get(bucket + 1) ?? 0));
    const expiringTogether = withoutTtl === null ? null : Math.max(0, ...windows);
    return { keys, bytes, longestString, mostElements, withoutTtl, expiringTogether };
  }

  /** Misra and Gries's count of frequent items: never too high, and too low by at most one in `MAX_BUCKETS` of all keys. */
  private addDeadline(bucket: number): void {
    const { deadlines } = this;
    if (deadlines.has(bucket) || deadlines.size < MAX_BUCKETS) {
      deadlines.set(bucket, (deadlines.get(bucket) ?? 0) + 1);
      return;
    }
    for (const [other, count] of deadlines) {
      if (count > 1) deadlines.set(other, count - 1);
      else deadlines.delete(other);
    }
  }
}
