import { ts } from 'ts-morph';
import { readArgument } from '../../commands/arguments';
import { guardsOf } from '../../flow/guards';
import { itemsOf, type ListItem } from '../../flow/list-items';
import { originsOf, THROUGH } from '../../flow/origins';
import type { Key, Operation } from '../../model/operation';
import { perAnalysis, type SourceContext } from '../../model/context';
import { hasOneKey, keyOf } from '../../model/keys';
import { isPassedThrough } from '../../model/pass-throughs';
import { contains } from '../../syntax/nodes';
import { perSubject } from '../lookups';
import { inlineKeyOf } from './inline-keys';

export interface WrittenKey extends Key {
  call: Operation;
  /** The argument that passes it: the key itself, or a list. */
  passedAs: Key;
  /** Set for a key that is put in a list before the call. */
  item?: ListItem;
}

/** One list may be filled in a thousand places and sent in as many. */
const MAX_ITEMS = 100;

/** A call's keys, with each list replaced by the keys that visibly fill it. */
export const writtenKeysOf = perSubject(({ usage }, call: Operation) =>
  call.keys.flatMap((key): WrittenKey[] => {
    const isList = key.value.kind === 'unknown' || key.value.kind === 'array';
    const items = isList && !key.isMade ? itemsOf(usage, key.node) : [];
    if (items.length === 0) return [{ ...key, call, passedAs: key }];
    // MSET's list holds values too.
    const keyItems = items.slice(0, call.command.startsWith('MSET') || hasOneKey(call.command) ? 1 : MAX_ITEMS);
    return keyItems.map((item) => {
      const value = key.evaluator.evaluate(item.node);
      const first = value.kind === 'array' ? value.elements[0] : undefined;
      const listed = keyOf(call.client, { ...key, node: item.node, value: first ?? value, isSpread: false });
      return { ...listed, call, passedAs: key, item };
    });
  }),
);

/** The same, with both sides of a key that `?:` chooses. So they may not all be sent together. */
export const speltKeysOf = perSubject((context, call: Operation) =>
  writtenKeysOf(context, call).flatMap((key) => sidesOf(context, key)),
);

function sidesOf({ usage, file }: SourceContext, key: WrittenKey): WrittenKey[] {
  const { call, evaluator } = key;
  const choice = key.value.kind === 'unknown' && !key.isMade ? evaluator.definition(key.node) : undefined;
  if (!choice || !ts.isConditionalExpression(choice) || !contains(file, choice)) return [key];
  // A later test, here or in a wrapper, may send one side another way.
  if (guardsOf(call.node, { from: choice.end }).length > 0 || (call.via.length > 0 && !isPassedThrough(call)))
    return [key];
  return originsOf(usage, choice, [THROUGH.branches]).map((node) => ({
    ...key,
    ...keyOf(call.client, readArgument(evaluator, node)),
  }));
}

export function allWrittenKeys(context: SourceContext): WrittenKey[] {
  return context.operations.flatMap((call) => speltKeysOf(context, call));
}

/** Every key in the file, with the place for a finding on it. A key that is written once and used twice comes once. */
export const keysByPlace = perAnalysis((context): Map<ts.Node, WrittenKey> => {
  const places = new Map<ts.Node, WrittenKey>();
  for (const key of allWrittenKeys(context)) {
    const candidates = [inlineKeyOf(context, key)?.node, key.node, key.passedAs.node];
    const place = candidates.find((node) => node && contains(context.file, node)) ?? key.call.name;
    if (!places.has(place)) places.set(place, key);
  }
  return places;
});
