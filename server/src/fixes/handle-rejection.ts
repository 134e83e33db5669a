import { ts } from 'ts-morph';
import { messages } from '../messages';
import { canAwait } from './add-await';
import { insertAt } from './edits/edit';
import { styleOf } from './edits/style';
import { type Fix, unsafeFix } from './fix';

/** Neither is safe: the one hides a failure that ended the process, and the other makes the function wait and throw. */
export function handleRejection(promise: ts.Expression): (Fix | undefined)[] {
  if (!ts.isCallExpression(promise)) return [];
  const { quote, hasTypes } = styleOf(promise.getSourceFile());
  const handler = `(error${hasTypes ? ': unknown' : ''}) => console.error(${quote('Redis command failed')}, error)`;
  const mayWait = ts.isExpressionStatement(promise.parent) && canAwait(promise);
  return [
    unsafeFix(messages().replies.logFailure, [insertAt(promise.end, `.catch(${handler})`)]),
    unsafeFix(messages().replies.awaitCommand, mayWait ? [insertAt(promise.getStart(), 'await ')] : undefined),
  ];
}
