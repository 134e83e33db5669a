import { ts } from 'ts-morph';
import { type Argument, readArgument } from '../../commands/arguments';
import { EXPIRY_OPTIONS, type Option, optionsStart, readOptions } from '../../commands/options';
import { SCANS } from '../../commands/table';
import { alternativesOf } from '../../flow/origins';
import type { Operation } from '../../model/operation';
import { mayHaveClientOption } from '../../model/clients';
import { takesEffect } from '../../model/read-call';
import type { RedisUsage } from '../../model/usage';
import { hasType } from '../../resolve/types-of';
import { nameOfPart, propertyOf } from '../../resolve/value';
import { isAccess, isAssignment, unwrap } from '../../syntax/nodes';
import { referencesTo } from '../../syntax/references';
import { variableOf } from '../../syntax/variables';
import { numericKind } from '../values/numbers';

/** Each command's options, in the order that the typings of ioredis ask for. */
const SET_OPTIONS = [...EXPIRY_OPTIONS, 'KEEPTTL', 'NX', 'XX', 'GET'];
const GETEX_OPTIONS = [...EXPIRY_OPTIONS, 'PERSIST'];
const SCAN_OPTIONS = ['MATCH', 'COUNT', 'TYPE'];

/** Names that cache libraries use, and no client does. */
const BORROWED_SET_OPTIONS = /^(?:TTL|EXPIRES?|EXPIRY|EXPIRESIN|EXPIRATIONTTL)$/;

export function knownOptions(command: string): string[] {
  if (command === 'SET') return SET_OPTIONS;
  return command === 'GETEX' ? GETEX_OPTIONS : SCANS.has(command) ? SCAN_OPTIONS : [];
}

/** The arguments from the place where a call's options start. */
export function optionArgumentsOf(call: Operation): Argument[] {
  const start = optionsStart(call.command, call.form === 'iterator') ?? call.args.length;
  return call.args.slice(0, start).some(({ isSpread }) => isSpread) ? [] : call.args.slice(start);
}

/** The options of SET, GETEX or a scan that the client drops or rejects. */
export function ignoredOptions(usage: RedisUsage, call: Operation): Option[] {
  const known = knownOptions(call.command);
  if (known.length === 0 || mayBeLegacy(call)) return [];
  const written = [
    ...call.options.values(),
    ...call.misspeltOptions,
    ...conditionalOptions(usage, call),
    ...(SCANS.has(call.command) ? barePattern(usage, call) : bareTtl(usage, call)),
  ];
  // Code that serves two clients may pass an option in both spellings.
  const effective = new Set(
    written.filter((option) => takesEffect(call, option) && !lacksTtl(option)).map(({ name }) => name),
  );
  const hasExpiry = EXPIRY_OPTIONS.some((name) => effective.has(name));
  return written.filter((option) => {
    const { name, spelling, argument } = option;
    if (argument?.value.kind === 'undefined') return false;
    if (known.includes(name)) return !takesEffect(call, option) && !effective.has(name);
    if (spelling === 'words') return false;
    return call.command === 'SET'
      ? BORROWED_SET_OPTIONS.test(name) && !hasExpiry
      : name === 'PATTERN' && !effective.has('MATCH');
  });
}

function lacksTtl({ name, argument }: Option): boolean {
  return EXPIRY_OPTIONS.includes(name) && !argument;
}

/** node-redis 4 takes the arguments of version 3 with `legacyMode`, which is set where the client is made. */
export function mayBeLegacy({ client, hasExtraArguments }: Operation): boolean {
  const option = client.dialect.legacy?.option;
  if (option === undefined) return false;
  const mode = propertyOf(client.creation?.options, option);
  return mode?.kind === 'unknown' || (hasExtraArguments && mayHaveClientOption(client.creation, option));
}

/** The options in `ttl ? { ex: ttl } : undefined` and in `{ ...(ttl && { ex: ttl }) }`. */
function conditionalOptions(usage: RedisUsage, call: Operation): Option[] {
  const [first] = optionArgumentsOf(call);
  if (!first || !call.hasUnknownOptions) return [];
  const source = usage.evaluator.definition(first.node);
  const choices = ts.isObjectLiteralExpression(source)
    ? source.properties.filter(ts.isSpreadAssignment).map(({ expression }) => unwrap(expression))
    : [source];
  return choices
    .flatMap((choice) => alternativesOf(usage, choice).filter((alternative) => alternative !== choice))
    .flatMap((alternative) => readOptions(call.command, [readArgument(usage.evaluator, alternative)]).options);
}

/** A pattern on its own, as KEYS takes it, in the place of a scan's options. */
function barePattern(usage: RedisUsage, call: Operation): Option[] {
  const [argument, ...others] = optionArgumentsOf(call);
  if (!argument || argument.isSpread || others.length > 0) return [];
  const { node, value } = argument;
  const isPattern =
    value.kind === 'string'
      ? value.parts.some((part) => typeof part === 'string' && /[*?:]/.test(part))
      : value.kind === 'unknown' &&
        /pattern$|glob$/i.test(nameOfPart(node)) &&
        (hasType(usage, unwrap(node), 'string') || isUntypedParameter(unwrap(node)));
  return isPattern ? [{ name: 'MATCH', spelling: 'bare', node, argument }] : [];
}

/** A TTL whose value is unknown, in the place of SET's options. */
function bareTtl(usage: RedisUsage, call: Operation): Option[] {
  const [argument] = optionArgumentsOf(call);
  if (argument?.value.kind !== 'unknown' || argument.isSpread) return [];
  const { node } = argument;
  return numericKind(usage, node) || isUntypedTtl(unwrap(node))
    ? [{ name: 'EX', spelling: 'bare', node, argument }]
    : [];
}

function isUntypedTtl(node: ts.Expression): boolean {
  return /^ttl(?:_?(?:in)?_?(?:ms|secs?))?$|seconds$/i.test(node.getText()) && isUntypedParameter(node);
}

function isUntypedParameter(node: ts.Expression): boolean {
  const parameter = variableOf(node, ts.isParameter);
  return parameter !== undefined && !parameter.type && !parameter.initializer && !isExamined(parameter);
}

/** A function that looks into its parameter may take an options object under that name. */
function isExamined(parameter: ts.ParameterDeclaration): boolean {
  return referencesTo(parameter).some(
    ({ parent }) => ts.isTypeOfExpression(parent) || isAccess(parent) || isAssignment(parent),
  );
}
