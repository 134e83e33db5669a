import { ts } from 'ts-morph';
import { mayBeSharded } from '../../clients/dialect';
import { commandHasFlag, does } from '../../commands/table';
import { batchLoop } from '../../fixes/batch-loop/batch-loop';
import { destinationOf } from '../../flow/destinations';
import { guardsOf } from '../../flow/guards';
import { loopsAround } from '../../flow/loops';
import { comesFrom, variablesIn } from '../../flow/sources';
import { chained } from '../../flow/step-forward';
import { messages } from '../../messages';
import type { SourceContext } from '../../model/context';
import type { Operation } from '../../model/operation';
import { runsOnMostTurns } from '../../patterns/loops/most-turns';
import { runsPerItem } from '../../patterns/loops/round-trip-per-item';
import { contains, findOwn, unwrap } from '../../syntax/nodes';
import { isReassigned } from '../../syntax/references';
import type { Rule } from '../rule';

const ACKNOWLEDGES = new Set(['XACK', 'XACKDEL', 'XDEL']);

export const noCommandInLoop: Rule = {
  id: 'no-command-in-loop',
  summary: 'A command that is awaited once for each item of a list.',
  severity: 'info',
  isAboutServing: true,
  fix: 'MGET or a pipeline, in chunks',
  seesThrough: 'pass-throughs',
  *check(context) {
    const reported = new Set<ts.Node>();
    // A loop's finding stands on a client's own call if there is one, since only that has a fix.
    const directFirst = [...context.operations].sort((a, b) => Math.sign(a.via.length) - Math.sign(b.via.length));
    for (const call of directFirst) {
      // A cache library has no pipeline.
      if (call.batch || call.cache || !isBatchable(call) || !isAwaited(call.node)) continue;
      // The callbacks of `map` and `forEach` do not wait for each other.
      const loop = loopsAround(call.node)[0]?.node;
      if (!loop || !ts.isIterationStatement(loop, false) || !contains(loop.statement, call.node)) continue;
      if (reported.has(loop) || mustWait(context, call, loop)) continue;
      if (!runsOnMostTurns(call, loop) || !runsPerItem(context, call, loop)) continue;
      reported.add(loop);
      yield {
        calls: [call],
        message: messages().commands.roundTripPerItem({ command: call.command, remedy: remedyFor(call) }),
        fixes: () => [batchLoop(context, loop)],
      };
    }
  },
};

function remedyFor({ command, client }: Operation): 'concurrent' | 'mget' | 'pipeline' {
  if (mayBeSharded(client.topology)) return 'concurrent';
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

/** Whether the command claims the work that follows it, or records the work that is just done. */
function mustWait({ index }: SourceContext, call: Operation, loop: ts.IterationStatement): boolean {
  const { command, node, key } = call;
  const work = findOwn(loop.statement, ts.isAwaitExpression).filter(
    (wait) => !contains(wait, node) && !index.at(unwrap(wait.expression)),
  );
  const changes = commandHasFlag(command, 'write') || does(command, 'script');
  const dependsOnReply = (wait: ts.Node): boolean =>
    guardsOf(wait, { from: loop.statement.pos }).some(({ condition }) => comesFrom(condition, node));
  if (changes && work.some(dependsOnReply)) return true;
  if (!work.some((wait) => wait.end <= node.pos)) return false;
  const isOneKey =
    key !== undefined && !variablesIn(key.node).some((each) => contains(loop, each) || isReassigned(each));
  return ACKNOWLEDGES.has(command) || command.endsWith('PUBLISH') || (changes && isOneKey);
}
