import { ts } from 'ts-morph';
import type { OptionPath } from '../../clients/connection';
import { flatten } from '../../commands/arguments';
import { commandHasFlag } from '../../commands/table';
import type { Operation } from '../../model/operation';
import { type Client, clientOption, type Creation } from '../../model/clients';
import { perAnalysis } from '../../model/context';
import { propertyOf, textOf } from '../../resolve/value';
import { contains, type Invocation, unwrap } from '../../syntax/nodes';
import type { Span } from '../../syntax/span';
import { escapes, usesOfClient } from './client-uses';

export const CLOSES = /^(?:quit|QUIT|disconnect|destroy|close|end)$/;

/** The `new Redis`, the `createClient` or the `duplicate`, without arguments that may fill a screen. */
export function headOf(node: Invocation): Span {
  const callee = unwrap(node.expression);
  const first = ts.isCallExpression(node) && ts.isPropertyAccessExpression(callee) ? callee.name : node;
  return { start: first.getStart(), end: node.expression.end };
}

/** The property that sets an option, wherever it is written. */
export function optionDeclaration(creation: Creation, path: OptionPath): ts.ObjectLiteralElementLike | undefined {
  const owner = propertyOf(creation.options, ...path.slice(0, -1));
  return owner?.kind === 'object' ? owner.properties.get(path.at(-1) ?? '')?.declaration : undefined;
}

/** Where a finding about an option sits: on its name, or on the construction when it is set elsewhere. */
export function placeOfOption(creation: Creation, path: OptionPath): ts.Node | Span {
  const name = optionDeclaration(creation, path)?.name;
  return name && contains(creation.node, name) ? name : headOf(creation.node);
}

/** Such a client has no connection to hold, to share or to lose. */
export function speaksHttp({ dialect, topology }: Client): boolean {
  return dialect.connection(topology).opens === 'never';
}

/** Whether a command holds its connection until something happens on the server. Inside MULTI none does. */
export function blocks(call: Operation): boolean {
  if (call.batch?.kind === 'multi') return false;
  if (!call.command.startsWith('XREAD')) return commandHasFlag(call.command, 'blocking');
  return flatten(call.args).some(
    ({ value }) =>
      textOf(value)?.toUpperCase() === 'BLOCK' || (propertyOf(value, 'BLOCK')?.kind ?? 'undefined') !== 'undefined',
  );
}

/**
 * Whether a client is meant to wait: the file blocks on it, or it looks made for a BullMQ worker.
 * A duplicate copies its original's options, so what holds for the one holds for the other.
 */
export const waitsOnPurpose = perAnalysis(({ operations, usage }) => {
  const blocking = operations.filter(blocks);
  const waiting = new Set<Creation>();
  for (const first of [...blocking.map(({ client }) => client.creation), ...usage.creations.filter(isForWorker)]) {
    for (let creation = first; creation; creation = creation.original) waiting.add(creation);
  }
  // A client whose origin is not known may be any of the file's.
  const mayBeAny = blocking.some(({ client }) => !client.creation);
  return (creation: Creation): boolean => mayBeAny || waiting.has(creation);
});

function isForWorker(creation: Creation): boolean {
  const retries =
    clientOption(creation, 'maxRetriesPerRequest') ?? clientOption(creation, 'redisOptions', 'maxRetriesPerRequest');
  const mayBeNull =
    retries?.kind === 'null' || (retries?.kind === 'unknown' && /\bnull\b/.test(retries.node.getText()));
  return mayBeNull && escapes(usesOfClient(creation.node));
}
