import { setTimeout as sleep } from 'node:timers/promises';
import type { Census, Home } from './census';
import {
  type Connection,
  Failure,
  LENGTH_COMMANDS,
  listOf,
  refusalOf,
  type Reply,
  type Request,
  textOf,
} from './connection';
import { Pace } from './pace';
import { NO_TTL, type Sighting, type Tally } from './tally';

const GONE = -2;
/** From this length on, MEMORY USAGE's five samples can be far out. */
const MANY_ELEMENTS = 500;
/** So many of a shape's keys with no TTL are asked again, after a time in which an EXPIRE on its way would arrive. */
const HANDFUL = 20;
const EXPIRE_DELAY_MS = 250;

export interface ScanOptions {
  rate?: number;
  /** A key that takes less memory than this cannot be a big one. */
  bigBytes: number;
  mayTouchAll?: boolean;
  signal: AbortSignal;
  onProgress?(): void;
}

/** What kept the scans from knowing everything. */
export interface Gaps {
  refused: Set<string>;
  movedKeys: number;
  hasLeftLengths: boolean;
}

interface Seen extends Sighting {
  key: Buffer;
  home: Home;
}

/** One pass over the keys of one node, with one batch in flight. */
export class ShardScan {
  /** The commands that this node has answered, or refused whatever the key. */
  private readonly isAllowed = new Map<string, boolean>();
  private readonly suspects = new Map<Tally, { key: Buffer; tallies: Tally[] }[]>();
  private leavesNoTrace = false;
  private givesSizes = false;

  constructor(
    private readonly connection: Connection,
    private readonly census: Census,
    private readonly gaps: Gaps,
    private readonly options: ScanOptions,
  ) {}

  /** Returns whether it came to the end. */
  async run(): Promise<boolean> {
    const { connection } = this;
    const { rate, signal, onProgress } = this.options;
    const pace = new Pace(rate, signal);
    this.leavesNoTrace = textOf((await connection.send([['CLIENT', 'NO-TOUCH', 'ON']]))[0]) === 'OK';
    let cursor = '0';
    do {
      const start = performance.now();
      const [next, page] = listOf((await connection.send([['SCAN', cursor, 'COUNT', String(pace.pageSize)]]))[0]);
      cursor = textOf(next);
      if (!/^\d+$/.test(cursor)) throw new Failure('scan');
      const keys = listOf(page).filter((key) => Buffer.isBuffer(key));
      await this.measure(keys);
      onProgress?.();
      await pace.rest(keys.length, performance.now() - start);
    } while (cursor !== '0' && !signal.aborted);
    await this.askSuspectsAgain();
    return cursor === '0';
  }

  private async measure(keys: Buffer[]): Promise<void> {
    const replies = await this.ask('MEMORY USAGE', keys, (key) => ['MEMORY', 'USAGE', key]);
    const ttls = await this.ask('PTTL', keys, (key) => ['PTTL', key]);
    // No size means that a key has gone, unless the service never gives one.
    this.givesSizes ||= replies.some((reply) => typeof reply === 'number');
    const sizes = this.givesSizes ? replies : replies.map((reply) => reply ?? undefined);
    const seenAt = Date.now();
    const seen: Seen[] = [];
    for (const [index, key] of keys.entries()) {
      const [size, ttl] = [sizes[index], ttls[index]];
      if (refusalOf(size) === 'moved' || refusalOf(ttl) === 'moved') this.gaps.movedKeys++;
      else if (ttl !== GONE && size !== null)
        seen.push({ key, home: this.census.homeOf(key), bytes: numberOf(size), ttlMs: numberOf(ttl), seenAt });
    }
    const heavy = new Set(seen.filter((each) => this.needsLength(each)));
    await this.addTypes(seen.filter((each) => heavy.has(each) || mayAccuseWrongly(each)));
    await this.addLengths([...heavy]);
    for (const each of seen) {
      const tallies = this.census.add(each.home, each);
      if (each.ttlMs === NO_TTL && each.home.pattern) this.suspect(each, tallies);
    }
  }

  /** Asking for a length counts as a use of the key, so it is done only where the answer can matter. */
  private needsLength({ home, bytes }: Seen): boolean {
    if (!home.pattern) return false;
    if (bytes === undefined) {
      const mayAsk = this.leavesNoTrace || this.options.mayTouchAll === true;
      this.gaps.hasLeftLengths ||= !mayAsk;
      return mayAsk;
    }
    const tally = home.certain ?? home.all;
    const isHeaviest = bytes > tally.heaviest;
    if (isHeaviest) tally.heaviest = bytes;
    return isHeaviest || bytes >= this.options.bigBytes;
  }

  private async addTypes(seen: Seen[]): Promise<void> {
    const types = await this.ask('TYPE', seen, ({ key }) => ['TYPE', key]);
    for (const [index, each] of seen.entries()) each.type = textOf(types[index]).replace(/^none$/, '') || undefined;
  }

  private async addLengths(seen: Seen[]): Promise<void> {
    for (const [type, command] of Object.entries(LENGTH_COMMANDS)) {
      const ofType = seen.filter((each) => each.type === type);
      const lengths = await this.ask(command, ofType, ({ key }) => [command, key]);
      for (const [index, each] of ofType.entries()) each.length = numberOf(lengths[index]);
    }
    const long = seen.filter(({ type, length = 0, bytes }) => type !== 'string' && length >= MANY_ELEMENTS && bytes);
    const sizes = await this.ask('MEMORY USAGE', long, ({ key }) => ['MEMORY', 'USAGE', key, 'SAMPLES', '1000']);
    for (const [index, each] of long.entries()) each.bytes = numberOf(sizes[index]) ?? each.bytes;
  }

  private suspect({ key, home }: Seen, tallies: Tally[]): void {
    const known = this.suspects.get(home.all) ?? [];
    // A copy, since the name is a view of a whole reply.
    if (known.length < HANDFUL) this.suspects.set(home.all, [...known, { key: Buffer.from(key), tallies }]);
  }

  private async askSuspectsAgain(): Promise<void> {
    if (this.suspects.size > 0) await sleep(EXPIRE_DELAY_MS);
    for (const suspects of this.suspects.values()) {
      const ttls = await this.ask('PTTL', suspects, ({ key }) => ['PTTL', key]);
      for (const [index, { tallies }] of suspects.entries())
        if ((numberOf(ttls[index]) ?? NO_TTL) !== NO_TTL) for (const tally of tallies) tally.gotTtl();
    }
  }

  /** One reply for each item, or none. A command is tried on one key first, so that a refusal fills no log. */
  private async ask<T>(command: string, items: T[], requestOf: (item: T) => Request): Promise<Reply[]> {
    if (items.length === 0 || this.isAllowed.get(command) === false) return [];
    const isTrial = !this.isAllowed.has(command);
    const replies = await this.connection.send((isTrial ? items.slice(0, 1) : items).map(requestOf));
    const refusals = new Set(replies.map(refusalOf));
    const isRefused = refusals.has('permission') || refusals.has('other');
    if (isRefused || refusals.has('key')) this.gaps.refused.add(command);
    if (!isTrial) return replies;
    this.isAllowed.set(command, !isRefused);
    return [...replies, ...(await this.ask(command, items.slice(1), requestOf))];
  }
}

/** Until a shape has a handful of its own with no TTL, such a key's type shows whether it is other code's. */
function mayAccuseWrongly({ ttlMs, home: { pattern, certain } }: Seen): boolean {
  return ttlMs === NO_TTL && !!pattern?.type && !!certain && (certain.withoutTtl ?? HANDFUL) < HANDFUL;
}

function numberOf(reply: Reply | undefined): number | undefined {
  return typeof reply === 'number' ? reply : undefined;
}
