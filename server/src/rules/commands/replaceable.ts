import type { ts } from 'ts-morph';
import { methodCall } from '../../project/syntax';
import type { RedisCall } from '../../redis/call';
import { declarationBehind } from '../../resolve/declaration-lookup';
import { annotationOf } from '../../resolve/types';
import type { SourceContext } from '../rule';

/** Whether a helper that is handed the client can stand in for a call, and give the same reply. */
export function isReplaceable(call: RedisCall): boolean {
  const { dialect, isRestricted } = call.client;
  if (call.batch || call.hasExtraArguments || isRestricted || !dialect.returnsPromises) return false;
  if (call.form !== 'raw') return call.form === 'method';
  // Beside the array of a raw command stand its options or its routing.
  const isPlain = dialect.family === 'ioredis' || call.node.arguments.length === 1;
  return isPlain && methodCall(call.node)?.name !== 'callBuffer';
}

/** Whether an argument may be binary, which the helpers' types do not allow for. */
export function mayBeBinary({ usage }: SourceContext, argument: ts.Expression): boolean {
  const declaration = declarationBehind(usage.resolver, argument);
  const written = [declaration && annotationOf(declaration), usage.evaluator.definition(argument)];
  return written.some((node) => node && /\b(?:Buffer|Redis(?:Key|Value|\w*Argument))\b/.test(node.getText()));
}
