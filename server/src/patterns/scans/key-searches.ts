import { ts } from 'ts-morph';
import { functionBehind } from '../../flow/origins';
import { sourcesOf } from '../../flow/sources';
import type { Operation } from '../../model/operation';
import type { Client } from '../../model/clients';
import { readCall } from '../../model/read-call';
import type { RedisUsage } from '../../model/usage';
import { type FunctionNode, methodCall, perNode, returnedExpressions, unwrap, wrapped } from '../../syntax/nodes';
import { variableOf } from '../../syntax/variables';
import { returnedKeys, scannedKeys } from './scanned-keys';

const SEARCHES = /^(?:keys|scan(?:Stream|Iterator)?)$/i;
const MAX_NESTING = 2;

/**
 * The KEYS or SCAN whose keys a call of the user's own function gives back unchanged. It may be in another file.
 * Its client is the one that this call passes, since a helper's parameter often has no client's type.
 */
export function searchBehind(usage: RedisUsage, call: ts.CallExpression): Operation | undefined {
  return searchIn(usage, call, (expression) => usage.clientOf(expression), MAX_NESTING);
}

function searchIn(
  usage: RedisUsage,
  call: ts.CallExpression,
  clientOfArgument: (expression: ts.Expression) => Client | undefined,
  nesting: number,
): Operation | undefined {
  const fn = nesting > 0 ? functionBehind(usage, call.expression) : undefined;
  if (!fn) return undefined;
  const clientOf = (expression: ts.Expression, mayBeNode = false): Client | undefined => {
    const name = unwrap(expression);
    const origins = mayBeNode ? sourcesOf(name) : new Set([variableOf(name)]);
    const passed = call.arguments[fn.parameters.findIndex((parameter) => origins.has(parameter))];
    return (passed && clientOfArgument(passed)) ?? usage.clientOf(expression);
  };
  for (const { inner, result } of callsBehindResults(fn)) {
    const method = methodCall(inner);
    // SCAN may go to each of a cluster's nodes, whereas `keys` of something made from a client is seldom a command.
    const client = method && SEARCHES.test(method.name) && clientOf(method.receiver, method.name !== 'keys');
    const search = client
      ? readCall(usage.evaluator, inner, method.name, client)
      : searchIn(usage, inner, clientOf, nesting - 1);
    if (!search) continue;
    const isHandedOn = unwrap(result) === inner && (!client || search.command === 'KEYS');
    if (isHandedOn || (client ? scannedKeys(search) : returnedKeys(inner)).get(wrapped(result)) === 'list')
      return search;
  }
  return undefined;
}

const callsBehindResults = perNode((fn: FunctionNode) =>
  returnedExpressions(fn).flatMap((result) =>
    [...sourcesOf(result)].filter(ts.isCallExpression).map((inner) => ({ inner, result })),
  ),
);
