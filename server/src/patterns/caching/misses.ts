import { ts } from 'ts-morph';
import { isBinary } from '../../flow/arithmetic';
import type { KeyUse } from '../../keyspace/key-use';
import { perAnalysis, type SourceContext } from '../../model/context';
import type { Operation } from '../../model/operation';
import { contains, findOwn, unwrap } from '../../syntax/nodes';
import { replyTrail } from '../replies/reply-trail';
import { VALUE_READS } from './cache-commands';
import { cacheFills, isReplyFoundAt } from './fills';
import { returnsAfter } from './neighbours';

/** What a reader does when its key is missing, as far as its function shows. */
export function onMissOf(context: SourceContext, read: Operation): KeyUse['onMiss'] {
  if (fillReads(context).has(read)) return 'loads';
  if (!VALUE_READS.has(read.command) || read.batch) return undefined;
  const answers = answersOnMiss(read).map(unwrap);
  const isLoad = (node: ts.Expression): boolean =>
    findOwn(node, ts.isAwaitExpression).some((wait) => !context.index.at(unwrap(wait.expression)));
  if (answers.some(isLoad)) return 'loads';
  const isMadeUp = (node: ts.Expression): boolean =>
    ts.isObjectLiteralExpression(node) || ts.isArrayLiteralExpression(node) || ts.isNumericLiteral(node);
  return answers.some(isMadeUp) ? 'defaults' : undefined;
}

const fillReads = perAnalysis((context) => new Set(Array.from(cacheFills(context).values(), ({ read }) => read)));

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
