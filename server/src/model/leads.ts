import type { Outside } from '../resolve/meaning';

/**
 * How far a value is from Redis: 0 for a client, 1 for a wrapper or what holds a client, 2 for what holds one of
 * those, and so on.
 */
export type Distance = number;

/** What the rest of the workspace tells the analysis of one file about where to look. None of it is proof. */
export interface Leads extends Outside {
  /** The exports behind an import that lead to Redis. */
  exportsBehind(specifier: string): ReadonlyMap<string, Distance> | undefined;
  /** The files in which a member of this name leads to Redis. */
  member(name: string): ReadonlyMap<string, Distance> | undefined;
  /** Whether there is any such file, which changes less often. */
  isMember(name: string): boolean;
  /** Whether so few files call a method of this name that each can be read. */
  isRare(name: string): boolean;
  /** What is handed to this file's functions. */
  handings(): Handing[];
  share<T>(subject: object, question: string, work: (leads: Leads) => T): T;
  /** Like `share`, for an object that works its answers out on demand. There is one for each subject. */
  shareWorker<W, T>(subject: object, make: (leads: Leads) => W, use: (worker: W) => T): T;
}

/** A call that passes something which leads to Redis for a parameter that has no type to say so. */
export interface Handing {
  /** The callee's file and name. */
  file: string;
  callee: string;
  /** The name by which the call goes to it. */
  calledAs: string;
  position: number;
  distance: Distance;
}

/** What one file gives the others as leads. Plain data. */
export interface Offers {
  /** With `default` for `module.exports` too. */
  exports: Map<string, Distance>;
  members: Map<string, Distance>;
  /** The members that it assigns on objects from elsewhere. */
  assigned: Set<string>;
  /** The wrappers whose callers are to be found by name. */
  rare: { name: string; isStatic: boolean }[];
  handings: Handing[];
  /** The interfaces and base classes that its wrappers implement, and as `default` the objects that it puts a client on. */
  othersExports: { file: string; name: string }[];
}

export function noOffers(): Offers {
  return { exports: new Map(), members: new Map(), assigned: new Set(), rare: [], handings: [], othersExports: [] };
}
