import type { ts } from 'ts-morph';
import type { FunctionNode, Invocation } from '../../syntax/nodes';
import type { Renaming } from './renaming';

/** Steps in a path, beside the names of members: any element, the result of a call, and a key of a Map. */
export const ELEMENT = '*';
export const RESULT = '()';
export const MAP_KEY = '<key>';

/** The calls that were entered, innermost first, so that a result goes back to its own caller. */
export interface Entered {
  call: Invocation;
  fn: ts.Node | undefined;
  outer: Entered | undefined;
}

/** How a value holds the key's text. With an empty path it is that text, or a longer one. */
export interface Held {
  path: string[];
  entered?: Entered;
}

export const inside = (step: string, held: Held): Held => ({ ...held, path: [step, ...held.path] });
export const within = (held: Held): Held => ({ ...held, path: held.path.slice(1) });
export const isIndex = (step: string | undefined): boolean => step === ELEMENT || /^\d+$/.test(step ?? '');

/** What each part of the following of a key needs from the whole. False means that the text is lost from sight. */
export interface Follower {
  readonly renaming: Renaming;
  /** What the text is compared with, or cut from. That is harmless only if it is renamed too. */
  readonly counterparts: ts.Expression[];
  reachesScript: boolean;
  follow(node: ts.Expression, held: Held): true;
  into(target: ts.Node | undefined, held: Held): boolean;
  intoCallback(callback: ts.Expression | undefined, index: number, held: Held): boolean;
  intoParameter(fn: FunctionNode, index: number, held: Held): boolean;
  reply(call: ts.CallExpression, held: Held): boolean;
}
