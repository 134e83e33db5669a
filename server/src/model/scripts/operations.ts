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
  const { script, node, client, batch, hasExtraArguments } = call;
  if (!script?.text || call.command === 'SCRIPT') return [];
  const { text } = script;
  return commandsOf(text.lua).flatMap(({ command, span, args: written, conditions }): Operation[] => {
    if (command === undefined || !isCommand(command)) return [];
    const hop = text.placeOf(span);
    // What only the script knows has the whole literal for its node, so it is one value throughout.
    const whole = text.placeOf({ start: 0, end: 0 }).node;
    return withKeysCountedOut(written, script).map((parts) => {
      const args = parts.map((each) => argumentFrom(each, script, whole, evaluator));
      const sent = readCommand({ command, form: 'raw', args, client }, node);
      return { ...sent, batch, hasExtraArguments, origin: 'script', via: [hop], inScript: { conditions } };
    });
  });
}

/** The arguments of each time that a command is sent, where the call shows all the KEYS that it goes through. */
function withKeysCountedOut(args: LuaPart[][], { keys, keyCount }: ScriptRun): LuaPart[][][] {
  const many = args.flat().find((part) => part.kind === 'each key' || part.kind === 'all keys');
  if (!many || !('span' in many) || keys.length !== keyCount || keyCount < many.index) return [args];
  const each = keys.map((_, at): LuaPart => ({ kind: 'KEYS', index: at + 1, span: many.span })).slice(many.index - 1);
  if (many.kind === 'all keys')
    return [args.flatMap((parts) => (parts[0] === many ? each.map((key) => [key]) : [parts]))];
  return each.map((key) => args.map((parts) => parts.map((part) => (part === many ? key : part))));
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
        return madeArgument(evaluator, unknown(node), part.kind === 'spread' || part.kind === 'all keys');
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
