import type { Settings } from '../settings/settings';
import type { KeyUse } from '../keyspace/key-use';
import { contextOf } from '../model/context';
import type { FileModel } from '../model/file-model';
import { keyUsesIn } from '../patterns/keys/key-uses';
import { isSoundCall } from '../syntax/half-typed';
import type { FilePlace } from '../syntax/span';
import type { LocalEdit } from '../syntax/text-edit';

const POSITIONS = new Set(['line', 'column', 'start', 'end']);

/** What one file adds to the knowledge of its workspace. Plain data. */
export interface Facts {
  text: string;
  uses: KeyUse[];
  commands: string[];
}

export function factsIn({ usage, operations, sentLater, dependsOnCaller }: FileModel, settings: Settings): Facts {
  const sound = [...operations, ...sentLater].filter(({ node }) => isSoundCall(node));
  const uses = keyUsesIn(contextOf({ file: usage.file, settings, usage }, sound), dependsOnCaller);
  return { text: usage.file.text, uses, commands: [...new Set(operations.map(({ command }) => command))] };
}

/** Whether two lists of uses say the same, wherever they stand. */
export function areSameUses(a: KeyUse[], b: KeyUse[]): boolean {
  const essence = (uses: KeyUse[]): string =>
    JSON.stringify(uses, (key, value: unknown) => (POSITIONS.has(key) ? 0 : value));
  return a === b || (a.length === b.length && essence(a) === essence(b));
}

/** The facts of one file, with their places in another following an edit there. */
export function movedFacts(facts: Facts, edited: string, { moved, before, after }: LocalEdit): Facts {
  const movedPlace = (place: FilePlace): FilePlace =>
    place.file === edited
      ? { file: edited, ...after.placeOf(moved(before.startOf(place.line) + place.column - 1)) }
      : place;
  const uses = facts.uses.map((use) => ({
    ...use,
    via: use.via.map(movedPlace),
    literals: use.literals.map((each) =>
      each.file === edited ? { ...each, start: moved(each.start), end: moved(each.end) } : each,
    ),
  }));
  return { ...facts, uses };
}
