import { getKeyIndexes } from '@ioredis/commands';
import { ts } from 'ts-morph';
import { methodCall, unwrap } from '../project/syntax';
import { commandHasFlag, commandOfMethod, isCommand, MODULE_NAMESPACES, RAW_METHODS } from './commands';

// Which calls are worth resolving is asked twice: of a file's text, to spare parsing it, and of each call in its tree.
// Both answers come from `mayBeCommand`, and the first must say yes wherever the second would.

export const RUNS_BATCH = new Set(['exec', 'EXEC', 'execAsPipeline', 'execTyped', 'execAsPipelineTyped', 'execBuffer']);

const GLOBALS = new Set(['Object', 'Reflect', 'console']);
const NAMED_FIRST = new Set(['KEYS', 'SELECT', 'OBJECT']);

const COMMENT = String.raw`\/[*/]`;
const BEFORE_NAME = String.raw`(?:\.(?:\s*\/\/.*\n){0,20}|\*\/|\[\s*['"\`])\s*`;
const CALL_FOLLOWS = String.raw`(?:['"\`]\s*\])?[\s)!]*(?:[(<]|\?\.|${COMMENT}|(?:as|satisfies)\s)`;
const METHOD_CALL = new RegExp(`${BEFORE_NAME}([A-Za-z_]\\w*)\\b(?=${CALL_FOLLOWS})`, 'g');
const MODULE_COMMAND = new RegExp(String.raw`\.\s*(?:${[...MODULE_NAMESPACES].join('|')})[\s)!?]*\.\s*\w+\s*[(<]`);
const PLAIN_RECEIVER = /[^\w$.#\s]\s*(\w+)$/;
const MAKES_CLIENT = /create(?:Client|Cluster|Sentinel)|\.duplicate\s*\(|\.fromEnv\s*\(/;

type FirstArgument = 'none' | 'object' | 'other';

/** Whether a file may send a command or make a client. When not, it need not be parsed. */
export function mayUseRedis(text: string): boolean {
  for (const { 0: matched, 1: method = '', index } of text.matchAll(METHOD_CALL)) {
    if (!mayBeCommand(method, undefined, 'other')) continue;
    const receiver = matched.startsWith('.')
      ? PLAIN_RECEIVER.exec(text.slice(Math.max(0, index - 40), index))?.[1]
      : undefined;
    const opening = /^\(\s*([){])/.exec(text.slice(index + matched.length, index + matched.length + 80))?.[1];
    if (mayBeCommand(method, receiver, opening === ')' ? 'none' : opening ? 'object' : 'other')) return true;
  }
  return MODULE_COMMAND.test(text) || MAKES_CLIENT.test(text) || (namesClientClass(text) && /\bnew\s/.test(text));
}

/** A file that makes a client with `new` names its class or its package somewhere. */
export function namesClientClass(text: string): boolean {
  return /redis|valkey|cluster|@vercel\/kv/i.test(text);
}

/** A way to read a call as a command. In `client.json.get(...)` the client's member is `json`. */
export interface CommandTarget {
  receiver: ts.Expression;
  member: string;
  method: string;
}

export function commandTargets(node: ts.CallExpression): CommandTarget[] {
  const call = methodCall(node);
  if (!call) return [];
  const { name, receiver } = call;
  const [first] = node.arguments;
  const firstArgument = !first ? 'none' : ts.isObjectLiteralExpression(first) ? 'object' : 'other';
  const isCandidate =
    RUNS_BATCH.has(name) || mayBeCommand(name, ts.isIdentifier(receiver) ? receiver.text : undefined, firstArgument);
  const targets = isCandidate ? [{ receiver, member: name, method: name }] : [];
  const namespace = unwrap(receiver);
  if (!ts.isPropertyAccessExpression(namespace) || !MODULE_NAMESPACES.has(namespace.name.text)) return targets;
  const member = namespace.name.text;
  return [...targets, { receiver: namespace.expression, member, method: `${member}.${name}` }];
}

/** `map.keys()` and `schema.object({...})` are no commands, whatever their receivers: those commands take text first. */
function mayBeCommand(method: string, receiver: string | undefined, firstArgument: FirstArgument): boolean {
  if (receiver !== undefined && GLOBALS.has(receiver)) return false;
  if (RAW_METHODS.has(method)) return firstArgument === 'other';
  const command = commandOfMethod(method)?.command;
  return command !== undefined && (firstArgument === 'other' || !takesTextFirst(command));
}

function takesTextFirst(command: string): boolean {
  if (NAMED_FIRST.has(command)) return true;
  if (
    command.startsWith('MSET') ||
    !isCommand(command) ||
    (commandHasFlag(command, 'movablekeys') && command !== 'SORT')
  )
    return false;
  return commandHasFlag(command, 'pubsub') ? false : getKeyIndexes(command.toLowerCase(), ['', '']).includes(0);
}
