import type { Settings } from '../settings/settings';
import type { KeyUse } from '../keyspace/key-use';
import { contextOf } from '../model/context';
import type { FileModel } from '../model/file-model';
import { keyUsesIn } from '../patterns/keys/key-uses';
import { libraryUsesIn } from '../patterns/keys/library-uses';
import { isSoundCall } from '../syntax/half-typed';
import type { FilePlace, Span } from '../syntax/span';
import { type Shift, shiftBetween } from '../syntax/text-edit';

const POSITION = /"(?:line|column|start|end)":\d+/g;

/** What one file adds to the knowledge of its workspace. Plain data. */
export interface Facts {
  file: string;
  text: string;
  uses: KeyUse[];
  commands: string[];
}

export function factsIn({ usage, operations, sentLater, dependsOnCaller }: FileModel, settings: Settings): Facts {
  const sound = [...operations, ...sentLater].filter(({ node }) => isSoundCall(node));
  const uses = keyUsesIn(contextOf({ file: usage.file, settings, usage }, sound), dependsOnCaller);
  return {
    file: usage.file.fileName,
    text: usage.file.text,
    uses: [...uses, ...libraryUsesIn(usage)],
    commands: [...new Set(operations.map(({ command }) => command))],
  };
}

/** Whether two lists of uses say the same, wherever they stand. */
export function areSameUses(a: KeyUse[], b: KeyUse[]): boolean {
  const essence = (uses: KeyUse[]): string => JSON.stringify(uses).replace(POSITION, '');
  return a === b || (a.length === b.length && essence(a) === essence(b));
}

/** A file's facts, with their places in the `edited` file following an edit there. */
export function movedFacts(facts: Facts, edited: string, { moved, before, after }: Shift): Facts {
  const place = <T extends FilePlace>(old: T): T =>
    old.file === edited ? { ...old, ...after.placeOf(moved(before.startOf(old.line) + old.column - 1)) } : old;
  // What is typed right after a stretch is no part of it.
  const span = <T extends Span>(old: T, file: string): T =>
    file === edited
      ? { ...old, start: moved(old.start), end: Math.max(moved(old.end - 1) + 1, moved(old.start)) }
      : old;
  const uses = facts.uses.map((use) => ({
    ...place(use),
    name: span(use.name, use.file),
    span: span(use.span, use.file),
    via: use.via.map(place),
    literals: use.literals.map((literal) => span(literal, literal.file)),
  }));
  return { ...facts, uses, text: facts.file === edited ? after.text : facts.text };
}

/** What can be kept of a file's facts for a new text of it, until that is analysed: the uses that the edit did not touch. */
export function factsKeptFor(facts: Facts, text: string): Facts {
  const shift = shiftBetween(facts.text, text);
  const { start, end } = shift.changed;
  const uses = facts.uses.filter(
    ({ name, span }) => Math.max(name.end, span.end) < start || end < Math.min(name.start, span.start),
  );
  return movedFacts({ ...facts, uses }, facts.file, shift);
}
