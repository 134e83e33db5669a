import type { ts } from 'ts-morph';
import { messages } from '../messages';
import { placeIn, type Related } from '../syntax/span';

/** A fault at one place. Those with equal causes are mended by one edit, and one with no cause stands alone. */
export interface Caused<Report> {
  report: Report;
  place: ts.Node;
  cause: unknown;
}

/** The first report of each cause, with links to the places of the others. */
export function onePerCause<Report>(faults: Caused<Report>[]): (Report & { related: Related[] })[] {
  const byCause = new Map<unknown, { report: Report; places: Set<ts.Node> }>();
  for (const fault of faults) {
    const { report, place, cause = fault } = fault;
    const group = byCause.get(cause) ?? { report, places: new Set() };
    byCause.set(cause, group);
    group.places.add(place);
  }
  return Array.from(byCause.values(), ({ report, places }) => ({
    ...report,
    related: [...places].slice(1).map(linkTo),
  }));
}

function linkTo(place: ts.Node): Related {
  return { ...placeIn(place.getSourceFile(), place.getStart()), message: messages().evidence.sameCause };
}
