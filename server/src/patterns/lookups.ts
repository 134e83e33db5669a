import { perAnalysis, type SourceContext } from '../model/context';
import { addTo } from '../syntax/nodes';

/** Like `perAnalysis`, for a question that is asked of many subjects. */
export function perSubject<S, T>(
  compute: (context: SourceContext, subject: S) => T,
): (context: SourceContext, subject: S) => T {
  const answersOf = perAnalysis(() => new Map<S, T>());
  return (context, subject) => {
    const answers = answersOf(context);
    if (!answers.has(subject)) answers.set(subject, compute(context, subject));
    return answers.get(subject) as T;
  };
}

/** Lists each item under each of its keys, in order. */
export function groupBy<K, V>(items: Iterable<V>, keysOf: (item: V) => Iterable<K>): Map<K, V[]> {
  const groups = new Map<K, V[]>();
  for (const item of items) for (const key of keysOf(item)) addTo(groups, key, item);
  return groups;
}
