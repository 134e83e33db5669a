import { getKeyIndexes } from '@ioredis/commands';
import { ts } from 'ts-morph';
import { RAW_METHODS } from '../clients/libraries';
import { commandOfMethod, MODULE_NAMESPACES } from '../commands/methods';
import { commandHasFlag, isCommand } from '../commands/table';
import { methodCall, unwrap } from '../syntax/nodes';

// Which calls are worth resolving is asked twice: of a file's text, to spare parsing it, and of each call in its tree.
// Both answers come from `mayBeCommand`, and the first must say yes wherever the second would.

export const RUNS_BATCH = new Set(['exec', 'EXEC', 'execAsPipeline', 'execTyped', 'execAsPipelineTyped', 'execBuffer']);

const GLOBALS = new Set(['Object', 'Reflect', 'console']);
const NAMED_FIRST = new Set(['KEYS', 'SELECT', 'OBJECT', 'DEBUG']);

const BEFORE_NAME = String.raw`(?:\.(?:\s*\/\/.*\n){0,20}|\*\/|\[\s*['"\`])\s*`;
const CALL_FOLLOWS = String.raw`(?:['"\`]\s*\])?[\s)!]*(?:[(<]|\?\.\s*[(<]|\/[*/]|(?:as|satisfies)\s)`;
const METHOD_CALL = new RegExp(`${BEFORE_NAME}([A-Za-z_]\\w*)\\b(?=${CALL_FOLLOWS})`, 'g');
const MODULE_COMMAND = new RegExp(String.raw`\.\s*(?:${[...MODULE_NAMESPACES].join('|')})[\s)!?]*\.\s*\w+\s*[(<]`);
const PLAIN_RECEIVER = /[^\w$.#\s]\s*(\w+)$/;
const CALLS_FACTORY = /\bcreate(?:Client|ClientPool|Cluster|Sentinel)\b|\.(?:duplicate|fromEnv)\s*\(/;
const NAMES_CLASS =
  /\bnew\s[\s(\w$.]{0,80}(?:redis|valkey|cluster)|['"](?:ioredis|iovalkey|@upstash\/redis|@vercel\/kv)/i;

const SENTENCE = String.raw`(?:'[^' \n]* |"[^" \n]* |\`[^\`{ \n]* )`;

/** How an argument list may start. A `literal` is an object, a function or `this`, and a `sentence` is text with a space. */
const OPENINGS = {
  none: /\(\s*\)/y,
  literal: /\(\s*(?:\{|(?:\([^()]*\)|\w+)\s*=>|this\s*[,)])/y,
  sentence: new RegExp(String.raw`\(\s*${SENTENCE}`, 'y'),
  wordThenSentence: new RegExp(String.raw`\(\s*['"]\w+['"]\s*,\s*${SENTENCE}`, 'y'),
  wordThenList: /\(\s*['"`][\w.]+['"`]\s*,\s*(?:\[|[\w.]+\s*[,)])/y,
};

type Opening = keyof typeof OPENINGS | 'other';

/** Whether a file may send a command or make a client. When not, it need not be parsed. */
export function mayUseRedis(text: string): boolean {
  for (const { 0: matched, 1: method = '', index } of text.matchAll(METHOD_CALL)) {
    if (!isCommandsName(method)) continue;
    const receiver = matched.startsWith('.')
      ? PLAIN_RECEIVER.exec(text.slice(Math.max(0, index - 40), index))?.[1]
      : undefined;
    if (mayBeCommand(method, receiver, openingAt(text, index + matched.length))) return true;
  }
  return MODULE_COMMAND.test(text) || CALLS_FACTORY.test(text) || namesClientClass(text);
}

/** A file that makes a client with `new` names its package, or a class of the kind. */
export function namesClientClass(text: string): boolean {
  return NAMES_CLASS.test(text);
}

/** A way to read a call as a command. In `client.json.get(...)` the client's member is `json`. */
export interface CommandTarget {
  receiver: ts.Expression;
  member: string;
  method: string;
}

export function commandTargets(node: ts.CallExpression, text: string): CommandTarget[] {
  const call = methodCall(node);
  if (!call) return [];
  const { name, receiver } = call;
  const receiverName = ts.isIdentifier(receiver) ? receiver.text : undefined;
  const isCandidate =
    RUNS_BATCH.has(name) ||
    (isCommandsName(name) && mayBeCommand(name, receiverName, openingAt(text, node.arguments.pos - 1)));
  const targets = isCandidate ? [{ receiver, member: name, method: name }] : [];
  const namespace = unwrap(receiver);
  if (!ts.isPropertyAccessExpression(namespace) || !MODULE_NAMESPACES.has(namespace.name.text)) return targets;
  const member = namespace.name.text;
  return [...targets, { receiver: namespace.expression, member, method: `${member}.${name}` }];
}

function isCommandsName(method: string): boolean {
  return mayBeCommand(method, undefined, 'wordThenList');
}

function openingAt(text: string, offset: number): Opening {
  for (const [opening, pattern] of Object.entries(OPENINGS)) {
    pattern.lastIndex = offset;
    if (pattern.test(text)) return opening as Opening;
  }
  return 'other';
}

/** `map.keys()`, `rows.sort((a, b) => ...)` and `log.info('Job done')` are no commands, whatever their receivers. */
function mayBeCommand(method: string, receiver: string | undefined, opening: Opening): boolean {
  if (receiver !== undefined && GLOBALS.has(receiver)) return false;
  // So many other things have a `send` that only a name and a list make it worth a look.
  if (method === 'send') return RAW_METHODS.has(method) && opening === 'wordThenList';
  if (RAW_METHODS.has(method)) return opening !== 'none' && opening !== 'literal';
  const meaning = commandOfMethod(method);
  if (!meaning || opening === 'other' || opening === 'wordThenList') return meaning !== undefined;
  // INFO takes names of sections, and DEBUG a subcommand, which a key may follow.
  if (opening === 'sentence') return meaning.command !== 'INFO' && meaning.command !== 'DEBUG';
  if (opening === 'wordThenSentence') return meaning.command !== 'INFO';
  return !takesTextFirst(meaning.command);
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

const REDIS_ONLY = String.raw`h(?:get|getall|set|mset|mget|del|incrby|setnx|exists|keys|vals)|p?setex|setnx|z(?:add|rem|range|revrange|rangebyscore|incrby|score|card|remrangebyscore)|s(?:add|rem|members|ismember|card)|[lr](?:push|pop)|l(?:range|trim)|x(?:add|readgroup|ack)|pexpire|incrby|evalsha|flush(?:db|all)`;
const REDIS_ONLY_CALL = new RegExp(String.raw`\.(?:${REDIS_ONLY})(?:Async)?\s*[(<]`, 'i');

/** Whether some code calls a method that only Redis has. */
export function callsRedisOnlyMethod(text: string): boolean {
  return REDIS_ONLY_CALL.test(text);
}

export function isRedisOnlyMethod(name: string): boolean {
  return callsRedisOnlyMethod(`.${name}(`);
}
