import { getKeyIndexes } from '@ioredis/commands';
import { ts } from 'ts-morph';
import { type Argument, flatten, readArgument } from '../commands/arguments';
import { commandHasFlag, isCommand, MAY_STORE } from '../commands/table';
import type { Evaluator } from '../resolve/evaluator';
import {
  describeParts,
  joinParts,
  joinValues,
  numberOf,
  partsOf,
  type StringPart,
  textOf,
  unknown,
  type Value,
} from '../resolve/value';
import { enclosingFunction, methodCall, unwrap, wrapped } from '../syntax/nodes';
import { variableOf } from '../syntax/variables';
import type { Client } from './clients';
import type { Key, Operation } from './operation';

// Redis counts a shard channel as a key, to route it.
const CHANNEL_COMMANDS = new Set(['SPUBLISH', 'SSUBSCRIBE', 'SUNSUBSCRIBE']);
const HAS_SUBCOMMAND = new Set(['XGROUP', 'XINFO', 'OBJECT']);

export function readKeys(call: Pick<Operation, 'command' | 'form' | 'args' | 'client'>): Key[] {
  const { command, form, args, client } = call;
  const [first] = args;
  if (!first || CHANNEL_COMMANDS.has(command)) return [];
  if (command.startsWith('MSET') && first.value.kind === 'object')
    return propertyKeys(first.evaluator, client, first.value);
  // Where the subcommand is in the method's name or in the options, the key comes first.
  if (HAS_SUBCOMMAND.has(command) && (form === 'variant' || args[1]?.value.kind === 'object')) {
    return [keyOf(client, first)];
  }
  const keyArguments =
    (form === 'raw' ? undefined : client.dialect.keyArguments(command, args)) ?? byPosition(command, args);
  const stored = storeArgument(call);
  const all = stored ? [...keyArguments.filter(({ node }) => node !== stored.node), stored] : keyArguments;
  return all.map((argument) => keyOf(client, argument));
}

/** The key under which a read such as SORT is told to store its result. */
export function storeArgument({
  command,
  form,
  args,
  client,
}: Pick<Operation, 'command' | 'form' | 'args' | 'client'>): Argument | undefined {
  const position = MAY_STORE[command]?.position;
  if (position === undefined) return undefined;
  if (form === 'variant' && !client.dialect.coercesArguments)
    return args[position]?.value.kind === 'array' ? undefined : args[position];
  const words = flatten(args);
  const at = words.findLastIndex(({ value }) => /^STORE(?:DIST)?$/i.test(textOf(value) ?? ''));
  return at > 0 ? words[at + 1] : undefined;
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
    if (ts.isComputedPropertyName(name)) return [keyOf(client, readArgument(evaluator, name.expression))];
    return [keyOf(client, { node: name, value: joinParts(name, [name.text]), isSpread: false, evaluator })];
  });
}

export function keyOf(
  client: Client,
  {
    node,
    value: given,
    isSpread,
    isMade,
    evaluator,
  }: Pick<Argument, 'node' | 'value' | 'isSpread' | 'isMade' | 'evaluator'>,
): Key {
  const value = withIdsWhole(given);
  const parts = partsOf(value);
  const hasFixedText = parts.some((part) => typeof part === 'string');
  return {
    client,
    evaluator,
    node,
    site: undefined,
    value,
    parts,
    shape: hasFixedText ? describeParts(parts) : undefined,
    isSpread,
    isMade,
  };
}

/** An id that is made here, such as `tk_${randomUUID()}`, is one unknown part, as it is to whoever reads the key later. */
function withIdsWhole(value: Value): Value {
  if (value.kind !== 'string' || !value.operands || !value.parts.some(isGenerated)) return value;
  const operands = value.operands.map((operand) => {
    const { parent } = wrapped(operand.node);
    const isNamed =
      ts.isVariableDeclaration(parent) ||
      ts.isReturnStatement(parent) ||
      ts.isArrowFunction(parent) ||
      ts.isCallExpression(parent);
    const parts = partsOf(operand);
    const isId =
      isNamed && parts.some(isGenerated) && !parts.some((part) => typeof part === 'string' && part.includes(':'));
    if (!isId || operand.kind !== 'string') return withIdsWhole(operand);
    return unknown(ts.isVariableDeclaration(parent) && ts.isIdentifier(parent.name) ? parent.name : operand.node);
  });
  return joinValues(value.node, operands);
}

/** A call that is given nothing but literals, on nothing of the caller's, and still cannot be worked out. */
function isGenerated(part: StringPart): boolean {
  const node = typeof part === 'string' ? undefined : unwrap(part);
  if (!node || !ts.isCallExpression(node) || !node.arguments.every(ts.isLiteralExpression)) return false;
  const receiver = methodCall(node)?.receiver;
  const variable = receiver && variableOf(receiver);
  return (
    !receiver || isGenerated(receiver) || (ts.isIdentifier(receiver) && (!variable || !enclosingFunction(variable)))
  );
}

/** Whether a list that is spread into a command starts with its only key. */
export function hasOneKey(command: string): boolean {
  return (
    isCommand(command) &&
    !commandHasFlag(command, 'movablekeys') &&
    getKeyIndexes(command.toLowerCase(), ['', '', '', '']).join() === '0'
  );
}
