import { addTo } from '../syntax/nodes';
import { fileOfSlot, type Slot } from '../syntax/slots';
import type { FileLinker, Found } from './file-linker';
import { CLIENT, keyOf, type Link } from './link';
import type { Outlines } from './outlines';
import { Summaries } from './summaries';

/** What the linker has found in a whole workspace. Plain data. See `Links`. */
export interface Linked {
  /** The files that have to do with Redis. */
  files: Set<string>;
  labels: Map<string, Set<string>>;
  summaries: Map<Slot, Slot[]>;
  /** The files of the functions with a summary, by the names that those are called under. */
  wrappers: Map<string, string[]>;
}

export interface Workspace {
  outlines: Outlines;
  /** Whether what a file does counts for the others. A test's does not. */
  isServed(file: string): boolean;
  /** Puts a question to a file, or gives the answer that is remembered. Nothing when the file cannot be read. */
  ask<T>(file: string, question: string, answer: (linker: FileLinker) => T): T | undefined;
}

/**
 * Goes outward from the files that name a client, one question to a step, until nothing new is found. It only adds, and
 * there are only so many links, so it needs no limit and the order of work cannot matter. After a change it starts
 * again, on answers that are mostly remembered.
 */
export function* link({ outlines, isServed, ask }: Workspace): Generator<void, Linked> {
  const work: (() => void)[] = [];
  const seen = new Set<string>();
  const [files, labels] = [new Set<string>(), new Map<string, Set<string>>()];
  const factories = new Set<Slot>();
  /** The calls of each function that is sought. */
  const calls = new Map<Slot, { file: string; name: string }[]>();
  const summaries = new Summaries({
    seek,
    fill(call, callee, hole, then) {
      const file = fileOfSlot(call);
      work.push(() => {
        const filled = ask(file, `fill ${call} ${hole.kind} ${hole.inputs.join()}`, (linker) =>
          linker.fill(call, hole),
        );
        if (filled && (isServed(file) || !isServed(fileOfSlot(callee)))) then(filled);
      });
    },
  });

  function seek(fn: Slot): void {
    follow({ kind: 'declaration', slot: fn, sought: { origin: fn } }, fileOfSlot(fn));
  }

  function follow(each: Link, from: string): void {
    const key = keyOf(each);
    if (!isNew(`${isServed(from)} ${key}`)) return;
    for (const file of outlines.reachedBy(each)) {
      // Nothing leads from a test to what is served, and only clients are followed into tests.
      if (
        isServed(file) ? !isServed(from) : outlines.of(file)?.isTest && file !== from && each.sought.origin !== CLIENT
      )
        continue;
      work.push(() =>
        takeIn(
          file,
          each.sought.origin,
          ask(file, key, (linker) => linker.follow(each)),
        ),
      );
    }
  }

  function use(file: string): void {
    if (files.has(file) || !outlines.of(file)) return;
    files.add(file);
    work.push(() =>
      takeIn(
        file,
        CLIENT,
        ask(file, 'start', (linker) => linker.start()),
      ),
    );
  }

  function takeIn(file: string, origin: Slot, found: Found | undefined): void {
    if (!found) return;
    if (found.isUsed) use(file);
    for (const label of found.labels) labels.set(file, (labels.get(file) ?? new Set<string>()).add(label));
    for (const each of found.links) follow(outlines.cheapest(each), file);
    for (const { fn, call, holes } of found.commands) summaries.addCommand(fn, call, holes);
    for (const factory of found.factories) {
      factories.add(factory);
      seek(factory);
    }
    for (const { call, name } of found.calls) {
      addTo(calls, origin, { file, name });
      summaries.addCaller(origin, call);
    }
  }

  function isNew(key: string): boolean {
    return !seen.has(key) && !!seen.add(key);
  }

  let shown = new Map<Slot, Slot[]>();
  for (const file of outlines.starts()) use(file);
  while (work.length > 0) {
    for (const step of work) yield step();
    work.length = 0;
    shown = summaries.shown();
    for (const fn of [...shown.keys(), ...factories]) for (const { file } of calls.get(fn) ?? []) use(file);
  }

  const wrappers = new Map<string, string[]>();
  for (const fn of [...shown.keys()].sort()) {
    for (const name of new Set(calls.get(fn)?.map((call) => call.name))) addTo(wrappers, name, fileOfSlot(fn));
  }
  return { files, labels, summaries: shown, wrappers };
}
