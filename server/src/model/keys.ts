import { getKeyIndexes } from '@ioredis/commands';
import { ts } from 'ts-morph';
import { type Argument, flatten } from '../commands/arguments';
import { commandHasFlag, isCommand } from '../commands/table';
import type { Evaluator } from '../resolve/evaluator';
import { describeParts, joinParts, numberOf, partsOf, textOf, type Value } from '../resolve/value';
import type { Key, Operation } from './operation';
import type { Client } from './clients';

// Redis counts a shard channel as a key, to route it.
const CHANNEL_COMMANDS = new Set(['SPUBLISH', 'SSUBSCRIBE', 'SUNSUBSCRIBE']);
const HAS_SUBCOMMAND = new Set(['XGROUP', 'XINFO', 'OBJECT']);

export function readKeys(evaluator: Evaluator, call: Pick<Operation, 'command' | 'form' | 'args' | 'client'>): Key[] {
  const { command, form, args, client } = call;
  const [first] = args;
  if (!first || CHANNEL_COMMANDS.has(command)) return [];
  if (command.startsWith('MSET') && first.value.kind === 'object') return propertyKeys(evaluator, client, first.value);
  // Where the subcommand is in the method's name or in the options, the key comes first.
  if (HAS_SUBCOMMAND.has(command) && (form === 'variant' || args[1]?.value.kind === 'object')) {
    return [keyOf(client, first.node, first.value, first.isSpread)];
  }
  const keyArguments =
    (form === 'raw' ? undefined : client.dialect.keyArguments(command, args)) ?? byPosition(command, args);
  return keyArguments.map(({ node, value, isSpread }) => keyOf(client, node, value, isSpread));
}

function byPosition(command: string, args: Argument[]): Argument[] {
  if (!isCommand(command)) return command.startsWith('JSON.') ? args.slice(0, 1) : [];
  const name = command.toLowerCase();
  const isMovable = commandHasFlag(command, 'movablekeys');
  // With one key, first, the other arguments need not be evaluated.
  const indexes = isMovable ? undefined : getKeyIndexes(name, ['', '', '', '']).join();
  if (indexes === '') return [];
  if (indexes === '0') return flatten(args.slice(0, 1)).slice(0, 1);

  const flat = command.startsWith('MSET') ? flatten(flatten(args)) : flatten(args);
  // A count of keys that is larger than the call would otherwise be counted out in full.
  const words = flat.map(({ value }) => Math.min(numberOf(value) ?? NaN, flat.length) || (textOf(value) ?? ''));
  const firstSpread = flat.findIndex((argument) => argument.isSpread);
  const isAllKeys = indexes === '0,1,2,3';
  return getKeyIndexes(name, words)
    .filter((index) => isAllKeys || firstSpread === -1 || index <= firstSpread)
    .flatMap((index) => flat[index] ?? []);
}

function propertyKeys(evaluator: Evaluator, client: Client, object: Value & { kind: 'object' }): Key[] {
  const written = ts.isObjectLiteralExpression(object.node) ? object.node.properties : [];
  return written.flatMap(({ name }) => {
    if (!name || ts.isPrivateIdentifier(name)) return [];
    if (ts.isComputedPropertyName(name))
      return [keyOf(client, name.expression, evaluator.evaluate(name.expression), false)];
    return [keyOf(client, name, joinParts(name, [name.text]), false)];
  });
}

export function keyOf(client: Client, node: ts.Expression, value: Value, isSpread: boolean): Key {
  const parts = partsOf(value);
  const hasFixedText = parts.some((part) => typeof part === 'string');
  return { client, node, value, parts, shape: hasFixedText ? describeParts(parts) : undefined, isSpread };
}
