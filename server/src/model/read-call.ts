import type { ts } from 'ts-morph';
import { type Argument, readArgument, readArguments } from '../commands/arguments';
import { commandOfMethod } from '../commands/methods';
import { EXPIRY_OPTIONS, type Option, optionsStart, readOptions, type Spelling } from '../commands/options';
import { isCommand, STRING_WRITES } from '../commands/table';
import type { Evaluator } from '../resolve/evaluator';
import { numberOf, textOf } from '../resolve/value';
import { calleeName, isAccess, methodCall, nameOfCall, unwrap } from '../syntax/nodes';
import { isCallback } from './callbacks';
import type { Client } from './clients';
import { keyOf, readKeys } from './keys';
import type { Expiry, Operation } from './operation';
import type { ScriptDefinition } from './scripts/definitions';
import { runOf, scriptOf } from './scripts/runs';

const EXPIRY_ARGUMENT: Record<string, Expiry['kind']> = {
  SETEX: 'EX',
  EXPIRE: 'EX',
  PSETEX: 'PX',
  PEXPIRE: 'PX',
  EXPIREAT: 'EXAT',
  PEXPIREAT: 'PXAT',
};

/** Reads a call of a client's method, which is dotted for a module's command, or of a script that is `defined`. */
export function readCall(
  evaluator: Evaluator,
  node: ts.CallExpression,
  method: string,
  client: Client,
  defined?: ScriptDefinition[],
): Operation | undefined {
  const callee = unwrap(node.expression);
  const written = node.arguments.filter(
    (argument, index) =>
      !(index === 0 && isCommandOptions(evaluator, argument, client)) &&
      !(index === node.arguments.length - 1 && isCallback(evaluator, argument, client.dialect)),
  );
  const args = readArguments(evaluator, written);
  const sent: Sent | undefined = defined
    ? { command: 'EVALSHA', form: 'variant', args }
    : sentCommand(method, args, client);
  if (!sent) return undefined;

  const script = defined
    ? runOf(defined, method === 'runCommand' ? args.slice(1) : args)
    : scriptOf({ ...sent, client, node });
  const keys = defined && script?.keys.flatMap((key) => (key ? [keyOf(client, key)] : []));
  return {
    ...readCommand(sent, client, keys),
    node,
    origin: 'direct',
    via: [],
    script,
    name: nameOfCall(node),
    receiver: isAccess(callee) ? callee.expression : callee,
    client,
    batch: undefined,
    hasExtraArguments: written.length < node.arguments.length,
  };
}

/** What a command's arguments say, wherever they come from. */
export function readCommand(
  sent: Sent,
  client: Client,
  keys = readKeys({ ...sent, client }),
): Sent & ReturnType<typeof sortOptions> & Pick<Operation, 'keys' | 'key' | 'expiry' | 'fieldExpiry'> {
  const options = sortOptions({ ...sent, client });
  const expiry = readExpiry(sent.command, sent.args, options.options);
  return { ...sent, ...options, keys, key: keys[0], expiry, fieldExpiry: readFieldExpiry({ ...sent, client }) };
}

function readFieldExpiry(call: Sent & { client: Client }): Expiry | undefined {
  if (!/^HP?EXPIRE(?:AT)?$/.test(call.command)) return undefined;
  // The clients that take options as objects take the fields before the TTL.
  const isInOrder = spellingsOf(call).some((spelling) => spelling === 'words' || spelling === 'own');
  return readExpiry(call.command.slice(1), call.args.slice(isInOrder ? 0 : 1), new Map());
}

/** The spellings that work for a call's options, with the one that fixes write first. */
export function spellingsOf({ command, form, client }: Pick<Operation, 'command' | 'form' | 'client'>): Spelling[] {
  return form === 'raw' ? ['words'] : client.dialect.spellings(command, form === 'iterator');
}

/** Whether the client reads an option, or may do so in a version that is unknown. */
export function takesEffect(call: Pick<Operation, 'command' | 'form' | 'client'>, option: Option): boolean {
  const doubtful = call.form === 'raw' ? [] : call.client.dialect.doubtfulSpellings;
  const isRead = !option.isUnread && hasPlaceFor(call, option.spelling, option.name);
  return isRead && [...spellingsOf(call), ...doubtful].includes(option.spelling);
}

/** Whether a fix may write these options in one of the call's spellings. */
export function canSpell(
  call: Pick<Operation, 'command' | 'client'>,
  spelling: Spelling | undefined,
  names: string[],
): boolean {
  const { isSpellingOpen, ownOptions } = call.client.dialect;
  if (!spelling || isSpellingOpen) return false;
  const style = { quote: String, hasTypes: false };
  return names.every((name) =>
    spelling === 'own' ? ownOptions?.write(call.command, [name], style) : hasPlaceFor(call, spelling, name),
  );
}

function hasPlaceFor(
  { command, client }: Pick<Operation, 'command' | 'client'>,
  spelling: Spelling,
  name: string,
): boolean {
  return spelling !== 'upper' || (client.dialect.objectOptions?.[command]?.includes(name) ?? true);
}

function isCommandOptions(evaluator: Evaluator, argument: ts.Expression, client: Client): boolean {
  if (!client.dialect.takesCommandOptions) return false;
  const made = evaluator.definition(argument);
  return (methodCall(made)?.name ?? calleeName(made)) === 'commandOptions';
}

type Sent = Pick<Operation, 'command' | 'form' | 'args'>;

function sentCommand(method: string, args: Argument[], client: Client): Sent | undefined {
  if (method.includes('.')) return { command: method.toUpperCase(), form: 'variant', args };
  const meaning = commandOfMethod(method);
  if (meaning) return { ...meaning, args };
  const [name, ...rest] = client.dialect.rawArguments(method, args, client.topology) ?? [];
  const command = textOf(name?.value)?.toUpperCase();
  const isKnown = command !== undefined && (isCommand(command) || /^[A-Z]+\.[A-Z_]+$/.test(command));
  return isKnown ? { command, form: 'raw', args: rest } : undefined;
}

function sortOptions(
  call: Sent & { client: Client },
): Pick<Operation, 'options' | 'misspeltOptions' | 'hasUnknownOptions'> {
  const start = optionsStart(call.command, call.form === 'iterator');
  if (start === undefined) return { options: new Map(), misspeltOptions: [], hasUnknownOptions: false };
  const leading = call.args.slice(0, start);
  const isShifted = leading.length < start || leading.some((argument) => argument.isSpread);
  const own = spellingsOf(call).includes('own') ? call.client.dialect.ownOptions : undefined;
  const { options, isOpen } = readOptions(call.command, isShifted ? [] : call.args.slice(start), own);
  const needsArray = call.form !== 'raw' && call.client.dialect.optionsInArray.includes(call.command);
  const works = (option: Option): boolean => takesEffect(call, option) && !(needsArray && !call.args[start]?.items());
  return {
    options: new Map(options.filter(works).map((option) => [option.name, option])),
    misspeltOptions: options.filter((option) => !works(option)),
    hasUnknownOptions: isOpen || isShifted,
  };
}

function readExpiry(command: string, args: Argument[], options: Operation['options']): Expiry | undefined {
  const option =
    STRING_WRITES.has(command) || command === 'GETEX' ? EXPIRY_OPTIONS.find((name) => options.has(name)) : undefined;
  const kind = (option as Expiry['kind'] | undefined) ?? EXPIRY_ARGUMENT[command];
  const argument = option ? options.get(option)?.argument : args[1];
  if (!kind || !argument || args[0]?.isSpread) return undefined;
  const amount = kind.endsWith('AT') ? undefined : numberOf(argument.value);
  return { kind, argument, seconds: amount !== undefined && kind === 'PX' ? amount / 1000 : amount };
}

/** One of the commands that a batch is opened with, as in `pipeline([['get', key]])`. */
export function readListed(
  evaluator: Evaluator,
  start: ts.CallExpression,
  list: ts.Expression,
  client: Client,
): Operation | undefined {
  const [name, ...args] = readArgument(evaluator, list).items() ?? [];
  const meaning = commandOfMethod(textOf(name?.value) ?? '');
  if (!name || !meaning) return undefined;
  const sent = readCommand({ command: meaning.command, form: 'raw', args }, client);
  const place = { node: start, name: name.node, receiver: start, origin: 'direct' as const, via: [] };
  return { ...sent, ...place, client, batch: undefined, hasExtraArguments: false };
}
