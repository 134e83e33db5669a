import { ts } from 'ts-morph';
import { isRepeatable, isSameAt } from '../flow/certainty';
import type { Operation } from '../model/operation';
import { spellingsOf } from '../model/read-call';
import type { RedisUsage } from '../model/usage';
import { unwrap } from '../syntax/nodes';
import { insertAt, type TextEdit } from './edits/edit';
import { appendProperties, insertAfterItem } from './edits/lists';
import { isWrittenIn } from './edits/options';
import { insertStatementAfter } from './edits/statements';
import { indentOf, startsLine, styleOf } from './edits/style';
import { areRepliesUnread, mayTouch } from './safety';

/** Follows a push with an LTRIM that keeps the end that was pushed to. */
export function trimList(usage: RedisUsage, call: Operation, limit: number): TextEdit[] | undefined {
  const { node, receiver, client, batch } = call;
  const [key] = call.args;
  if (!key || key.isSpread || !isRepeatable(key.node) || ts.isOptionalChain(node)) return undefined;
  if (!mayTouch(call, 'command')) return undefined;
  const range = call.command === 'LPUSH' ? `0, ${limit - 1}` : `-${limit}, -1`;
  const trim = `.${client.dialect.method('LTRIM')}(${key.node.getText()}, ${range})`;

  if (batch) {
    // One more command would move the replies that come after it.
    if (!areRepliesUnread(batch)) return undefined;
    const dot = ts.isPropertyAccessExpression(node.expression) ? node.expression.getChildAt(1) : undefined;
    const lineBreak = dot && startsLine(dot) ? styleOf(node.getSourceFile()).newline + indentOf(dot) : '';
    return [insertAt(node.end, lineBreak + trim)];
  }
  // Only after a push that is awaited for certain, and whose failure is not caught on the spot.
  if (!ts.isAwaitExpression(node.parent) || !isRepeatable(receiver)) return undefined;
  // A key that changed while the push was awaited would trim another list.
  if (!isSameAt(usage, key.node, node)) return undefined;
  const { parent } = node.parent;
  const statement = ts.isVariableDeclaration(parent) ? parent.parent.parent : parent;
  const isPlain = ts.isExpressionStatement(statement) || ts.isVariableStatement(statement);
  return isPlain ? insertStatementAfter(statement, `await ${receiver.getText()}${trim}`) : undefined;
}

/** Gives XADD an approximate MAXLEN, which lets Redis drop whole blocks of entries at little cost. */
export function capStream(call: Operation, limit: number): TextEdit[] | undefined {
  const { quote } = styleOf(call.node.getSourceFile());
  const [key, , fields, options] = call.args;
  if (!key || key.isSpread || !isWrittenIn(call, key.node)) return undefined;
  const [maxLength, about] = [quote('MAXLEN'), quote('~')];
  const [spelling] = spellingsOf(call);
  if (spelling === 'own') return undefined;
  if (spelling === 'words') {
    // The typings of a raw call may ask for text.
    return insertAfterItem(key.node, [maxLength, about, call.form === 'raw' ? quote(`${limit}`) : `${limit}`]);
  }
  const trim =
    spelling === 'lower'
      ? `trim: { type: ${maxLength}, comparison: ${about}, threshold: ${limit} }`
      : `TRIM: { strategy: ${maxLength}, strategyModifier: ${about}, threshold: ${limit} }`;
  if (!options) return fields && !fields.isSpread ? insertAfterItem(fields.node, [`{ ${trim} }`]) : undefined;
  const object = unwrap(options.node);
  return ts.isObjectLiteralExpression(object) ? appendProperties(object, [trim]) : undefined;
}
