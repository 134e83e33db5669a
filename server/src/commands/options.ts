import type { ts } from 'ts-morph';
import { numberOf, textOf } from '../resolve/value';
import { type Argument, flatten } from './arguments';

/**
 * How a command's options are written:
 * `words` is `'EX', 60`; `upper` is `{ EX: 60 }`; `lower` is `{ ex: 60 }`;
 * `nested` is `{ expiration: { type: 'EX', value: 60 } }`; `bare` is a lone `60` or `'user:*'`, which no client takes;
 * `own` is an object that only one client takes, and that its file reads and writes.
 */
export type Spelling = 'words' | 'upper' | 'lower' | 'nested' | 'bare' | 'own';

export interface OwnOptions {
  /** Nothing for a property that is not the client's. No `name` when the source does not show which option it is. */
  read(property: string, argument: Argument): { name?: string; argument?: Argument } | undefined;
  /** The code of a property. Nothing when the client cannot be told this. */
  write(
    command: string,
    option: NewOption,
    style: { quote(text: string): string; hasTypes: boolean },
  ): string | undefined;
  /** The enum of the client's package that such code names. */
  enumName?: string;
}

export interface Option {
  /** Redis's own word, in upper case: `EX`, `NX`, `MATCH`. */
  name: string;
  spelling: Spelling;
  /** The word or the property that names it. It may stand outside the call, in a constant. */
  node: ts.Node;
  /** What follows the word, for an option that takes a value. */
  argument?: Argument;
  /** True for a flag such as `NX: onlyIfNew`, whose value is unknown. */
  isConditional?: boolean;
  /** True for a property that no client reads: in mixed case, with a TTL as text in `ex`, or in a second object. */
  isUnread?: boolean;
}

export interface WrittenOptions {
  options: Option[];
  /** Whether there may be more than those listed. */
  isOpen: boolean;
}

const OPTIONS_START: Record<string, number> = {
  ...{ SET: 2, GETEX: 1, EXPIRE: 2, PEXPIRE: 2, EXPIREAT: 2, PEXPIREAT: 2, FLUSHDB: 0, FLUSHALL: 0 },
  ...{ SCAN: 1, HSCAN: 2, SSCAN: 2, ZSCAN: 2, XRANGE: 3, XREVRANGE: 3 },
  ...{ ZRANGE: 3, ZREVRANGE: 3, ZRANGEBYSCORE: 3, ZREVRANGEBYSCORE: 3, ZRANGEBYLEX: 3, ZREVRANGEBYLEX: 3 },
};
export const EXPIRY_OPTIONS = ['EX', 'PX', 'EXAT', 'PXAT'];
const TAKES_A_VALUE = new Set([...EXPIRY_OPTIONS, 'MATCH', 'COUNT', 'TYPE', 'LIMIT', 'BY', 'OFFSET', 'IFEQ', 'IFNE']);

/** The index of a command's first option among its arguments. A scan iterator has no cursor before them. */
export function optionsStart(command: string, isIterator: boolean): number | undefined {
  const start = OPTIONS_START[command];
  return start !== undefined && isIterator ? start - 1 : start;
}

/** Reads options in every client's spelling. The dialect decides afterwards which of them work. */
export function readOptions(command: string, args: Argument[], own?: OwnOptions): WrittenOptions {
  const written: WrittenOptions = { options: [], isOpen: false };
  const pending = flatten(args);
  let objects = 0;
  for (let argument = pending.shift(); argument; argument = pending.shift()) {
    const { node, value } = argument;
    const name = textOf(value)?.toUpperCase();
    if (name !== undefined && /^[A-Z]+$/.test(name)) {
      const following = TAKES_A_VALUE.has(name) ? pending.shift() : undefined;
      if (name === 'LIMIT') pending.shift();
      written.options.push({ name, spelling: 'words', node, argument: following });
    } else if (value.kind === 'object') {
      if (command === 'GETEX' && argument.property('type')) readNested(node, argument, written);
      else readProperties(argument, written, objects++ > 0, own);
    } else if (numberOf(value) !== undefined && (command === 'SET' || command === 'GETEX') && !written.isOpen) {
      // After an unknown argument, which may be the word EX, a number is not bare.
      written.options.push({ name: 'EX', spelling: 'bare', node, argument });
    } else if (value.kind !== 'undefined' && value.kind !== 'null') {
      written.isOpen = true;
    }
  }
  return written;
}

function readProperties(object: Argument, written: WrittenOptions, isSecond: boolean, own?: OwnOptions): void {
  if (object.value.kind !== 'object') return;
  written.isOpen ||= object.value.open;
  for (const [property, { declaration: node }] of object.value.properties) {
    const argument = object.property(property);
    if (!argument || property === 'matchValue') continue;
    const read = own?.read(property, argument);
    if (read) {
      if (read.name) written.options.push({ ...read, name: read.name, spelling: 'own', node });
      else written.isOpen ||= argument.value.kind !== 'undefined';
      continue;
    }
    if (property === 'expiration' || property === 'condition') {
      readNested(node, argument, written);
      continue;
    }
    const name = property.toUpperCase();
    const spelling = name === property ? 'upper' : 'lower';
    const { value } = argument;
    const isExpiry = EXPIRY_OPTIONS.includes(name);
    const isMiscased = (isExpiry || /^(?:KEEPTTL|NX|XX|MATCH|COUNT)$/.test(name)) && property !== lowerCase(name);
    const isUnread = isSecond || (spelling === 'lower' && (isMiscased || (isExpiry && value.kind === 'string')));
    if (TAKES_A_VALUE.has(name)) written.options.push({ name, spelling, node, argument, isUnread });
    else if (value.kind === 'boolean' ? value.boolean : value.kind !== 'undefined') {
      written.options.push({ name, spelling, node, isUnread, isConditional: value.kind !== 'boolean' });
    }
  }
}

function readNested(node: ts.Node, argument: Argument, written: WrittenOptions): void {
  if (argument.value.kind === 'undefined') return;
  const name = textOf(argument.value) ?? textOf(argument.property('type')?.value);
  if (name === undefined) written.isOpen = true;
  else written.options.push({ name, spelling: 'nested', node, argument: argument.property('value') });
}

/** An option to write: Redis's word, and the code of its value if it takes one. */
export type NewOption = [name: string, valueCode?: string];

const CAMEL_CASE: Record<string, string> = { KEEPTTL: 'keepTtl', WITHSCORES: 'withScores' };

/** The code of options in a spelling: arguments for `words`, otherwise the properties of one object. */
export function spellOptions(spelling: Spelling, options: NewOption[], quote: (text: string) => string): string[] {
  return options.flatMap(([name, code]) => {
    if (spelling === 'words') return code === undefined ? [quote(name)] : [quote(name), code];
    if (spelling === 'lower') return property(lowerCase(name), code);
    if (spelling === 'nested') {
      if (name === 'NX' || name === 'XX') return `condition: ${quote(name)}`;
      if (name === 'KEEPTTL') return `expiration: ${quote(name)}`;
      if (EXPIRY_OPTIONS.includes(name)) return `expiration: { type: ${quote(name)}, ${property('value', code)} }`;
    }
    return property(name, code);
  });
}

function lowerCase(name: string): string {
  return CAMEL_CASE[name] ?? name.toLowerCase();
}

function property(name: string, code = 'true'): string {
  return name === code ? name : `${name}: ${code}`;
}
