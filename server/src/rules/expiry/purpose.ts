import { ts } from 'ts-morph';
import { declaredName, isFunction } from '../../project/syntax';
import type { RedisCall } from '../../redis/call';
import { wordsOf } from './words';

/** Whether a word of the call's key, or of the name of a function round it, tells that it serves a purpose. */
export function isNamedFor(call: RedisCall, word: RegExp): boolean {
  const owner = ts.findAncestor(call.node, (node) => isFunction(node) && functionName(node) !== undefined);
  const names = [call.key?.shape, call.key?.node.getText(), owner && functionName(owner)];
  return wordsOf(names.join(' ')).some((each) => word.test(each));
}

export function functionName(node: ts.Node): string | undefined {
  return declaredName(node) ?? (ts.isExpression(node) ? declaredName(node.parent) : undefined);
}
