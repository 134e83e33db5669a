import type { ts } from 'ts-morph';
import type { Evaluator } from '../resolve/evaluator';
import { cacheSenderAt } from './caches/operations';
import type { Operation } from './operation';
import type { Recogniser } from './recogniser';
import { operationsInScript } from './scripts/operations';

/** Gives what a call sends, with its arguments as an evaluator sees them: at the top, or during a wrapper's call. */
export type Sender = (evaluator: Evaluator) => Operation[];

/** What sends commands at a call, without going through the application's own code. */
export function senderAt(usage: Recogniser, node: ts.CallExpression): Sender | undefined {
  const command = usage.commandAt(node);
  if (!command) return cacheSenderAt(usage, node);
  if (command.isAmbiguous) return undefined;
  return (evaluator) => {
    const call = usage.callAt(node, command, evaluator);
    return call ? [call, ...operationsInScript(call, evaluator)] : [];
  };
}
