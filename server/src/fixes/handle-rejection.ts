import { ts } from 'ts-morph';
import { messages } from '../messages';
import { canAwait } from './add-await';
import { errorLogger } from './add-listener';
import { insertAt } from './edits/edit';
import { type Fix, manualFix, unsafeFix } from './fix';

/** Awaiting makes the function wait and throw, which only its author can want. */
export function handleRejection(promise: ts.Expression): (Fix | undefined)[] {
  if (!ts.isCallExpression(promise)) return [];
  const handler = errorLogger(promise, 'Redis command failed:');
  const mayWait = ts.isExpressionStatement(promise.parent) && canAwait(promise);
  return [
    unsafeFix(messages().replies.logFailure, [insertAt(promise.end, `.catch(${handler})`)]),
    manualFix(messages().replies.awaitCommand, mayWait ? [insertAt(promise.getStart(), 'await ')] : undefined),
  ];
}
