import { ts } from 'ts-morph';
import { type Argument, flatten, readArgument } from '../../commands/arguments';
import { textOf } from '../../resolve/value';
import { calledName } from '../../syntax/nodes';
import type { Operation } from '../operation';
import type { ScriptDefinition } from './definitions';
import { evalInputs, NO_INPUTS, type ScriptRun } from './inputs';
import { readScriptText } from './text';

/** The script that a client's own command runs or loads. */
export function scriptOf(
  { command, form, args, client }: Pick<Operation, 'command' | 'form' | 'args' | 'client'>,
  node: ts.CallExpression,
): ScriptRun | undefined {
  if (command === 'SCRIPT') {
    const source = loadedBy(node, args);
    return source && { ...NO_INPUTS, text: readScriptText(source) };
  }
  if (!command.startsWith('EVAL')) return undefined;
  const spelling = form === 'raw' ? undefined : client.dialect.scriptInputs;
  const [first, ...rest] = spelling ? args : flatten(args);
  if (!first || first.isSpread) return undefined;
  const inputs = evalInputs(spelling, rest);
  if (!command.startsWith('EVALSHA')) return { ...inputs, text: readScriptText(first) };
  const hash = first.evaluator.definition(first.node);
  const load = ts.isAwaitExpression(hash) ? first.evaluator.definition(hash.expression) : undefined;
  if (!load || !ts.isCallExpression(load)) return { ...inputs, text: undefined };
  const source = loadedBy(
    load,
    load.arguments.map((each) => readArgument(first.evaluator, each)),
  );
  return { ...inputs, text: source && readScriptText(source), definition: { node: load, keyCount: undefined } };
}

function loadedBy(node: ts.CallExpression, [first, second]: Argument[]): Argument | undefined {
  if (/^script_?load$/i.test(calledName(node))) return first;
  return textOf(first?.value)?.toUpperCase() === 'LOAD' ? second : undefined;
}

/** A call of a script that is defined elsewhere. Of several definitions under one name, none can be read. */
export function runOf([definition, ...others]: ScriptDefinition[], args: Argument[]): ScriptRun {
  if (!definition || others.length > 0) return { ...NO_INPUTS, text: undefined, isDefined: true };
  return { ...definition.inputs(args), text: readScriptText(definition.source), definition, isDefined: true };
}
