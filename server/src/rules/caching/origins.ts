import { ts } from 'ts-morph';
import { sourcesOf } from '../../flow/sources';
import { contains, enclosingFunction, isFunction, methodCall, unwrap, wrapped } from '../../project/syntax';
import type { Key, RedisCall } from '../../redis/call';
import type { SourceContext } from '../rule';

export const VALUE_READS = new Set(['GET', 'GETEX']);
export const VALUE_WRITES = new Set(['SET', 'SETEX', 'PSETEX']);

const ARRAY_METHOD = /^(?:map|flatMap|forEach|filter|find|reduce|sort|toSorted|some|every)$/;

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

/** The call that a function is written as an argument of. */
export function callTaking(fn: ts.Node): ts.CallExpression | undefined {
  if (!ts.isArrowFunction(fn) && !ts.isFunctionExpression(fn)) return undefined;
  const argument = wrapped(fn);
  const { parent } = argument;
  return ts.isCallExpression(parent) && parent.expression !== argument ? parent : undefined;
}

/** The functions round a node, innermost first. For top-level code, the file. */
export function scopesAround(node: ts.Node): ts.Node[] {
  const scopes: ts.Node[] = [];
  for (let fn = enclosingFunction(node); fn; fn = enclosingFunction(fn)) scopes.push(fn);
  return scopes.length > 0 ? scopes : [node.getSourceFile()];
}

/** The calls on a key in the functions round `call`, in source order. */
export function callsAround({ index }: SourceContext, call: RedisCall, key: Key): RedisCall[] {
  return scopesAround(call.node)
    .flatMap((scope) => index.onKey(key, scope))
    .sort((a, b) => a.name.pos - b.name.pos);
}

export function isBefore(first: RedisCall, second: RedisCall): boolean {
  const isArgument = second.args.some(({ node }) => contains(node, first.node));
  return first !== second && (first.name.pos < second.name.pos || isArgument);
}
