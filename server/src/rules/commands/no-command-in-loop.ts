import { ts } from 'ts-morph';
import { commandHasFlag, does } from '../../commands/table';
import { batchLoop } from '../../fixes/batch-loop/batch-loop';
import { destinationOf } from '../../flow/destinations';
import { guardsOf, statementsOf } from '../../flow/guards';
import { loopsAround, measuredList } from '../../flow/loops';
import { chained } from '../../flow/step-forward';
import { messages } from '../../messages';
import type { RedisCall } from '../../model/call';
import { empties, testsLimit } from '../../patterns/lists/chunks';
import { runsPerItem } from '../../patterns/loops/round-trip-per-item';
import { contains, findAll, findOwn, perNode } from '../../syntax/nodes';
import type { Rule } from '../rule';

const ACKNOWLEDGES = new Set(['XACK', 'XACKDEL', 'XDEL']);

export const noCommandInLoop: Rule = {
  id: 'no-command-in-loop',
  summary: 'A command that is awaited once for each item of a list.',
  severity: 'warning',
  fix: 'MGET or a pipeline, in chunks',
  *check(context) {
    for (const call of context.calls) {
      if (call.batch || !isBatchable(call) || !isAwaited(call.node)) continue;
      // The callbacks of `map` and `forEach` do not wait for each other.
      const loop = loopsAround(call.node)[0]?.node;
      if (!loop || !ts.isIterationStatement(loop, false) || !contains(loop.statement, call.node)) continue;
      if (acknowledgesWork(call, loop) || !runsOnMostTurns(call, loop) || !runsPerItem(context, call, loop)) continue;
      yield {
        at: call.name,
        calls: [call],
        message: messages().commands.roundTripPerItem({ command: call.command, remedy: remedyFor(call) }),
        fixes: () => [batchLoop(context, loop)],
      };
    }
  },
};

function remedyFor({ command, client }: RedisCall): 'concurrent' | 'mget' | 'pipeline' {
  if (client.topology === 'cluster' || client.topology === 'either') return 'concurrent';
  return command === 'GET' ? 'mget' : 'pipeline';
}

function isBatchable({ command, options, node }: RedisCall): boolean {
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
function acknowledgesWork({ command, node }: RedisCall, { statement }: ts.IterationStatement): boolean {
  if (!ACKNOWLEDGES.has(command)) return false;
  const isOtherWork = (wait: ts.AwaitExpression): boolean => wait.end <= node.pos;
  return findOwn(statement, ts.isAwaitExpression).some(isOtherWork);
}

/** Not when it handles an error, ends the loop, or waits for a buffer to fill. */
function runsOnMostTurns({ node }: RedisCall, loop: ts.IterationStatement): boolean {
  for (let child: ts.Node = node; child !== loop; child = child.parent) {
    const last = statementsOf(child).at(-1);
    const endsLoop =
      last &&
      (ts.isReturnStatement(last) ||
        ts.isThrowStatement(last) ||
        (ts.isBreakStatement(last) && !ts.isCaseOrDefaultClause(child) && !ts.isCaseOrDefaultClause(child.parent)));
    const isCleanUp =
      ts.isCatchClause(child) || (ts.isTryStatement(child.parent) && child.parent.finallyBlock === child);
    if (endsLoop || isCleanUp || ts.isReturnStatement(child)) return false;
  }
  const periodic = periodicTests(loop);
  if (periodic.length === 0) return true;
  return !guardsOf(node, { from: loop.statement.pos }).some(({ condition }) =>
    periodic.some((test) => contains(condition, test)),
  );
}

/** `done % 100 === 0`, or a limit on a buffer that the loop empties. */
const periodicTests = perNode(({ statement }: ts.IterationStatement): ts.Expression[] => {
  const names = [...findAll(statement, ts.isIdentifier), ...findAll(statement, ts.isPropertyAccessExpression)];
  const emptied = new Set(names.filter(empties).map((name) => name.getText()));
  const isBuffer = (side: ts.Expression): boolean => emptied.has(measuredList(side)?.getText() ?? '');
  return findAll(statement, testsLimit).filter(
    ({ left, operatorToken, right }) =>
      operatorToken.kind === ts.SyntaxKind.PercentToken || isBuffer(left) || isBuffer(right),
  );
});
