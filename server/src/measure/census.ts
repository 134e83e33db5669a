import { compareText } from '../keyspace/keyspace';
import type { Figures, MeasuredShape } from '../keyspace/measured';
import { masker } from './mask';
import { isLooseMatch, Matcher, type Pattern } from './matcher';
import type { Shape } from './shapes';
import { type Sighting, Tally } from './tally';

const MAX_GROUPS = 200;
const OTHER_KEYS = '*';

export type UnmatchedGroup = { pattern: string } & Pick<Figures, 'keys' | 'bytes' | 'withoutTtl'>;

interface ShapeTallies {
  all: Tally;
  /** Without the keys that may be other code's. */
  certain: Tally;
  /** Whether a key fitted it and another shape equally. */
  isContested: boolean;
}

/** Where one key counts. */
export interface Home {
  all: Tally;
  /** Only for a key that fits a shape closely. */
  certain?: Tally;
  pattern?: Pattern;
}

/** Sorts keys into the code's shapes and into masked groups. It keeps no name. */
export class Census {
  keyCount = 0;
  readonly ambiguous = new Tally();
  private readonly matcher: Matcher;
  private readonly mask: (name: string) => string;
  private readonly byPattern: Map<Pattern, ShapeTallies>;
  private readonly groups = new Map([[OTHER_KEYS, new Tally()]]);

  constructor(
    shapes: Shape[],
    private readonly options: { prefix?: string; words?: string[] } = {},
  ) {
    this.matcher = new Matcher(shapes, options.prefix);
    this.mask = masker(shapes, options.words ?? []);
    this.byPattern = new Map(
      this.matcher.patterns.map((pattern) => [pattern, { all: new Tally(), certain: new Tally(), isContested: false }]),
    );
  }

  homeOf(key: Buffer): Home {
    const name = key.toString('latin1');
    const patterns = this.matcher.match(name);
    const [pattern] = patterns;
    if (!pattern) return { all: this.groupOf(this.mask(name)) };
    if (patterns.length > 1) {
      for (const each of patterns) this.talliesOf(each).isContested = true;
      return { all: this.ambiguous };
    }
    const { all, certain } = this.talliesOf(pattern);
    return { all, certain: isLooseMatch(pattern, name) ? undefined : certain, pattern };
  }

  /** Gives the tallies that the key went into. */
  add({ all, certain, pattern }: Home, sighting: Sighting): Tally[] {
    const isOtherType = sighting.type !== undefined && sighting.type !== (pattern?.type ?? sighting.type);
    const tallies = certain && !isOtherType ? [all, certain] : [all];
    for (const tally of tallies) tally.add(sighting);
    this.keyCount++;
    return tallies;
  }

  /** A shape is listed with no keys only when that has been shown. */
  shapes(isComplete: boolean): MeasuredShape[] {
    const rows = [...this.byPattern].flatMap(([pattern, { all, certain, isContested }]): MeasuredShape[] => {
      if (all.keys === 0 && (!isComplete || isContested || this.lacksPrefix(pattern))) return [];
      const { shape, prefix } = pattern.shape;
      return [{ shape, prefix, ...all.figures(), ...(certain.keys < all.keys && { certain: certain.figures() }) }];
    });
    return rows.sort((a, b) => compareText(a.shape, b.shape) || compareText(a.prefix ?? '', b.prefix ?? ''));
  }

  unmatched(): UnmatchedGroup[] {
    const rows = Array.from(this.groups, ([pattern, tally]) => {
      const { keys, bytes, withoutTtl } = tally.figures();
      return { pattern, keys, bytes, withoutTtl };
    });
    return rows.filter(({ keys }) => keys > 0).sort((a, b) => compareText(a.pattern, b.pattern));
  }

  get mayNeedPrefix(): boolean {
    return [...this.byPattern].some(([pattern, { all }]) => all.keys === 0 && this.lacksPrefix(pattern));
  }

  private lacksPrefix({ shape }: Pattern): boolean {
    return shape.prefix === null && this.options.prefix === undefined;
  }

  private talliesOf(pattern: Pattern): ShapeTallies {
    return this.byPattern.get(pattern) as ShapeTallies;
  }

  private groupOf(masked: string): Tally {
    if (!this.groups.has(masked) && this.groups.size < MAX_GROUPS) this.groups.set(masked, new Tally());
    return (this.groups.get(masked) ?? this.groups.get(OTHER_KEYS)) as Tally;
  }
}
