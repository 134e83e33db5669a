import type { ts } from 'ts-morph';
import { methodCall } from './nodes';

const TEST = ['filter', 'some', 'every', 'find', 'findIndex', 'findLast'];
const MAP = ['map', 'flatMap', 'forEach'];
const REORDER = ['sort', 'reverse', 'toSorted', 'toReversed'];
const ADD = ['push', 'unshift', 'add'];

/** The methods of arrays, sets and maps, by what they do. */
export const LIST_METHODS = {
  /** The callback says yes or no to each element. */
  test: TEST,
  /** The callback runs for all elements. */
  map: MAP,
  /** The callback gets an element as its first argument. */
  visit: [...MAP, ...TEST],
  /** The callback runs again and again, before the method returns. */
  repeat: [...MAP, ...TEST, 'reduce', 'sort', 'toSorted'],
  /** The result is one of the elements. */
  pick: ['at', 'find', 'findLast', 'pop', 'shift'],
  /** The result holds some or all of the same elements. */
  copy: [...REORDER, 'filter', 'slice', 'splice'],
  /** The result has as many elements. */
  keepCount: [...REORDER, 'map', 'fill', 'keys', 'values', 'entries'],
  /** The arguments become elements. */
  add: ADD,
  /** The collection itself may get other elements, or another order. */
  change: [...ADD, 'pop', 'shift', 'splice', 'fill', 'sort', 'reverse', 'set', 'delete', 'clear'],
};

/** The `list` of `list.method(...)`, when the method is of some kind. */
export function listCalledBy(node: ts.Node, kind: keyof typeof LIST_METHODS): ts.Expression | undefined {
  const method = methodCall(node);
  return method && LIST_METHODS[kind].includes(method.name) ? method.receiver : undefined;
}
