import type { Argument } from '../commands/arguments';
import { factsOf } from '../commands/table';
import { numberOf, textOf } from '../resolve/value';
import type { Operation } from './operation';

/** Whether a call's reply grows with its collection: it has no bounds, or bounds that leave nothing out. */
export function readsWholeCollection(call: Operation): boolean {
  const { command, args, options } = call;
  const { type, reply } = factsOf(command);
  if (command === 'HGETALL' || (reply === 'all' && type !== 'none')) return true;
  const [key, from, to] = args;
  if (reply !== 'range' || !from || !to || key?.isSpread) return false;
  if (type === 'stream') return args.length === 3 && isEveryValue(from, to);

  const isByValue = command.includes('BY') || ['BY', 'BYSCORE', 'BYLEX'].some((option) => options.has(option));
  if (!isByValue) return (numberOf(from.value) ?? -1) >= 0 && (numberOf(to.value) ?? 0) < 0;
  return !call.hasUnknownOptions && !options.has('LIMIT') && !options.has('COUNT') && isEveryValue(from, to);
}

/** Whether a call's reply is a list, which is empty when nothing matches. */
export function repliesWithList({ command, args }: Operation): boolean {
  const { type, reply } = factsOf(command);
  // A pop from an empty list answers null, even with a count.
  return reply === 'some' ? type === 'set' && args.length > 1 : reply === 'all' || reply === 'range';
}

/** A reversed range names its upper bound first. */
function isEveryValue(...bounds: Argument[]): boolean {
  const words = bounds.map(({ node, value }) => {
    const word = value.kind === 'number' ? String(value.number) : (textOf(value) ?? node.getText());
    return word.toLowerCase();
  });
  return (
    words.some((word) => /^(?:-|0|-inf(?:inity)?|number\.negative_infinity)$/.test(word)) &&
    words.some((word) => /^(?:\+|\+?inf(?:inity)?|number\.positive_infinity)$/.test(word))
  );
}
