import type { ts } from 'ts-morph';
import { perAnalysis, type SourceContext } from '../../model/context';
import { ListTracer } from './list-tracer';

export const listsOf = perAnalysis(({ usage, index }) => new ListTracer(usage, index));

/** The fewest elements that a list, or fields that an object, can have. */
export function leastElements(context: SourceContext, list: ts.Expression): number {
  const { size } = listsOf(context).listOf(context.usage.evaluator.definition(list));
  return typeof size === 'number' ? size : 0;
}
