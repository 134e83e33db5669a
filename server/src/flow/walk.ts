/**
 * Goes to every place that a value reaches, or comes from, nearest first. It stops at a place that it has been to,
 * and at nothing else. The steps are the asker's own, or those of `stepForward` and `stepBack`.
 */
export class Walk<Place> {
  private readonly seen = new Set<unknown>();
  private readonly places: Place[] = [];

  constructor(private readonly idOf: (place: Place) => unknown = (place) => place) {}

  /** Notes a place that the asker looks at itself. False when the walk has been there. */
  isNew(place: Place): boolean {
    return this.seen.size < this.seen.add(this.idOf(place)).size;
  }

  reach(places: readonly Place[]): void {
    for (const place of places) if (this.isNew(place)) this.places.push(place);
  }

  /** Visits what has been reached, and what the visits reach. */
  each(visit: (place: Place) => void): void {
    for (const place of this.places) visit(place);
  }

  /** Like `each`, up to the first place that stops the walk. Nothing means that the walk is complete. */
  until(stops: (place: Place, count: number) => boolean): Place | undefined {
    for (const [count, place] of this.places.entries()) if (stops(place, count)) return place;
    return undefined;
  }
}

type Ids = Map<unknown, Ids>;

/** For a place that is more than a node: the same parts give the same id. */
export function createIds(): (...parts: unknown[]) => unknown {
  const root: Ids = new Map();
  return (...parts) =>
    parts.reduce<Ids>((ids, part) => {
      const next = ids.get(part) ?? new Map<unknown, Ids>();
      ids.set(part, next);
      return next;
    }, root);
}
