import type { ts } from 'ts-morph';
import { commandHasFlag, does, removes } from '../../commands/table';
import { setClientOption } from '../../fixes/edits/client-options';
import { manualFix } from '../../fixes/fix';
import { messages } from '../../messages';
import type { Operation } from '../../model/operation';
import { type Creation, mayHaveClientOption } from '../../model/clients';
import type { SourceContext } from '../../model/context';
import { hasNx } from '../../patterns/caching/cache-commands';
import { blocks, placeOfOption, waitsOnPurpose } from '../../patterns/connections/creations';
import { retryAround } from '../../patterns/connections/retry-loops';
import { numberOf, propertyOf } from '../../resolve/value';
import type { Report, Rule } from '../rule';

export const maxRetries: Rule = {
  id: 'max-retries',
  summary: 'More than three retries for a command, or a retry loop round a write.',
  severity: 'hint',
  fix: 'lower the number of retries',
  seesThrough: 'pass-throughs',
  *check(context) {
    for (const creation of context.usage.creations) yield* checkOptions(context, creation);
    for (const write of retriedWrites(context.operations)) {
      yield { calls: [write], message: messages().connections.retriedWrite({ command: write.command }) };
    }
  },
};

function* checkOptions(context: SourceContext, creation: Creation): Iterable<Report> {
  const { retries } = creation.connection;
  if (!retries) return;
  const { path, byDefault } = retries;
  const limit = context.settings.limits.maxRetries;
  const value = propertyOf(creation.options, ...path);
  const isDefault = context.settings.preset === 'strict' && keepsDefault(creation, path);
  const count = value?.kind === 'null' ? Infinity : isDefault ? byDefault : numberOf(value);
  if (count === undefined || count <= limit || waitsOnPurpose(context)(creation)) return;
  const option = path.join('.');
  yield {
    at: placeOfOption(creation, path),
    message: messages().connections.manyRetries({ count, isDefault, option, limit }),
    fixes: () => [
      manualFix(messages().connections.setRetries({ option, limit }), setClientOption(creation, path, String(limit))),
    ],
  };
}

function keepsDefault(creation: Creation, path: string[]): boolean {
  const isSwitchedOff = propertyOf(creation.options, ...path.slice(0, -1))?.kind === 'boolean';
  return !creation.isDuplicate && !isSwitchedOff && !mayHaveClientOption(creation, ...path);
}

/** The first write of each retry loop. */
function retriedWrites(calls: Operation[]): Operation[] {
  const writes = new Map<ts.Node, Operation>();
  const contended = new Set<ts.Node>();
  for (const call of calls) {
    const contends = call.command === 'WATCH' || hasNx(call);
    const isWrite =
      commandHasFlag(call.command, 'write') && !removes(call.command) && !does(call.command, 'move') && !blocks(call);
    const loop = contends || (isWrite && !call.hasUnknownOptions) ? retryAround(call.node) : undefined;
    if (loop && contends) contended.add(loop);
    else if (loop && !writes.has(loop)) writes.set(loop, call);
  }
  // Taking a lock and an optimistic transaction both work by trying again.
  return [...writes].flatMap(([loop, write]) => (contended.has(loop) ? [] : [write]));
}
