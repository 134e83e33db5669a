import { ts } from 'ts-morph';
import type { Dialect } from '../clients/dialect';
import type { Argument } from '../commands/arguments';
import { messages } from '../messages';
import type { Operation } from '../model/operation';
import type { SourceContext } from '../model/context';
import { listsOf } from '../patterns/lists/lists';
import { mayBeBinary } from '../patterns/values/binary';
import { variableOf } from '../syntax/variables';
import { passToHelper, typeArgumentsOf } from './edits/calls';
import { useHelper } from './edits/declarations';
import { type Fix, manualFix } from './fix';
import { canTakeSteps } from './round-trips';

/** How the replies to the chunks make up the reply to the whole. */
const REPLIES: [commands: RegExp, reply: 'values' | 'sum' | 'last'][] = [
  [/^(?:MGET|HMGET)$/, 'values'],
  [/^(?:DEL|UNLINK|EXISTS|TOUCH|HDEL|SADD|SREM|ZREM)$/, 'sum'],
  [/^[LR]PUSH$/, 'last'],
];

/**
 * Replaces a command that takes one long list by a helper that sends it a chunk at a time. Other commands can then run between
 * the chunks, and a failure leaves half of the work done. Only the author knows whether that matters.
 */
export function sendInChunks(context: SourceContext, call: Operation, elements: Argument[]): Fix | undefined {
  const { command, args, client } = call;
  const [list, ...others] = elements;
  if (!list || others.length > 0 || !canTakeSteps(context, call)) return undefined;
  if (args.some((argument) => (argument !== list && argument.isSpread) || mayBeBinary(context, argument.node)))
    return undefined;
  // Some clients take only the first of the keys that are spread into a call, which is another fault.
  if (list.isSpread && client.dialect.arrayPosition(command) !== undefined) return undefined;
  if (mayHoldLists(list)) return undefined;

  const size = context.settings.limits.maxBatchSize;
  const isObject = !list.isSpread && listsOf(context).listOf(list.node).form === 'object';
  const source = (name: string): string | undefined =>
    command === 'MSET' && isObject ? objectSender(name, client.dialect, size) : listSender(name, call, size);
  const wanted = `${client.dialect.method(command)}InChunks`;
  if (source(wanted) === undefined || (call.node.typeArguments && command !== 'MGET')) return undefined;
  const helper = useHelper(call.node, wanted, (name) => source(name) ?? '');
  const edits = passToHelper(
    call,
    helper.name + typeArgumentsOf(call),
    args.map(({ node }) => (ts.isParenthesizedExpression(node) ? node.expression : node)),
  );
  return manualFix(messages().commands.sendInChunks({ command, size }), edits && [...edits, ...helper.edits]);
}

/** The rest parameter of a wrapper, whose callers may pass one array as they would to the client. */
function mayHoldLists({ node }: Argument): boolean {
  const parameter = variableOf(node, ts.isParameter);
  if (!parameter?.dotDotDotToken) return false;
  return !/^(?:string|number)\[\]$/.test(parameter.type?.getText() ?? '');
}

function listSender(name: string, { command, args, client: { dialect } }: Operation, size: number): string | undefined {
  const reply = REPLIES.find(([commands]) => commands.test(command))?.[1];
  // Upstash answers HMGET with an object.
  if (!reply || (command === 'HMGET' && dialect.serializesValues)) return undefined;
  const hasKey = args.length > 1;
  const method = dialect.method(command);
  const takesAnyMember = hasKey && !command.startsWith('H') && !dialect.takesOnlyText;
  const item = !takesAnyMember ? 'string' : dialect.serializesValues ? 'unknown' : 'string | number';
  const items = item.includes('|') ? `(${item})[]` : `${item}[]`;
  // Such a client flattens its arguments once, so a spread chunk may itself hold arrays.
  const dots = dialect.coercesArguments ? '...' : dialect.keyListArgument('');
  const send = `await client.${method}(${hasKey ? 'key, ' : ''}${dots}chunk)`;

  const isGeneric = reply === 'values' && dialect.serializesValues;
  const type = reply !== 'values' ? 'number' : isGeneric ? 'unknown[]' : '(string | null)[]';
  const [start, step, result] = {
    values: [
      `const values: ${type} = []`,
      `const replies = ${send};\n    values.push(...replies)`,
      isGeneric ? 'values as Values' : 'values',
    ],
    sum: ['let count = 0', `count += ${send}`, 'count'],
    last: ['let length = 0', `length = ${send}`, 'length'],
  }[reply];
  return `async function ${name}${isGeneric ? '<Values extends unknown[]>' : ''}(
  client: { ${method}(${hasKey ? 'key: string, ' : ''}${dots}items: ${items}): Promise<${type}> },${hasKey ? '\n  key: string,' : ''}
  items: Iterable<${item}>,
): Promise<${isGeneric ? 'Values' : type}> {
  const all = typeof items === 'string' ? [items] : Array.from(items);
  ${start};
  for (let at = 0; at < all.length; at += ${size}) {
    const chunk = all.slice(at, at + ${size});
    ${step};
  }
  return ${result};
}`;
}

function objectSender(name: string, dialect: Dialect, size: number): string {
  const method = dialect.method('MSET');
  return `async function ${name}(
  client: { ${method}(values: Record<string, string>): Promise<unknown> },
  values: object,
): Promise<'OK'> {
  const entries = Object.entries(values);
  for (let at = 0; at < entries.length; at += ${size}) {
    const chunk = entries.slice(at, at + ${size});
    await client.${method}(Object.fromEntries(chunk));
  }
  return 'OK';
}`;
}
