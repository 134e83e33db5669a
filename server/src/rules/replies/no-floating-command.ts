import { ts } from 'ts-morph';
import { does } from '../../commands/table';
import { handleRejection } from '../../fixes/handle-rejection';
import { hasSource } from '../../flow/sources';
import { messages } from '../../messages';
import { type Operation, returnsPromise } from '../../model/operation';
import { isHandler } from '../../patterns/activities';
import { callsOutward } from '../../patterns/replies/handed-replies';
import { floatingPromise, passesRejectionOn } from '../../patterns/replies/rejections';
import { enclosingFunction, type FunctionNode, isFunction, nameOfCall } from '../../syntax/nodes';
import type { Report, Rule } from '../rule';

export const noFloatingCommand: Rule = {
  id: 'no-floating-command',
  summary: "A command's promise that nothing awaits or catches.",
  severity: 'info',
  fix: 'log the error, or await it',
  seesThrough: true,
  *check(context) {
    const sent = new Map<ts.CallExpression, string | undefined>();
    for (const call of context.operations)
      if (!sent.has(call.node) && mayReject(call)) sent.set(call.node, call.command);
    for (const { runs, client, kind } of context.usage.batches) {
      // A pipeline that answers with pairs puts even a lost connection in them.
      const rejects = client.dialect.returnsPromises && (kind === 'multi' || client.dialect.batchReplies === 'values');
      for (const run of runs) if (rejects && run.arguments.length === 0) sent.set(run, undefined);
    }
    const told = new Set<ts.Node | undefined>();
    for (const [node, command] of sent) {
      // At the top level, a failure would end the process if it were awaited too.
      const promise = enclosingFunction(node) && floatingPromise(node);
      if (!promise) continue;
      const fixes: Report['fixes'] = () => handleRejection(promise);
      // A `try`, a handler, or the caller that waits for what is stored, would deal with a failure that passes them by.
      const isMeantToBeCaught =
        isInTry(node) ||
        isHandler(enclosingFunction(node) as FunctionNode) ||
        hasSource(node.arguments, ts.isAwaitExpression);
      const byDefault = isMeantToBeCaught && !told.has(enclosingFunction(node)) ? undefined : 'hint';
      if (!byDefault) told.add(enclosingFunction(node));
      yield {
        at: nameOfCall(node),
        message: messages().replies.floating({ command }),
        byDefault,
        fixes,
        callerFixes: fixes,
      };
    }
  },
};

function isInTry(node: ts.Node): boolean {
  const isTried = (each: ts.Node): boolean =>
    ts.isTryStatement(each.parent) && each.parent.tryBlock === each && !!each.parent.catchClause;
  return ts.findAncestor(node, (each) => (isFunction(each) ? 'quit' : isTried(each))) !== undefined;
}

function mayReject(call: Operation): boolean {
  const { batch, form, command, client } = call;
  if (batch || form === 'iterator' || does(command, 'connect', 'subscribe', 'unsubscribe')) return false;
  // Keyv guards all but these two.
  if (call.cache?.swallowsFailures && command !== 'EXISTS' && command !== 'MGET') return false;
  const [named, ...outer] = callsOutward(call);
  const takesCallback = call.hasExtraArguments && client.dialect.takesCallbacks;
  if (!named || takesCallback || !returnsPromise(call)) return false;
  return outer.length === 0 || [named, ...outer.slice(0, -1)].every(passesRejectionOn);
}
