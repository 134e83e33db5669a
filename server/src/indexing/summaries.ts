import type { Filling, Hole } from '../model/holes';
import type { Slot } from '../syntax/slots';
import type { Filled } from './file-linker';

/** One hole of one function. */
interface Entry {
  hole: Hole;
  fn: Slot;
  /** The function's calls that have it, and the holes of their callees that it comes from. */
  calls: Set<Slot>;
  below: Set<Entry>;
  /** What each caller puts in, and the hole that it makes of the rest. */
  fillings: { gives: Filling['gives']; above?: Entry }[];
}

interface Summary {
  /** The calls that send a command themselves. */
  commands: Set<Slot>;
  holes: Map<string, Entry>;
  callers: Set<Slot>;
}

/** What a workspace's functions leave to their callers, from callees up. It only adds, so order does not matter. */
export class Summaries {
  private readonly byFunction = new Map<Slot, Summary>();

  constructor(
    private readonly work: {
      /** A function has got its first hole, so its calls are to be found. */
      seek(fn: Slot): void;
      /** Asks what a call makes of a hole. */
      fill(call: Slot, callee: Slot, hole: Hole, then: (filled: Filled) => void): void;
    },
  ) {}

  addCommand(fn: Slot, call: Slot, holes: Hole[]): void {
    this.of(fn).commands.add(call);
    for (const hole of holes) this.addHole(fn, call, hole);
  }

  addCaller(fn: Slot, call: Slot): void {
    const { callers, holes } = this.of(fn);
    if (callers.has(call)) return;
    callers.add(call);
    for (const entry of holes.values()) this.passUp(entry, call);
  }

  /**
   * For each function whose callers are shown anything, the calls in it that they are shown. The nearest callers see every
   * command that rests on an input. Those further out see it only when some of them know it better.
   */
  shown(): Map<Slot, Slot[]> {
    const entries = [...this.byFunction.values()].flatMap(({ holes }) => [...holes.values()]);
    const shown = new Set(
      entries.filter(
        ({ hole, fillings }) => hole.kind === 'other' || fillings.some(({ gives }) => gives === 'settles'),
      ),
    );
    for (const entry of alwaysFilled(entries)) shown.add(entry);
    const calls = new Map<Slot, Set<Slot>>();
    for (const { fn, below, calls: own } of shown) {
      for (const entry of below) shown.add(entry);
      const all = calls.get(fn) ?? new Set(this.of(fn).commands);
      for (const call of own) all.add(call);
      calls.set(fn, all);
    }
    return new Map(Array.from(calls, ([fn, all]) => [fn, [...all].sort()]));
  }

  private addHole(fn: Slot, call: Slot, hole: Hole): Entry {
    const { holes, callers } = this.of(fn);
    const key = `${hole.kind} ${hole.inputs.join()}`;
    let entry = holes.get(key);
    if (!entry) {
      if (holes.size === 0) this.work.seek(fn);
      holes.set(key, (entry = { hole, fn, calls: new Set(), below: new Set(), fillings: [] }));
      for (const caller of callers) this.passUp(entry, caller);
    }
    entry.calls.add(call);
    return entry;
  }

  private passUp(entry: Entry, call: Slot): void {
    this.work.fill(call, entry.fn, entry.hole, ({ gives, fn, left }) => {
      const above = fn && left ? this.addHole(fn, call, left) : undefined;
      above?.below.add(entry);
      entry.fillings.push({ gives, above });
    });
  }

  private of(fn: Slot): Summary {
    let summary = this.byFunction.get(fn);
    if (!summary) this.byFunction.set(fn, (summary = { commands: new Set(), holes: new Map(), callers: new Set() }));
    return summary;
  }
}

/** The holes that get fixed text on every way to them. */
function alwaysFilled(entries: Entry[]): Set<Entry> {
  const filled = new Set<Entry>();
  const pending = [...entries];
  for (const entry of pending) {
    const isFilled = entry.fillings.every(({ gives, above }) => gives || (above && filled.has(above)));
    if (filled.has(entry) || entry.fillings.length === 0 || !isFilled) continue;
    filled.add(entry);
    pending.push(...entry.below);
  }
  return filled;
}
