import { areExclusive } from '../flow/guards';
import { contains } from '../syntax/nodes';
import type { Hop, RedisCall } from './call';

/** Where the ways to two operations part: at their own calls, or inside the wrapper or the script that sends both. */
function partingOf(a: RedisCall, b: RedisCall): [Hop, Hop] | undefined {
  const [one, other] = [wayTo(a), wayTo(b)];
  const level = one.findIndex((hop, at) => hop.node !== other[at]?.node || hop.name.start !== other[at].name.start);
  return one[level] && other[level] ? [one[level], other[level]] : undefined;
}

function wayTo({ node, name, via }: RedisCall): Hop[] {
  return [{ node, name: { start: name.pos, end: name.end } }, ...via];
}

/** Whether no run sends both. */
export function areAlternatives(a: RedisCall, b: RedisCall): boolean {
  const [one, other] = partingOf(a, b) ?? [];
  return one !== undefined && other !== undefined && one.node !== other.node && areExclusive(one.node, other.node);
}

export function isBefore(first: RedisCall, second: RedisCall): boolean {
  const [one, other] = partingOf(first, second) ?? [];
  if (!one || !other) return false;
  return one.name.start < other.name.start || second.args.some(({ node }) => contains(node, one.node));
}
