import { ts } from 'ts-morph';
import type { Expiry, Operation } from '../model/operation';
import { replace, surround, type TextEdit } from './edits/edit';
import { isWrittenIn } from './edits/options';

/** Where a finding about a TTL sits: on the TTL, unless it reaches the call inside an options constant. */
export function placeOfTtl(call: Operation, { argument, passed }: Expiry): ts.Node {
  return passed?.node ?? (isWrittenIn(call, argument.node) ? argument.node : call.name);
}

export function replaceValue(node: ts.Expression, code: string): TextEdit[] {
  return [replace(node, shorthandName(node) + code)];
}

export function wrapValue(node: ts.Expression, before: string, after: string): TextEdit[] {
  return surround(node, shorthandName(node) + before, after);
}

/** `{ ex }` has to become `{ ex: ... }`. */
function shorthandName(node: ts.Expression): string {
  return ts.isShorthandPropertyAssignment(node.parent) ? `${node.getText()}: ` : '';
}
