import { ts } from 'ts-morph';
import { mayBeSharded } from '../clients/dialect';
import type { Argument } from '../commands/arguments';
import { messages } from '../messages';
import { isNamedAsCallback } from '../model/callbacks';
import type { Operation } from '../model/operation';
import type { RedisUsage } from '../model/usage';
import { mayBeLegacy } from '../patterns/connections/ignored-options';
import { primitivesOf } from '../resolve/declared-types';
import { nameOfPart } from '../resolve/value';
import { unwrap } from '../syntax/nodes';
import { variableOf } from '../syntax/variables';
import { insertAt, type TextEdit } from './edits/edit';
import { type Fix, manualFix } from './fix';

/** The keys or members that a call lists one by one, when its client reads only the first. */
export function looseList(call: Operation): Argument[] | undefined {
  const { dialect } = call.client;
  const isCertain = call.form === 'method' && !dialect.doubtfulSpellings.includes('words');
  const position = isCertain ? dialect.arrayPosition(call.command) : undefined;
  if (position === undefined || mayBeLegacy(call) || call.args.slice(0, position).some(({ isSpread }) => isSpread))
    return undefined;
  const list = call.args.slice(position);
  // HSET also takes one field and its value.
  const taken = call.command === 'HSET' ? 2 : 1;
  const [first] = list;
  const last = list.at(-1);
  if (!first || !last || isNamedAsCallback(last.node)) return undefined;
  if (position === 0 && (first.value.kind === 'object' || /opt(?:ion)?s$/i.test(nameOfPart(first.node))))
    return undefined;
  return list.length > taken || (last.isSpread && !mayBeForwarded(last)) ? list : undefined;
}

/** A wrapper's `...args` may hold the very array that the client wants. */
function mayBeForwarded({ node }: Argument): boolean {
  const name = unwrap(node);
  const declaration = variableOf(name, ts.isParameter);
  if (!declaration) return false;
  const { type, dotDotDotToken } = declaration;
  if (type && /^(?:readonly )?string\[\]$|^Array<string>$/.test(type.getText())) return false;
  return dotDotDotToken !== undefined ? !/^(?:keys|members|fields)$/.test(name.getText()) : name.getText() === 'args';
}

export function arrayFix(usage: RedisUsage, call: Operation, list: Argument[]): Fix | undefined {
  return manualFix(messages().connections.passAsArray, wrapInArray(usage, call, list));
}

function wrapInArray(usage: RedisUsage, call: Operation, list: Argument[]): TextEdit[] | undefined {
  const [first] = list;
  const last = list.at(-1);
  if (!first || !last || call.hasExtraArguments) return undefined;
  const mayCrossSlots = mayBeSharded(call.client.topology);
  if (mayCrossSlots && list.length === call.args.length) return undefined;
  if (list.some((item) => !item.isSpread && mayBeList(usage, item))) return undefined;
  const start = first.isSpread ? first.node.parent.getStart() : first.node.getStart();
  return [insertAt(start, '['), insertAt(last.node.end, ']')];
}

function mayBeList(usage: RedisUsage, { node, value }: Argument): boolean {
  if (value.kind !== 'unknown') return value.kind !== 'string' && value.kind !== 'number';
  return !primitivesOf(usage.resolver, unwrap(node)) && /s$|list$/i.test(nameOfPart(node));
}
