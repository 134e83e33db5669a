import { ts } from 'ts-morph';
import { isBinary } from '../../flow/arithmetic';
import { isNothing } from '../../flow/comparisons';
import { callableAround } from '../../flow/functions';
import { guardsBetween, guardsOf } from '../../flow/guards';
import { chained } from '../../flow/step-forward';
import { messages } from '../../messages';
import type { SourceContext, Workspace } from '../../model/context';
import type { Operation } from '../../model/operation';
import { isBefore } from '../../model/order';
import { activityOf, operationsByActivity } from '../../patterns/activities';
import { isMentioned } from '../../patterns/mentions';
import { callsOutward } from '../../patterns/replies/handed-replies';
import { catchAround } from '../../patterns/replies/rejections';
import { RELOADS } from '../../patterns/vocabulary/work-names';
import { calledName, findAll, isAssignment, unwrap, wrapped } from '../../syntax/nodes';
import { accessesNamed } from '../../syntax/references';
import { variableOf } from '../../syntax/variables';
import type { Rule } from '../rule';

export const requireNoscriptFallback: Rule = {
  id: 'require-noscript-fallback',
  summary: 'EVALSHA with a kept hash, and no way to load the script again.',
  severity: 'warning',
  seesThrough: true,
  *check(context) {
    const { workspace } = context;
    for (const call of context.operations) {
      if (!workspace || !call.command.startsWith('EVALSHA') || isPassedIn(call)) continue;
      // The client loads a script that was defined on it again by itself.
      if (call.script?.isDefined) continue;
      if (isLoadedEachTime(context, call) || callsOutward(call).some((node) => isRetried(context, node))) continue;
      if (isMentioned(context, workspace, 'NOSCRIPT', 'noscript', 'NoScript', 'No matching script')) continue;
      if (!isReloadedOnConnect(context, workspace))
        yield { calls: [call], message: messages().commands.noScriptFallback };
    }
  },
};

/** An adapter's caller has the hash, and may have the fallback too. */
function isPassedIn({ args: [hash] }: Operation): boolean {
  const parameter = hash && variableOf(unwrap(hash.node), ts.isParameter);
  return parameter !== undefined && callableAround(parameter) === parameter.parent;
}

/** SCRIPT LOAD or SCRIPT EXISTS on every way to the call. */
function isLoadedEachTime(context: SourceContext, call: Operation): boolean {
  const near = operationsByActivity(context).get(activityOf(call.node)) ?? [];
  return near.some((load) => {
    if (load.command !== 'SCRIPT' || !isBefore(load, call)) return false;
    const isSkippable = (node: ts.Node): boolean => guardsBetween(call.node, node).length > 0 || isFallback(node);
    const [own, ...inner] = callsOutward(load).reverse();
    return (
      own !== undefined && !isSkippable(own) && inner.every((node) => guardsOf(node).length === 0 && !isFallback(node))
    );
  });
}

/** The right side of `??=`, `??` and their kin. */
function isFallback(node: ts.Node): boolean {
  const isRightSide = (each: ts.Node): boolean =>
    isBinary(each.parent, '??', '??=', '||', '||=') && each.parent.right === each;
  return ts.findAncestor(node, (each) => (ts.isStatement(each) ? 'quit' : isRightSide(each))) !== undefined;
}

/** Whether a handler of the call's failure does more than log: it sends the script, loads it, or forgets its hash. */
function isRetried({ usage }: SourceContext, node: ts.CallExpression): boolean {
  const handler = catchAround(node) ?? chained(wrapped(node), 'catch')?.arguments[0];
  if (!handler) return ts.findAncestor(node, ts.isCatchClause) !== undefined;
  const recovers = (call: ts.CallExpression): boolean =>
    usage.commandAt(call) !== undefined || RELOADS.test(calledName(call));
  const forgets = findAll(handler, isAssignment).some(({ right }) => isNothing(right));
  return forgets || findAll(handler, ts.isCallExpression).some(recovers);
}

/** A restart or a failover makes the client connect again. */
function isReloadedOnConnect({ usage, file }: SourceContext, workspace: Workspace): boolean {
  const loaders = new Set([
    file.fileName,
    ...['scriptLoad', '.script('].flatMap((word) => workspace.filesMentioning(word)),
  ]);
  return [...loaders].some((name) => {
    const tree = usage.resolver.project.tree(name);
    const listeners = (tree ? accessesNamed(tree, 'on') : []).map(({ parent }) => parent).filter(ts.isCallExpression);
    return listeners.some(
      ({ arguments: [event, listener] }) =>
        /^.(?:ready|connect|reconnecting).$/.test(event?.getText() ?? '') &&
        listener !== undefined &&
        /script|lua|sha|load/i.test(listener.getText()),
    );
  });
}
