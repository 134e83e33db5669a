import { ts } from 'ts-morph';
import { messages } from '../messages';
import { calledName } from '../syntax/nodes';
import { isWrite } from '../syntax/references';
import { insertAt, surround, type TextEdit } from './edits/edit';
import { type Fix, manualFix } from './fix';

/** `Number(text)`. Text that is no number becomes NaN, and joining may have been meant. */
export function convertToNumber(read: ts.Expression): Fix | undefined {
  return manualFix(messages().replies.convertToNumber, isWrite(read) ? undefined : enclose(read, 'Number'));
}

/** `new Date(text)`. A field that is null would become 1970, so one behind `?.` is left. */
export function convertToDate(field: ts.Expression, use: ts.CallExpression): Fix | undefined {
  const isLeft = ts.isOptionalChain(use) || calledName(use).startsWith('set');
  return manualFix(messages().replies.convertToDate, isLeft ? undefined : enclose(field, 'new Date'));
}

function enclose(node: ts.Expression, callee: string): TextEdit[] {
  if (ts.isParenthesizedExpression(node)) return [insertAt(node.getStart(), callee)];
  return surround(node, `${callee}(`, ')');
}
