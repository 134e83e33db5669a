import { ts } from 'ts-morph';
import { KEY_WRITERS, type KeyWriter } from '../clients/key-writers';
import { may } from '../resolve/resolved';
import { joinParts, mayHaveProperty, partsOf, propertyOf, type StringPart, type Value } from '../resolve/value';
import { callsInOrder, type Invocation, methodCall } from '../syntax/nodes';
import { isAddress } from './addresses';
import type { Client } from './clients';
import { candidates } from './companions';
import { entryFor, moduleOf } from './package-calls';
import type { RedisUsage } from './usage';

/** The keys of one queue, session store or rate limiter. */
export interface LibraryKeys {
  node: Invocation;
  writer: KeyWriter;
  /** What stands before the writer's last part. */
  start: StringPart[];
  client: Client | undefined;
  /** What the client puts before them. Nothing when that, or the library's own prefix, may be set out of sight. */
  prefix: StringPart[] | undefined;
  alwaysExpires: boolean;
}

export function libraryKeysIn(usage: RedisUsage): LibraryKeys[] {
  return candidates(usage, KEY_WRITERS).flatMap((node) => {
    const writer = entryFor(usage, node, KEY_WRITERS);
    if (!writer) return [];
    const { evaluator } = usage;
    const args = node.arguments ?? [];
    const given = args
      .slice(writer.optionsFrom)
      .filter((each) => !isAddress(evaluator, each))
      .map((each) => evaluator.evaluate(each));
    if (writer.queue === 'registration')
      return given.flatMap((options) => keysOf(usage, node, writer, options, propertyOf(options, 'name')) ?? []);
    const options = given.find(({ kind }) => kind === 'object') ?? given[0];
    return keysOf(usage, node, writer, options, args[0] && evaluator.evaluate(args[0])) ?? [];
  });
}

function keysOf(
  usage: RedisUsage,
  node: Invocation,
  writer: KeyWriter,
  options: Value | undefined,
  name: Value | undefined,
): LibraryKeys | undefined {
  const { queue, separator, store, expires } = writer;
  if (store && !comesFrom(usage, propertyOf(options, 'store'), store)) return undefined;
  const paths = writer.prefixOptions.map((option) => option.split('.'));
  const option = paths.map((path) => propertyOf(options, ...path)).find((value) => value && value.kind !== 'undefined');
  const isUnseen = !option && (queue === 'registration' || paths.some((path) => mayHaveProperty(options, ...path)));
  const own = option ? partsOf(option) : [writer.defaultPrefix];
  const ofQueue = queue
    ? [...(name ? partsOf(name) : mayHaveProperty(options, 'name') ? [node] : ['default']), separator]
    : [];
  const client = clientIn(usage, writer, options);
  return {
    node,
    writer,
    start: partsOf(joinParts(node, [...own, separator, ...ofQueue])),
    client,
    prefix: isUnseen ? undefined : clientPrefix(writer, client),
    alwaysExpires: !!expires && !(expires.unless && mayHaveProperty(options, expires.unless)),
  };
}

function comesFrom({ evaluator: { resolver } }: RedisUsage, value: Value | undefined, module: string): boolean {
  const items = value ? resolver.valueOf(value.node) : [];
  return may(items, (item) => item.kind === 'external' && moduleOf(resolver, item) === module);
}

function clientIn(usage: RedisUsage, { clientOption }: KeyWriter, options: Value | undefined): Client | undefined {
  const property = clientOption && options?.kind === 'object' ? options.properties.get(clientOption) : undefined;
  if (!property) return undefined;
  const { declaration } = property;
  if (ts.isShorthandPropertyAssignment(declaration)) return usage.clientOf(declaration.name);
  if (ts.isPropertyAssignment(declaration) && !ts.isFunctionLike(declaration.initializer))
    return usage.clientOf(declaration.initializer);
  const receivers = callsInOrder(declaration).flatMap((call) => methodCall(call)?.receiver ?? []);
  return receivers.map((receiver) => usage.clientOf(receiver)).find(Boolean);
}

function clientPrefix({ queue, clientOption }: KeyWriter, client: Client | undefined): StringPart[] | undefined {
  // A queue's scripts make key names of their own, so it takes no client with a prefix.
  if (queue) return [];
  if (!client || client.mayHaveUnseenPrefix) return undefined;
  return clientOption === 'sendCommand' && client.dialect.sendsRawAsIs ? [] : client.keyPrefix;
}
