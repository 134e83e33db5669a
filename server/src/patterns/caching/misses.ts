import { ts } from 'ts-morph';
import { isBinary } from '../../flow/arithmetic';
import { awaitedSourcesOf, comesFrom } from '../../flow/sources';
import type { KeyUse } from '../../keyspace/key-use';
import { perAnalysis, type SourceContext } from '../../model/context';
import type { Operation } from '../../model/operation';
import { calleesOf, hasBody } from '../../resolve/callees';
import { TOP } from '../../resolve/frames';
import { contains, findOwn, unwrap } from '../../syntax/nodes';
import { replyTrail } from '../replies/reply-trail';
import { storedBy } from '../values/stored-values';
import { VALUE_READS } from './cache-commands';
import { cacheFills, ENTRY_WRITES, isReplyFoundAt } from './fills';
import { readingOf } from './loads';
import { returnsAfter } from './neighbours';
import { followsMiss, isHitUsed } from './refills';

/** What happens when a call's key is missing, as far as its function shows. */
export function onMissOf(context: SourceContext, call: Operation): KeyUse['onMiss'] {
  if (storesLoadedOnMiss(context, call)) return 'loads';
  if (!VALUE_READS.has(call.command) || call.batch) return undefined;
  const answers = answersOnMiss(call).map(unwrap);
  // A function that only builds a default reaches no query.
  const isOutOfSight = (load: ts.Node): boolean =>
    !ts.isCallExpression(load) || !calleesOf(context.usage.resolver, load).some(hasBody);
  const isLoad = (node: ts.Expression): boolean =>
    findOwn(node, ts.isAwaitExpression).some((wait) => !context.index.at(unwrap(wait.expression))) ||
    (ts.isCallExpression(node) && !!readingOf(context, [{ node, frame: TOP }])?.loads.some(isOutOfSight));
  if (answers.some(isLoad)) return 'loads';
  const isMadeUp = (node: ts.Expression): boolean =>
    ts.isObjectLiteralExpression(node) || ts.isArrayLiteralExpression(node) || ts.isNumericLiteral(node);
  return answers.some(isMadeUp) ? 'defaults' : undefined;
}

/** Whether a write stores what was loaded because its key was missing. A key that is only tested is a claim, and no cache. */
export function storesLoadedOnMiss(context: SourceContext, write: Operation): boolean {
  if (!write.key || !ENTRY_WRITES.has(write.command)) return false;
  const fill = cacheFills(context).get(write);
  if (fill) return isHitUsed(fill.read.node);
  // A wrapper may turn the value to text, so its arguments count too.
  const loads = awaitedSourcesOf([...storedBy(write), ...write.node.arguments]).filter(
    (load) => !context.index.at(load),
  );
  if (loads.length === 0) return false;
  return followsMiss(context, write, write.key) || batchReads(context).some(({ node }) => comesFrom(loads, node));
}

const batchReads = perAnalysis(({ operations }) => operations.filter(({ command }) => command === 'MGET'));

/** What takes the reply's place: after `??` or `||`, in the other branch of `?:`, or as the function's result. */
function answersOnMiss(read: Operation): ts.Expression[] {
  const chosen = replyTrail(read).reads.flatMap((use) => {
    const { parent } = use;
    if (isBinary(parent, '??', '||') && parent.left === use) return parent.right;
    const choice = ts.findAncestor(use, (node) => ts.isConditionalExpression(node) || ts.isStatement(node));
    const branches =
      choice && ts.isConditionalExpression(choice) && contains(choice.condition, use)
        ? [choice.whenTrue, choice.whenFalse]
        : [];
    return branches.filter((branch) => isReplyFoundAt(read, branch) === false);
  });
  const returned = returnsAfter(read).flatMap(
    (exit) => (isReplyFoundAt(read, exit) === false && exit.expression) || [],
  );
  return [...chosen, ...returned];
}
