import { ts } from 'ts-morph';
import type { Argument } from '../../commands/arguments';
import { DELETES, does } from '../../commands/table';
import { safeFix } from '../../fixes/fix';
import { guardList, isAlwaysList } from '../../fixes/guard-list';
import { isNothing } from '../../flow/comparisons';
import { statementOf } from '../../flow/guards';
import { loopsAround } from '../../flow/loops';
import { sourcesOf } from '../../flow/sources';
import { messages } from '../../messages';
import type { RedisCall } from '../../model/call';
import { perAnalysis, type SourceContext } from '../../model/context';
import { sameKey } from '../../model/sameness';
import { testsBefore } from '../../patterns/checks';
import { joined } from '../../patterns/lists/list';
import { listsOf } from '../../patterns/lists/lists';
import { calleeName, contains, enclosingScope, isAccess, perNode, unwrap } from '../../syntax/nodes';
import type { Rule } from '../rule';

export const noEmptyKeyList: Rule = {
  id: 'no-empty-key-list',
  summary: 'A reply that can be empty, passed to DEL, UNLINK or MGET with no test of its length.',
  severity: 'warning',
  fix: 'guard it',
  *check(context) {
    for (const call of context.calls) {
      if (!DELETES.has(call.command) && call.command !== 'MGET') continue;
      const { topology, dialect } = call.client;
      // A client that splits the keys by slot sends nothing for an empty list.
      if (topology === 'cluster' && dialect.spansCluster !== false) continue;
      const keys = call.args.filter((argument, position) => position === 0 || !isCallback(argument));
      const lists = keys.map(({ node }) => listsOf(context).listOf(node));
      const { reply } = joined(lists);
      const areLists = lists.every(({ form }, position) => form === 'array' || keys[position]?.isSpread);
      if (!reply || !areLists || isGuarded(context, call, reply)) continue;
      yield {
        at: call.name,
        calls: [call],
        message: messages().commands.emptyKeyList({ source: reply.command, command: call.command }),
        fixes: () => [
          isAlwaysList(reply)
            ? safeFix(messages().commands.skipWhenEmpty({ command: call.command }), guardList(context, call))
            : undefined,
        ],
      };
    }
  },
};

function isCallback({ node, value }: Argument): boolean {
  return value.kind === 'function' || /^(?:cb|callback|done|next)$/.test(node.getText());
}

/** Any test that draws on the list or on a count of its collection will do. */
function isGuarded(context: SourceContext, call: RedisCall, reply: RedisCall): boolean {
  const lists = listsOf(context);
  const variables = [...sourcesOf([...call.node.arguments])].filter(ts.isVariableDeclaration);
  const from = earliestGuard(context, call, reply, variables);
  const tests = testsBefore(call.node, from);
  const isCount = ({ command, key }: RedisCall): boolean =>
    does(command, 'count') && !!key && !!reply.key && sameKey(key, reply.key);
  const isInLoopOverList = loopsAround(call.node).some(
    ({ items }) => items && lists.listOf(items).reply?.node === reply.node,
  );
  return (
    isInLoopOverList ||
    tests.some((test) => repliesTestedBy(context)(test).some((other) => other.node === reply.node || isCount(other)))
  );
}

/** The commands whose replies a test draws on, unless it only asks whether there is a list. */
const repliesTestedBy = perAnalysis((context) =>
  perNode((test: ts.Expression): RedisCall[] => {
    const lists = listsOf(context);
    if (testsPresence(test, (operand) => lists.listOf(operand).form !== undefined)) return [];
    return [...sourcesOf(test)].flatMap((node) => {
      if (ts.isIdentifier(node) || isAccess(node)) return lists.listOf(node).reply ?? [];
      const call = context.index.at(node);
      return call && does(call.command, 'count') ? [call] : [];
    });
  }),
);

/** No test that stands before the reply, its variables and any count of its collection can be about the list. */
function earliestGuard({ index }: SourceContext, call: RedisCall, reply: RedisCall, variables: ts.Node[]): number {
  const scope = enclosingScope(call.node);
  if (enclosingScope(reply.node) !== scope) return 0;
  const counts = reply.key
    ? index.onKey(reply.key, scope, reply.node).filter(({ command }) => does(command, 'count'))
    : [];
  const places = [reply.node, ...variables, ...counts.map(({ node }) => node)].filter((node) => contains(scope, node));
  return places.reduce((first, node) => Math.min(first, statementOf(node)?.pos ?? 0), call.node.pos);
}

/** `keys`, `keys !== null` or `Array.isArray(keys)`, all of which an empty list passes. */
function testsPresence(test: ts.Expression, isList: (operand: ts.Expression) => boolean): boolean {
  const node = unwrap(test);
  const isNullTest = ts.isBinaryExpression(node) && isNothing(node.right);
  return calleeName(node) === 'Array.isArray' || isList(isNullTest ? node.left : node);
}
