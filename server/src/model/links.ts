import { ts } from 'ts-morph';
import type { Outside } from '../resolve/resolved';
import { accessedName, calledName, isAccess, isInvocation, unwrap } from '../syntax/nodes';
import type { Slot } from '../syntax/slots';

/** What the linker has found in a workspace. It says where to look, and what is found there is still proved. */
export interface Links {
  outside: Outside | undefined;
  /** The expressions of a file that may lead to Redis, each by its `labelOf`. */
  labelsIn(file: string): string[];
  /** The calls in a function whose commands its callers are shown. None unless a caller has a say in them. */
  summaryOf(fn: Slot): Slot[];
  /** The files that have a function of this name with such a summary. */
  filesWithWrapper(name: string): string[];
  /** By the method that a client gains from a script, the files that define one. */
  scripts(): Map<string, string[]>;
  filesWithCache(): string[];
}

/** For a file on its own. */
export const NO_LINKS: Links = {
  outside: undefined,
  labelsIn: () => [],
  summaryOf: () => [],
  filesWithWrapper: () => [],
  scripts: () => new Map(),
  filesWithCache: () => [],
};

/** A variable's name, or a member's with that of its owner. So it also fits the next call that is typed. */
export function labelOf(node: ts.Node): string | undefined {
  if (ts.isIdentifier(node)) return node.text;
  if (isAccess(node)) return `${lastNameIn(unwrap(node.expression))}.${accessedName(node)}`;
  return ts.isCallExpression(node) && calledName(node) === 'require' ? node.getText() : undefined;
}

function lastNameIn(node: ts.Expression): string | undefined {
  if (isInvocation(node)) return calledName(node);
  return isAccess(node) ? accessedName(node) : ts.isIdentifier(node) ? node.text : '';
}
