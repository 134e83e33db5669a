import { ts } from 'ts-morph';
import { passToHelper, typeArgumentsOf } from '../../edits/calls';
import { useHelper } from '../../edits/declarations';
import type { Argument } from '../../redis/arguments';
import type { RedisCall } from '../../redis/call';
import type { Dialect } from '../../redis/dialect';
import { type Fix, hidingFix, type SourceContext } from '../rule';
import { listsOf } from './lists';
import { isReplaceable, mayBeBinary } from './replaceable';

/** How the replies to the chunks make up the reply to the whole. */
const REPLIES: [commands: RegExp, reply: 'values' | 'sum' | 'last'][] = [
  [/^(?:MGET|HMGET)$/, 'values'],
  [/^(?:DEL|UNLINK|EXISTS|TOUCH|HDEL|SADD|SREM|ZREM)$/, 'sum'],
  [/^[LR]PUSH$/, 'last'],
];

/** Replaces a command that takes one long list by a helper that sends it a chunk at a time. */
export function sendInChunks(context: SourceContext, call: RedisCall, elements: Argument[]): Fix | undefined {
  const { command, args, client } = call;
  const [list, ...others] = elements;
  if (!list || others.length > 0 || call.form !== 'method' || !isReplaceable(call)) return undefined;
  if (args.some((argument) => (argument !== list && argument.isSpread) || mayBeBinary(context, argument.node)))
    return undefined;
  // node-redis takes only the first of the keys that are spread into a call, which is another fault.
  if (list.isSpread && client.dialect.family === 'node-redis') return undefined;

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
  return hidingFix(`Send ${command} in chunks of ${size}`, edits && [...edits, ...helper.edits]);
}

function listSender(name: string, { command, args, client: { dialect } }: RedisCall, size: number): string | undefined {
  const reply = REPLIES.find(([commands]) => commands.test(command))?.[1];
  // Upstash answers HMGET with an object.
  if (!reply || (command === 'HMGET' && dialect.serializesValues)) return undefined;
  const hasKey = args.length > 1;
  const method = dialect.method(command);
  const takesAnyMember = hasKey && !command.startsWith('H') && dialect.family !== 'node-redis';
  const item = !takesAnyMember ? 'string' : dialect.serializesValues ? 'unknown' : 'string | number';
  const items = item.includes('|') ? `(${item})[]` : `${item}[]`;
  // The typings of ioredis take an array after a key for only some commands.
  const dots = dialect.keyListArgument('') || (hasKey && dialect.family === 'ioredis' ? '...' : '');
  const send = `await client.${method}(${hasKey ? 'key, ' : ''}${dots}all.slice(at, at + ${size}))`;

  // MGET may have been given one key in place of a list.
  const all = `${command === 'MGET' ? `typeof items === 'string' ? [items] : ` : ''}Array.from(items)`;
  const isGeneric = reply === 'values' && dialect.serializesValues;
  const type = reply !== 'values' ? 'number' : isGeneric ? 'unknown[]' : '(string | null)[]';
  const [start, step, result] = {
    values: [`const values: ${type} = []`, `values.push(...(${send}))`, isGeneric ? 'values as Values' : 'values'],
    sum: ['let count = 0', `count += ${send}`, 'count'],
    last: ['let length = 0', `length = ${send}`, 'length'],
  }[reply];
  return `async function ${name}${isGeneric ? '<Values extends unknown[]>' : ''}(
  client: { ${method}(${hasKey ? 'key: string, ' : ''}${dots}items: ${items}): Promise<${type}> },${hasKey ? '\n  key: string,' : ''}
  items: Iterable<${item}>,
): Promise<${isGeneric ? 'Values' : type}> {
  const all = ${all};
  ${start};
  for (let at = 0; at < all.length; at += ${size}) {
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
    await client.${method}(Object.fromEntries(entries.slice(at, at + ${size})));
  }
  return 'OK';
}`;
}
