import type { Argument } from '../../commands/arguments';
import { DELETES } from '../../commands/table';
import { failureOf } from '../../fixes/failures';
import { type Fix, manualFix, unsafeFix } from '../../fixes/fix';
import { guardList, isAlwaysList } from '../../fixes/guard-list';
import type { Way } from '../../flow/origins';
import { messages } from '../../messages';
import { isNamedAsCallback } from '../../model/callbacks';
import type { SourceContext } from '../../model/context';
import { isFromLibrary, type Operation } from '../../model/operation';
import { isLengthTested } from '../../patterns/lists/length-tests';
import { joined, type List, UNKNOWN } from '../../patterns/lists/list';
import { listsOf } from '../../patterns/lists/lists';
import { passedFor } from '../../patterns/values/passed-values';
import { methodCall } from '../../syntax/nodes';
import type { Rule } from '../rule';

export const noEmptyKeyList: Rule = {
  id: 'no-empty-key-list',
  summary: 'A reply that can be empty, passed to DEL, UNLINK or MGET with no test of its length.',
  severity: 'warning',
  fix: 'guard it',
  seesThrough: true,
  *check(context) {
    for (const call of context.operations) {
      if (!DELETES.has(call.command) && call.command !== 'MGET') continue;
      if (call.inScript || isFromLibrary(call)) continue;
      const { topology, dialect } = call.client;
      // A client that splits the keys by slot sends nothing for an empty list.
      if (topology === 'cluster' && dialect.spansCluster !== false) continue;
      const keys = call.args.filter((argument, position) => position === 0 || !isCallback(argument));
      const lists = keys.map((key) => listGiven(context, call, key));
      const { reply } = joined(lists);
      const areLists = lists.every(({ form }, position) => form === 'array' || keys[position]?.isSpread);
      if (!reply || !areLists || isLengthTested(context, call, reply)) continue;
      yield {
        calls: [call],
        message: messages().commands.emptyKeyList({ source: reply.command, command: call.command }),
        fixes: () => (isAlwaysList(reply) ? [skipWhenEmpty(context, call)] : []),
      };
    }
  },
};

/** A wrapper may put a prefix on each key. */
const mapped: Way = (node) => {
  const method = methodCall(node);
  return method?.name === 'map' ? [method.receiver] : [];
};

function listGiven(context: SourceContext, call: Operation, keys: Argument): List {
  const [given, ...others] = passedFor(context, call, keys, mapped);
  return given && others.length === 0 ? listsOf(context).listOf(given) : UNKNOWN;
}

/** A `catch` may be the code's way to deal with an empty list. An empty MGET is a miss, for which any caller may have one. */
function skipWhenEmpty(context: SourceContext, call: Operation): Fix | undefined {
  const failure = failureOf(call.node);
  const keepsResults = failure === 'uncaught' || (failure === 'leaves the file' && DELETES.has(call.command));
  const title = messages().commands.skipWhenEmpty({ command: call.command });
  return (keepsResults ? unsafeFix : manualFix)(title, guardList(context, call));
}

function isCallback({ node, value }: Argument): boolean {
  return value.kind === 'function' || isNamedAsCallback(node);
}
