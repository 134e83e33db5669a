import { readArgument } from '../../commands/arguments';
import { itemsOf } from '../../flow/list-items';
import type { SourceContext } from '../../model/context';
import { keyOf } from '../../model/keys';
import type { Key, Operation } from '../../model/operation';
import { shapeId } from '../../model/sameness';
import { isMissing } from '../../resolve/conditions';
import { iteratedList } from '../../resolve/declaration-lookup';
import { variableOf } from '../../syntax/variables';
import { perSubject } from '../lookups';
import { writtenKeysOf } from './spelt-keys';

/** Every key that an operation may get: each item of a list, each turn of a loop over one, and each side of a condition. */
export const possibleKeys = perSubject((context, operation: Operation): Key[] => {
  const keys = writtenKeysOf(context, operation)
    .flatMap((key) => eachTurn(context, key))
    .flatMap(eachWay);
  return [...new Map(keys.map((key) => [shapeId(key.parts), key])).values()];
});

function eachTurn({ usage }: SourceContext, key: Key): Key[] {
  const { node } = key.value;
  const variable = key.value.kind === 'unknown' ? variableOf(node) : undefined;
  const list = variable && iteratedList(variable);
  const items = list ? itemsOf(usage, list) : [];
  if (items.length === 0) return [key];
  return items.map((item) => keyOf(key.client, readArgument(key.evaluator, item.node)));
}

function eachWay(key: Key): Key[] {
  if (key.isMade || key.parts.every((part) => typeof part === 'string')) return [key];
  const values = key.evaluator
    .alternatives((evaluator) => evaluator.evaluate(key.node))
    .filter((value) => !isMissing(value));
  const ways = values.map((value) => ({ ...keyOf(key.client, { ...key, value }), site: key.site }));
  return ways.some(({ shape }) => shape !== undefined) ? ways : [key];
}
