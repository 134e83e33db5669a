import type { ts } from 'ts-morph';
import type { SourceContext } from '../../model/context';
import { declarationBehind } from '../../resolve/declaration-lookup';
import { annotationOf } from '../../resolve/types';

/** Whether an argument may be binary, which the helpers' types do not allow for. */
export function mayBeBinary({ usage }: SourceContext, argument: ts.Expression): boolean {
  const declaration = declarationBehind(usage.resolver, argument);
  const written = [declaration && annotationOf(declaration), usage.evaluator.definition(argument)];
  return written.some((node) => node && /\b(?:Buffer|Redis(?:Key|Value|\w*Argument))\b/.test(node.getText()));
}
