import { ts } from 'ts-morph';
import type { Dialect } from '../../clients/dialect';
import { type Argument, flatten } from '../../commands/arguments';
import { convertedValue } from '../../flow/conversions';
import { may } from '../../resolve/resolved';
import { mayHaveProperty, numberOf } from '../../resolve/value';
import { accessedName, isAccess, unwrap } from '../../syntax/nodes';
import type { ScriptText } from './text';

/** What a call gives a script. Each list ends where the positions of its items are no longer known. */
export interface ScriptInputs {
  keys: (Argument | undefined)[];
  args: (Argument | undefined)[];
  keyCount: number | undefined;
}

/** A script that a call runs or loads. */
export interface ScriptRun extends ScriptInputs {
  text: ScriptText | undefined;
  /** True when it is run by a method that its definition gave the client. */
  isDefined?: boolean;
  /** Set when the text is given elsewhere, and judged there. */
  definition?: { node: ts.Node; keyCount: number | undefined };
}

export const NO_INPUTS: ScriptInputs = { keys: [], args: [], keyCount: undefined };

/** Reads what follows the script in a call of EVAL. */
export function evalInputs(form: Dialect['scriptInputs'], args: Argument[]): ScriptInputs {
  const [first, second] = args;
  if (args.some(({ isSpread }) => isSpread) && form) return NO_INPUTS;
  if (form === 'lists') return fromLists(first, second);
  if (form) return fromObject(first, form);
  const [count, ...rest] = flatten(args);
  // A count that is left out fails before the script runs.
  return count && !count.isSpread ? inOneRow(numberOf(count.value) ?? lengthIn(count), rest) : NO_INPUTS;
}

/** The `keys.length` that a wrapper gives for the number of keys, where the list is known. */
function lengthIn({ evaluator, node }: Argument): number | undefined {
  const count = unwrap(convertedValue(unwrap(node)) ?? node);
  const list = isAccess(count) && accessedName(count) === 'length' ? evaluator.evaluate(count.expression) : undefined;
  return list?.kind === 'array' && !list.open ? list.elements.length : undefined;
}

export function inOneRow(keyCount: number | undefined, args: Argument[]): ScriptInputs {
  return splitRow(keyCount, inKnownPlaces(flatten(args)));
}

export function splitRow(keyCount: number | undefined, row: ScriptInputs['keys']): ScriptInputs {
  return keyCount === undefined ? NO_INPUTS : { keys: row.slice(0, keyCount), args: row.slice(keyCount), keyCount };
}

function fromObject(options: Argument | undefined, argumentsName: string): ScriptInputs {
  const keys = options?.property('keys');
  const inputs = fromLists(keys, options?.property(argumentsName));
  return !keys && mayHaveProperty(options?.value, 'keys') ? { ...inputs, keyCount: undefined } : inputs;
}

function fromLists(keyList: Argument | undefined, argumentList: Argument | undefined): ScriptInputs {
  const keys = keyList ? keyList.items() : [];
  const known = inKnownPlaces(keys ?? []);
  const keyCount = known.length === keys?.length ? known.length : undefined;
  return { keys: known, args: inKnownPlaces(argumentList?.items() ?? []), keyCount };
}

function inKnownPlaces(args: Argument[]): Argument[] {
  const end = args.findIndex(
    ({ isSpread, value, evaluator, node }) =>
      isSpread ||
      value.kind === 'array' ||
      (value.kind === 'unknown' && may(evaluator.resolver.valueOf(node), ({ kind }) => kind === 'list')),
  );
  return end === -1 ? args : args.slice(0, end);
}
