import { ts } from 'ts-morph';
import { areExclusive } from '../flow/guards';
import { contains, isFunction } from '../syntax/nodes';
import type { Hop, Operation } from './operation';

/** Where the ways to two operations part: at their own calls, or inside the wrapper or the script that sends both. */
export function partingOf(a: Operation, b: Operation): [Hop, Hop] | undefined {
  const [one, other] = [wayTo(a), wayTo(b)];
  const level = one.findIndex((hop, at) => hop.node !== other[at]?.node || hop.name.start !== other[at].name.start);
  return one[level] && other[level] ? [one[level], other[level]] : undefined;
}

function wayTo({ node, name, via }: Operation): Hop[] {
  return [{ node, name: { start: name.pos, end: name.end } }, ...via];
}

/** Whether no run sends both. */
export function areAlternatives(a: Operation, b: Operation): boolean {
  const [one, other] = partingOf(a, b) ?? [];
  if (!one || !other) return false;
  if (one !== a.via.at(-1) || !a.inScript || !b.inScript)
    return one.node !== other.node && areExclusive(one.node, other.node);
  const { conditions } = b.inScript;
  return a.inScript.conditions.some(
    ({ test, holds }) => test && conditions.some((each) => each.test === test && each.holds !== holds),
  );
}

export function isBefore(first: Operation, second: Operation): boolean {
  const [one, other] = partingOf(first, second) ?? [];
  if (!one || !other) return false;
  // What a wrapper is passed is worked out before the wrapper runs, unless it is a callback.
  const passed = ts.isCallExpression(other.node) ? other.node.arguments.filter((node) => !isFunction(node)) : [];
  const given = [...second.args.map(({ node }) => node), ...passed];
  return one.name.start < other.name.start || given.some((node) => contains(node, one.node));
}
