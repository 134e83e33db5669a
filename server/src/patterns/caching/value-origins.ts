import { ts } from 'ts-morph';
import { sourcesOf } from '../../flow/sources';
import { callTaking } from '../../flow/step-forward';
import type { RedisCall } from '../../model/call';
import { isFunction, methodCall, unwrap } from '../../syntax/nodes';

export const VALUE_READS = new Set(['GET', 'GETEX']);
export const VALUE_WRITES = new Set(['SET', 'SETEX', 'PSETEX']);

const ARRAY_METHOD = /^(?:map|flatMap|forEach|filter|find|reduce|sort|toSorted|some|every)$/;

/** Whether a call writes its key only if it is missing. */
export function isClaim({ command, options }: RedisCall): boolean {
  return command === 'SETNX' || (command === 'SET' && options.has('NX'));
}

/** The expressions that a write stores. */
export function storedBy({ command, args }: RedisCall): ts.Expression[] {
  const nodes = args.map(({ node }) => node);
  if (command.startsWith('H')) return nodes.slice(1);
  return /^(?:P?SETEX|JSON\.SET)$/.test(command) ? nodes.slice(2, 3) : nodes.slice(1, 2);
}

/** Whether an expression is made from the result of a call, be it awaited or handed to a callback. */
export function comesFrom(expressions: ts.Node | ts.Node[], call: ts.CallExpression): boolean {
  const sources = sourcesOf(expressions);
  const callback = call.arguments.at(-1);
  const parameters = callback && isFunction(callback) ? callback.parameters : [];
  return sources.has(call) || parameters.some((parameter) => sources.has(parameter));
}

/** The asynchronous results that some expressions are made from: what is awaited, or calls back. */
export function awaitedSourcesOf(expressions: ts.Node[]): ts.Expression[] {
  return [...sourcesOf(expressions)].flatMap((node) => {
    if (ts.isAwaitExpression(node)) return unwrap(node.expression);
    const call = ts.isParameter(node) ? callTaking(node.parent) : undefined;
    const method = call && methodCall(call);
    if (!call || ARRAY_METHOD.test(method?.name ?? '')) return [];
    return method?.name === 'then' ? unwrap(method.receiver) : call;
  });
}
