import type { ts } from 'ts-morph';
import { declarationBehind } from '../../resolve/declaration-lookup';
import { annotationOf } from '../../resolve/types';
import type { SourceContext } from '../rule';

/** Whether an argument may be binary, which the helpers' types do not allow for. */
export function mayBeBinary({ usage }: SourceContext, argument: ts.Expression): boolean {
  const declaration = declarationBehind(usage.resolver, argument);
  const written = [declaration && annotationOf(declaration), usage.evaluator.definition(argument)];
  return written.some((node) => node && /\b(?:Buffer|Redis(?:Key|Value|\w*Argument))\b/.test(node.getText()));
}
