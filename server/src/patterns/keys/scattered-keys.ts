import { ts } from 'ts-morph';
import { areExclusive } from '../../flow/guards';
import { itemsOf } from '../../flow/list-items';
import { loopsAround } from '../../flow/loops';
import { hasSource } from '../../flow/sources';
import type { ScatteredKeys } from '../../messages/en/keys';
import type { Client } from '../../model/clients';
import type { SourceContext } from '../../model/context';
import type { Batch } from '../../model/operation';
import { readListed } from '../../model/read-call';
import { describeParts } from '../../resolve/value';
import { contains, isAccess, unwrap } from '../../syntax/nodes';
import { GROUPS_BY_SLOT } from '../vocabulary/work-names';
import { areInDifferentSlots, type Routing, routingOf } from './slots';
import { type WrittenKey, writtenKeysOf } from './spelt-keys';

/**
 * Those of some keys that fall in different slots.
 * `once` is the call that sends them together: a loop round that makes several requests, not several keys.
 */
export function scatteredKeys(context: SourceContext, keys: WrittenKey[], once: ts.Node): ScatteredKeys | undefined {
  let first: { key: WrittenKey; routing: Routing } | undefined;
  for (const key of keys.filter(isSent)) {
    const routing = routingOf(context, key.node, [...key.call.client.keyPrefix, ...key.parts]);
    if (!routing) continue;
    const name = describeParts(key.parts);
    if (changesSlot(key, routing, once)) return { shape: name };
    first ??= { key, routing };
    if (areInDifferentSlots(context, first.routing, routing) && !areAlternatives(first.key, key)) {
      return { pair: [describeParts(first.key.parts), name] };
    }
  }
  return undefined;
}

/** The batches whose keys fall in different slots, each with the name of the call that opens it. */
export function* scatteredBatches(
  context: SourceContext,
  batches: Batch[],
): Iterable<{ batch: Batch; at: ts.Node; keys: ScatteredKeys }> {
  for (const batch of batches) {
    const { start, runs, client } = batch;
    if (!start || !contains(context.file, start)) continue;
    // Where one method opens both kinds of batch, only the call that runs it tells which this is.
    if (runs.length === 0 && client.dialect.batchMethods('pipeline').open === 'multi') continue;
    const calls = batch.calls.filter((call) => context.index.at(call.node));
    const written = calls.flatMap((call) => writtenKeysOf(context, call));
    const listed = ts.isCallExpression(start) ? listedKeys(context, start, client) : [];
    const keys = scatteredKeys(context, [...listed, ...written], start);
    const opener = unwrap(start.expression);
    if (keys) yield { batch, keys, at: ts.isPropertyAccessExpression(opener) ? opener.name : opener };
  }
}

/** The keys of the commands that a batch is opened with. */
function listedKeys({ usage }: SourceContext, start: ts.CallExpression, client: Client): WrittenKey[] {
  const [list] = start.arguments;
  return (list ? itemsOf(usage, list) : []).flatMap((item) => {
    const call = readListed(usage.evaluator, start, item.node, client);
    return call?.keys.map((key) => ({ ...key, call, passedAs: key, item })) ?? [];
  });
}

function isSent({ call, passedAs }: WrittenKey): boolean {
  if (call.form === 'raw' || call.client.dialect.arrayPosition(call.command) !== 0) return true;
  return !call.args.some(({ node, isSpread }, index) => node === passedAs.node && (index > 0 || isSpread));
}

function areAlternatives(a: WrittenKey, b: WrittenKey): boolean {
  if (a.item && b.item) return areExclusive(a.node, b.node);
  return a.call !== b.call && areExclusive(a.call.node, b.call.node);
}

/** Whether a loop makes a new key each time round, by changing only what is hashed. */
function changesSlot({ call, item }: WrittenKey, { whole, hashed }: Routing, once: ts.Node): boolean {
  const loops = [...loopsAround(call.node), ...(item ? loopsAround(item.node) : [])];
  const repeaters = [...loops.map(({ node }) => node), ...(item?.mapper ? [item.mapper] : [])];
  const variables = repeaters.filter((node) => !contains(node, once)).flatMap(variablesOf);
  if (variables.length === 0 || loops.some(({ items }) => items && isGroupedBySlot(items))) return false;
  const changing = whole.holes.filter((hole) =>
    hasSource(hole, (source) => variables.some((variable) => contains(variable, source))),
  );
  // A tag such as `order.shopId` may be the same for every item.
  const isOwnTag = (hole: ts.Expression): boolean =>
    hashed.holes.includes(hole) && (hashed === whole || !isAccess(hole) || /\bid$/.test(hole.getText()));
  return changing.length > 0 && changing.every(isOwnTag);
}

function variablesOf(loop: ts.Node): readonly ts.Node[] {
  if (ts.isFunctionLike(loop)) return loop.parameters;
  const { initializer } = loop as Partial<ts.ForStatement>;
  return initializer ? [initializer] : [];
}

function isGroupedBySlot(items: ts.Expression): boolean {
  return hasSource(items, (node) => ts.isIdentifier(node) && GROUPS_BY_SLOT.test(node.text));
}
