import { ts } from 'ts-morph';
import type { Operation } from '../model/operation';
import type { TextEdit } from './edits/edit';
import { appendArguments, appendProperties } from './edits/lists';

/** Passes a TTL to a wrapper or a cache library, in the place and the unit in which it takes one. */
export function passTtl({ node, ttlSlot }: Operation, seconds: number): TextEdit[] | undefined {
  const slot = ttlSlot?.();
  if (!slot || node.arguments.some(ts.isSpreadElement)) return undefined;
  const { position, property, secondsPerUnit } = slot;
  const amount = Number((seconds / secondsPerUnit).toPrecision(12));
  const given = node.arguments[position];
  if (!Number.isInteger(amount) || (property !== undefined && !/^[\w$]+$/.test(property))) return undefined;
  if (position === node.arguments.length)
    return appendArguments(node, [property ? `{ ${property}: ${amount} }` : `${amount}`]);
  return property && given && ts.isObjectLiteralExpression(given)
    ? appendProperties(given, [`${property}: ${amount}`])
    : undefined;
}
