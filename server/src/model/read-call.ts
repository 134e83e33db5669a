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
  const written = node.arguments.filter(
    (argument, index) =>
      !(index === 0 && isCommandOptions(evaluator, argument, client)) &&
      !(index === node.arguments.length - 1 && isCallback(evaluator, argument, client.dialect)),
  );
  const args = readArguments(evaluator, written);
  const sent: Sent | undefined = defined
    ? { command: 'EVALSHA', form: 'variant', args, client }
    : sentCommand(method, args, client);
  if (!sent) return undefined;

  const script = defined ? runOf(defined, method === 'runCommand' ? args.slice(1) : args) : scriptOf(sent, node);
  const keys = defined && script?.keys.flatMap((key) => (key ? [keyOf(client, key)] : []));
  const hasExtraArguments = written.length < node.arguments.length;
  return Object.assign(readCommand(sent, node, keys), { script, hasExtraArguments });
}

/** A command as a call sends it directly. Every field is set here, since objects of one shape are far cheaper to copy. */
export function readCommand(sent: Sent, node: ts.CallExpression, keys = readKeys(sent)): Operation {
  const { command, form, args, client } = sent;
  const { options, misspeltOptions, hasUnknownOptions } = sortOptions(sent);
  return {
    origin: 'direct',
    sentAs: undefined,
    via: [],
    whateverIsPassed: undefined,
    ttlSlot: undefined,
    script: undefined,
    node,
    name: nameOfCall(node),
    receiver: receiverOf(node),
    command,
    form,
    client,
    batch: undefined,
    args,
    hasExtraArguments: false,
    keys,
    key: keys[0],
    options,
    misspeltOptions,
    hasUnknownOptions,
    expiry: readExpiry(command, args, options),
    fieldExpiry: readFieldExpiry(sent),
  };
}

/** The `a` of `a.b(...)`, or else the whole callee. */
export function receiverOf(node: ts.CallExpression): ts.Expression {
  const callee = unwrap(node.expression);
  return isAccess(callee) ? callee.expression : callee;
}

function readFieldExpiry(call: Sent): Expiry | undefined {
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

type Sent = Pick<Operation, 'command' | 'form' | 'args' | 'client'>;

function sentCommand(method: string, args: Argument[], client: Client): Sent | undefined {
  if (method.includes('.')) return { command: method.toUpperCase(), form: 'variant', args, client };
  const meaning = commandOfMethod(method);
  if (meaning) return { command: meaning.command, form: meaning.form, args, client };
  const [name, ...rest] = client.dialect.rawArguments(method, args, client.topology) ?? [];
  const command = textOf(name?.value)?.toUpperCase();
  const isKnown = command !== undefined && (isCommand(command) || /^[A-Z]+\.[A-Z_]+$/.test(command));
  return isKnown ? { command, form: 'raw', args: rest, client } : undefined;
}

function sortOptions(call: Sent): Pick<Operation, 'options' | 'misspeltOptions' | 'hasUnknownOptions'> {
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
  const operation = readCommand({ command: meaning.command, form: 'raw', args, client }, start);
  return { ...operation, name: name.node, receiver: start };
}
