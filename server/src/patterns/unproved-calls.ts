import { ts } from 'ts-morph';
import { commandOfMethod } from '../commands/methods';
import { dependsOnClient } from '../model/carriers';
import { callsRedisOnlyMethod, isRedisOnlyMethod } from '../model/command-calls';
import { perAnalysis } from '../model/context';
import { senderAt } from '../model/senders';
import { type RedisUsage } from '../model/usage';
import { calleesOf, hasBody } from '../resolve/callees';
import { memberAround } from '../resolve/this-owners';
import { isSoundCall } from '../syntax/half-typed';
import { addTo, callsInOrder, methodCall, unwrap } from '../syntax/nodes';
import { declarationOf } from '../syntax/scopes';

/** The calls that only Redis has and that were not recognised, by receiver. None in a package that has no client. */
export const unprovedCalls = perAnalysis(({ file, usage }): Map<string, ts.CallExpression[]> => {
  const { resolver } = usage;
  const byReceiver = new Map<string, ts.CallExpression[]>();
  if (!callsRedisOnlyMethod(file.text) || !dependsOnClient(resolver.project, file.fileName)) return byReceiver;
  for (const node of callsInOrder(file).filter(ts.isCallExpression)) {
    const method = methodCall(node);
    if (!method || !isRedisOnlyMethod(method.name) || senderAt(usage, node) || usage.commandAt(node)) continue;
    // The application's own method of that name is a wrapper, or a stand-in.
    if (calleesOf(resolver, node).some(hasBody) || calleesOf(usage.evaluator.resolver, node).some(hasBody)) continue;
    if (isSoundCall(node)) addTo(byReceiver, receiverId(usage, method.receiver), node);
  }
  return byReceiver;
});

/** A chain of commands, and a batch that is kept in a variable, belong to the client that they start from. */
function receiverId(usage: RedisUsage, written: ts.Expression): string {
  let receiver = unwrap(written);
  for (let steps = 0; steps < 1000; steps++) {
    const link = methodCall(usage.evaluator.definition(receiver));
    if (!link || !(commandOfMethod(link.name) || /^(?:multi|pipeline|batch)$/.test(link.name))) break;
    receiver = unwrap(link.receiver);
  }
  const home = ts.isIdentifier(receiver) ? declarationOf(receiver) : memberAround(receiver)?.owner;
  return `${home?.pos} ${receiver.getText()}`;
}
