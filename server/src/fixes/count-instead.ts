import { ts } from 'ts-morph';
import { usesOf } from '../flow/destinations';
import { chained, passedTo } from '../flow/step-forward';
import type { SourceContext } from '../model/context';
import type { Operation } from '../model/operation';
import { LISTS_FIELDS } from '../patterns/replies/empty-hashes';
import { isAccess } from '../syntax/nodes';
import { isConstant, isWrite, referencesTo } from '../syntax/references';
import { isExported } from '../syntax/variables';
import { commentsIn } from './edits/comments';
import { freeName } from './edits/declarations';
import { replace, type TextEdit } from './edits/edit';

/** Puts `code`, a method with its arguments, in place of a read of which only the length is used. */
export function countInstead(
  { file }: SourceContext,
  call: Operation,
  code: string,
  variable: string,
): TextEdit[] | undefined {
  const { node } = call;
  if (ts.isOptionalChain(node) || !isAccess(node.expression) || !ts.isIdentifier(call.name)) return undefined;
  const count = { start: call.name.getStart(), end: node.end, text: code };

  const then = chained(node, 'then');
  if (then) {
    const takesLength =
      then.arguments.length === 1 && /^\(?(\w+)\)?\s*=>\s*\1\.length$/.test(then.arguments[0]?.getText() ?? '');
    return takesLength && commentsIn(then).length === 0 ? [{ ...count, end: then.end }] : undefined;
  }
  const awaited = node.parent;
  if (!ts.isAwaitExpression(awaited) || commentsIn(node).length > 0) return undefined;
  const holder = awaited.parent;
  const length = lengthRead(ts.isParenthesizedExpression(holder) ? holder : awaited);
  if (length) {
    const needsParentheses = isAccess(length.parent) || /^\s*\*\*/.test(file.text.slice(length.end, length.end + 4));
    if (needsParentheses) {
      const hasParentheses = ts.isParenthesizedExpression(length.expression);
      return hasParentheses ? [count, { start: holder.end, end: length.end, text: '' }] : undefined;
    }
    return [
      { start: length.getStart(), end: awaited.getStart(), text: '' },
      { ...count, end: length.end },
    ];
  }

  if (!ts.isVariableDeclaration(holder) || holder.type || !isConstant(holder)) return undefined;
  if (isExported(holder) || ts.getJSDocType(holder)) return undefined;
  const uses = usesOf(holder.name);
  const lengths = uses.flatMap((use) => lengthRead(use) ?? []);
  const isReadAbove = referencesTo(holder).some((use) => use.end <= holder.pos);
  if (uses.length === 0 || lengths.length < uses.length || isReadAbove) return undefined;
  const name = freeName(file, variable);
  return [replace(holder.name, name), count, ...lengths.map((each) => replace(each, name))];
}

function lengthRead(read: ts.Expression): ts.PropertyAccessExpression | undefined {
  const { parent } = passedTo(read, LISTS_FIELDS) ?? read;
  const isLength = ts.isPropertyAccessExpression(parent) && parent.name.text === 'length';
  return isLength && !isWrite(parent) && commentsIn(parent).length === 0 ? parent : undefined;
}
