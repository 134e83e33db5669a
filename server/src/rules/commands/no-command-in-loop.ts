import { ts } from 'ts-morph';
import { commandHasFlag, does } from '../../commands/table';
import { batchLoop } from '../../fixes/batch-loop/batch-loop';
import { destinationOf } from '../../flow/destinations';
import { loopsAround } from '../../flow/loops';
import { chained } from '../../flow/step-forward';
import { messages } from '../../messages';
import type { Operation } from '../../model/operation';
import { runsOnMostTurns } from '../../patterns/loops/most-turns';
import { runsPerItem } from '../../patterns/loops/round-trip-per-item';
import { contains, findOwn } from '../../syntax/nodes';
import type { Rule } from '../rule';

const ACKNOWLEDGES = new Set(['XACK', 'XACKDEL', 'XDEL']);

export const noCommandInLoop: Rule = {
  id: 'no-command-in-loop',
  summary: 'A command that is awaited once for each item of a list.',
  severity: 'warning',
  fix: 'MGET or a pipeline, in chunks',
  *check(context) {
    for (const call of context.operations) {
      if (call.batch || !isBatchable(call) || !isAwaited(call.node)) continue;
      // The callbacks of `map` and `forEach` do not wait for each other.
      const loop = loopsAround(call.node)[0]?.node;
      if (!loop || !ts.isIterationStatement(loop, false) || !contains(loop.statement, call.node)) continue;
      if (acknowledgesWork(call, loop) || !runsOnMostTurns(call, loop) || !runsPerItem(context, call, loop)) continue;
      yield {
        calls: [call],
        message: messages().commands.roundTripPerItem({ command: call.command, remedy: remedyFor(call) }),
        fixes: () => [batchLoop(context, loop)],
      };
    }
  },
};

function remedyFor({ command, client }: Operation): 'concurrent' | 'mget' | 'pipeline' {
  if (client.topology === 'cluster' || client.topology === 'either') return 'concurrent';
  return command === 'GET' ? 'mget' : 'pipeline';
}

function isBatchable({ command, options, node }: Operation): boolean {
  if (does(command, 'scan', 'subscribe', 'unsubscribe', 'connect') || commandHasFlag(command, 'blocking')) return false;
  if (['WATCH', 'WAIT', 'MONITOR'].includes(command)) return false;
  // A lock is taken just before the work that it protects.
  return !(options.has('NX') && command === 'SET' && !destinationOf(node).isDiscarded);
}

function isAwaited(node: ts.CallExpression): boolean {
  const reply = destinationOf(node);
  const next = chained(reply.expression, 'then');
  return reply.isAwaited || (next !== undefined && isAwaited(next));
}

/** A message is acknowledged as soon as it is handled, or a crash would have the whole batch handled again. */
function acknowledgesWork({ command, node }: Operation, { statement }: ts.IterationStatement): boolean {
  if (!ACKNOWLEDGES.has(command)) return false;
  const isOtherWork = (wait: ts.AwaitExpression): boolean => wait.end <= node.pos;
  return findOwn(statement, ts.isAwaitExpression).some(isOtherWork);
}
