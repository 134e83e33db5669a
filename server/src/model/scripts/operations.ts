import type { ts } from 'ts-morph';
import { type Argument, madeArgument } from '../../commands/arguments';
import { isCommand } from '../../commands/table';
import type { Evaluator } from '../../resolve/evaluator';
import { joinParts, partsOf, unknown } from '../../resolve/value';
import type { Operation } from '../operation';
import { readCommand } from '../read-call';
import type { ScriptRun } from './inputs';
import { commandsOf, type LuaPart } from './lua-commands';

/** The commands of the script that a call runs, with its KEYS and ARGV put in. */
export function operationsInScript(call: Operation, evaluator: Evaluator): Operation[] {
  const { script } = call;
  if (!script?.text || call.command === 'SCRIPT') return [];
  const { text } = script;
  return commandsOf(text.lua).flatMap(({ command, span, args: written, conditions }): Operation[] => {
    if (command === undefined || !isCommand(command)) return [];
    const hop = text.placeOf(span);
    // What only the script knows has the whole literal for its node, so it is one value throughout.
    const whole = text.placeOf({ start: 0, end: 0 }).node;
    const args = written.map((parts) => argumentFrom(parts, script, whole, evaluator));
    const sent = readCommand({ command, form: 'raw', args }, call.client);
    return [{ ...call, ...sent, origin: 'script', via: [hop], script: undefined, inScript: { conditions } }];
  });
}

function argumentFrom(parts: LuaPart[], script: ScriptRun, node: ts.Expression, evaluator: Evaluator): Argument {
  const pieces = parts.map((part): Argument => {
    switch (part.kind) {
      case 'text':
        return madeArgument(evaluator, joinParts(node, [part.text]));
      case 'number':
        return madeArgument(evaluator, { kind: 'number', node, number: part.number });
      case 'KEYS':
      case 'ARGV':
        return script[part.kind === 'KEYS' ? 'keys' : 'args'][part.index - 1] ?? madeArgument(evaluator, unknown(node));
      case 'hole':
        return madeArgument(evaluator, unknown(script.text?.holes[part.index] ?? node));
      default:
        return madeArgument(evaluator, unknown(node), part.kind === 'spread');
    }
  });
  const [only, ...others] = pieces;
  if (only && others.length === 0) return only;
  return madeArgument(
    evaluator,
    joinParts(
      node,
      pieces.flatMap(({ value }) => partsOf(value)),
    ),
  );
}
